SELECT DISTINCT tool_name FROM advised_runs WHERE tool_type = 'server' AND outcome = 'ok';
