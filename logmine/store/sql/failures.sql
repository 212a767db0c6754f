-- The failures in order, each with its follow-up, and the attempts after the interface errors.
WITH failures AS MATERIALIZED (
    SELECT run, follow_up
    FROM uses_between($since::BIGINT, $until::BIGINT) AS run
    JOIN store.internal.follow_ups AS follow_up ON follow_up.id = run.id AND follow_up.program
        IS NOT DISTINCT FROM CASE WHEN tool_type = 'program' THEN run.program END
    WHERE failed
),
attempts AS MATERIALIZED (
    SELECT id, position, as_use(run) AS use
    FROM chosen_runs AS run
    WHERE id IN (
        SELECT unnest([follow_up.retry_id, follow_up.fix_id])
        FROM failures WHERE run.category = 'interface'
    )
)
SELECT to_json({use: as_use(run), follow_up: follow_up, retry: retry.use, fix: fix.use})
FROM failures
LEFT JOIN attempts AS retry
    ON retry.id = follow_up.retry_id AND retry.position IS NOT DISTINCT FROM follow_up.retry_position
LEFT JOIN attempts AS fix
    ON fix.id = follow_up.fix_id AND fix.position IS NOT DISTINCT FROM follow_up.fix_position
ORDER BY run.started_at, run.id;
