SELECT agent, count(*) FROM internal.archive WHERE tool IS NOT NULL GROUP BY agent;
