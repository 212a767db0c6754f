-- The fields of store/detail.py.
WITH chosen AS MATERIALIZED (FROM calls WHERE id = $id),
thread AS MATERIALIZED (
    SELECT
        row_number() OVER (ORDER BY calls.started_at, calls.id) AS number,
        {
            id: calls.id, tool: calls.tool, command: calls.command, target: calls.target,
            started_at: strftime(calls.started_at::TIMESTAMP, '%Y-%m-%dT%H:%M:%S.%gZ'),
            outcome: calls.outcome, category: calls.category
        } AS call
    FROM calls JOIN chosen USING (agent, session_id)
    WHERE calls.subagent_id IS NOT DISTINCT FROM chosen.subagent_id
),
nearby AS (
    SELECT call, number - (SELECT number FROM thread WHERE call.id = $id) AS distance FROM thread
)
SELECT to_json(detail)
FROM (
    SELECT
        chosen.* REPLACE (
            strftime(started_at::TIMESTAMP, '%Y-%m-%dT%H:%M:%S.%gZ') AS started_at,
            strftime(finished_at::TIMESTAMP, '%Y-%m-%dT%H:%M:%S.%gZ') AS finished_at
        ),
        ARRAY(SELECT each FROM internal.invocations AS each WHERE id = $id ORDER BY position)
            AS invocations,
        ARRAY(SELECT call FROM nearby WHERE -distance BETWEEN 1 AND $around ORDER BY distance)
            AS before,
        ARRAY(SELECT call FROM nearby WHERE distance BETWEEN 1 AND $around ORDER BY distance)
            AS after
    FROM chosen
) AS detail;
