-- The failures in order, each with its follow-up, and the attempts after the interface errors.
-- A failing test or build is among them only if it has a remedy. Among all tools, a call counts once.
WITH failures AS MATERIALIZED (
    SELECT run, follow_up
    FROM advised_runs AS run
    JOIN store.internal.follow_ups AS follow_up ON follow_up.id = run.id AND follow_up.program
        IS NOT DISTINCT FROM CASE WHEN tool_type = 'program' THEN run.program END
    WHERE outcome = 'error' AND is_lead AND (is_primary OR getvariable('tool').name IS NOT NULL)
),
attempts AS MATERIALIZED (
    SELECT id, position, as_use(run) AS use
    FROM advised_runs AS run
    WHERE id IN (
        SELECT unnest([follow_up.retry_id, follow_up.fix_id])
        FROM failures WHERE run.category = 'interface'
    )
)
SELECT to_json({
    use: as_use(run),
    follow_up: follow_up,
    retry: CASE WHEN run.category = 'interface' THEN retry.use END,
    fix: CASE WHEN run.category = 'interface' THEN fix.use END
})
FROM failures
LEFT JOIN attempts AS retry
    ON retry.id = follow_up.retry_id AND retry.position IS NOT DISTINCT FROM follow_up.retry_position
LEFT JOIN attempts AS fix
    ON fix.id = follow_up.fix_id AND fix.position IS NOT DISTINCT FROM follow_up.fix_position
ORDER BY run.started_at, run.id;
