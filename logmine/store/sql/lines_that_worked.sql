-- For some command lines, when each ran without an error in each project.
SELECT to_json({command: command, project: project, times: list(iso(started_at))})
FROM chosen_runs
WHERE is_lead AND outcome = 'ok' AND started_at IS NOT NULL AND command IN (SELECT unnest($lines::VARCHAR[]))
  AND is_between(started_at, $since::BIGINT, $until::BIGINT)
GROUP BY command, project;
