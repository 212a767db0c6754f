-- A result without its request counts as its session's, at the time that it came.
CREATE OR REPLACE TEMP TABLE doomed AS
SELECT
    id, task_id, agent, session_id, origin, started_at, tool IS NOT NULL AS is_call,
    coalesce(list_filter(folders, lambda each: each IN $projects::VARCHAR[])[1], project) AS project
FROM store.internal.placed
WHERE ($projects::VARCHAR[] IS NULL OR list_has_any(folders, $projects::VARCHAR[]))
  AND ($sessions::VARCHAR[] IS NULL OR session_id IN $sessions::VARCHAR[])
  AND ($before::BIGINT IS NULL OR coalesce(started_at, finished_at) < $before::BIGINT);
