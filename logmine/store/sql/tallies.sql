-- The shell tools are left out: their calls are counted under the programs that they ran.
WITH judged AS (
    SELECT program AS name, true AS is_program, agent, session_id, outcome, category, masked
    FROM internal.invocations JOIN scoped USING (id)
    WHERE is_lead AND program IS NOT NULL
    UNION ALL
    SELECT tool, false, agent, session_id, outcome, category, masked
    FROM internal.verdicts JOIN scoped USING (id)
    WHERE tool NOT IN (SELECT tool FROM internal.archive WHERE shell IS NOT NULL AND tool IS NOT NULL)
),
sessions AS (
    SELECT
        name, is_program,
        count(*) FILTER (outcome IN ('ok', 'error')) AS calls,
        count(*) FILTER (outcome = 'error' AND category != 'workload') AS errors,
        count(*) FILTER (outcome = 'error' AND category = 'interface') AS interface,
        count(*) FILTER (outcome = 'error' AND category != 'workload' AND masked) AS masked,
        count(*) FILTER (outcome = 'error' AND category = 'workload') AS workload,
        count(*) FILTER (outcome = 'not_run') AS not_run,
        count(*) FILTER (outcome = 'unknown') AS unknown
    FROM judged
    GROUP BY name, is_program, agent, session_id
)
SELECT to_json({
    tool: CASE
        WHEN NOT is_program AND name IN (SELECT program FROM internal.invocations)
        THEN 'tool:' || name ELSE name
    END,
    is_program: is_program,
    sessions: coalesce(list([calls, errors] ORDER BY calls, errors) FILTER (calls > 0), []),
    interface: sum(interface)::BIGINT, masked: sum(masked)::BIGINT, workload: sum(workload)::BIGINT,
    not_run: sum(not_run)::BIGINT, unknown: sum(unknown)::BIGINT
})
FROM sessions
GROUP BY name, is_program
ORDER BY name, is_program;
