-- Fill a new file from `old`, so that no free block holds what was removed.
INSERT INTO internal.forgotten SELECT id FROM old.internal.forgotten ANTI JOIN internal.forgotten USING (id);

-- A session's first call names its project. It may be gone, so the others take that name now.
INSERT INTO internal.archive BY NAME
SELECT archive.* REPLACE (coalesce(requests.project, archive.project) AS project)
FROM old.internal.archive
ANTI JOIN internal.forgotten USING (id)
LEFT JOIN (
    SELECT id, project
    FROM old.internal.requests
    SEMI JOIN (
        SELECT agent, session_id FROM old.internal.archive SEMI JOIN internal.forgotten USING (id)
    ) USING (agent, session_id)
) AS requests USING (id);

-- The verdicts are left behind, since what followed a failure may be gone. They are given again.
INSERT INTO internal.files FROM old.internal.files;
