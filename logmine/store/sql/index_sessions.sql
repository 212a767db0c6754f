CREATE OR REPLACE TABLE internal.sessions AS
SELECT agent, session_id, arg_min(project, (started_at, len(project), project)) AS folder
FROM internal.archive
WHERE tool IS NOT NULL AND project IS NOT NULL AND session_id != ''
GROUP BY agent, session_id;
