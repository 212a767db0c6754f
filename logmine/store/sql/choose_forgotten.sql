-- A result without its request counts as its session's, at the time that it came.
CREATE OR REPLACE TEMP TABLE doomed AS
SELECT id, task_id, agent, session_id, project, started_at, tool IS NOT NULL AS is_call
FROM (
    SELECT id, task_id, agent, session_id, project, started_at, tool FROM store.internal.requests
    UNION ALL
    SELECT id, task_id, agent, session_id, coalesce(folder, project), finished_at, tool
    FROM store.internal.archive LEFT JOIN store.internal.sessions USING (agent, session_id)
    WHERE tool IS NULL
)
WHERE ($projects::VARCHAR[] IS NULL OR project IN $projects::VARCHAR[])
  AND ($sessions::VARCHAR[] IS NULL OR session_id IN $sessions::VARCHAR[])
  AND ($before::BIGINT IS NULL OR started_at < $before::BIGINT);
