SELECT DISTINCT project, model, agent FROM internal.requests;
