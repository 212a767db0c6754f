SELECT DISTINCT model, agent FROM internal.archive WHERE tool IS NOT NULL;
