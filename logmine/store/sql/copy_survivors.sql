-- Fill a new file from `old`, so that no free block holds what was removed. The verdicts are left
-- behind, since what followed a failure may be gone. They are given again.
-- A session's first call names its project. It may be gone, so the others take that name now.
INSERT INTO internal.archive BY NAME
SELECT archive.* REPLACE (
    coalesce(requests.project, archive.project) AS project,
    coalesce(cwd, CASE WHEN requests.project != archive.project THEN archive.project END) AS cwd
)
FROM old.internal.archive
ANTI JOIN internal.forgotten USING (id)
LEFT JOIN (
    SELECT id, project
    FROM old.internal.requests
    SEMI JOIN (
        SELECT agent, session_id FROM old.internal.archive SEMI JOIN internal.forgotten USING (id)
    ) USING (agent, session_id)
) AS requests USING (id);

UPDATE internal.store SET redactor = (SELECT redactor FROM old.internal.store);
