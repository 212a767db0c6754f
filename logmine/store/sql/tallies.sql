-- The shell tools are left out: their calls are counted under the programs that they ran.
WITH counted AS (
    SELECT program AS name, 'program' AS sort, agent, session_id, outcome, category, masked, ran, failed
    FROM internal.invocations JOIN scoped USING (id)
    WHERE is_lead AND program IS NOT NULL
    UNION ALL
    SELECT coalesce(server || '__' || server_tool, tool), 'tool',
        agent, session_id, outcome, category, masked, ran, failed
    FROM internal.verdicts JOIN scoped USING (id) LEFT JOIN spellings USING (tool)
    WHERE tool NOT IN (SELECT tool FROM internal.archive WHERE shell IS NOT NULL AND tool IS NOT NULL)
    UNION ALL
    SELECT server, 'server', agent, session_id, outcome, category, masked, ran, failed
    FROM internal.verdicts JOIN scoped USING (id) JOIN spellings USING (tool)
),
sessions AS (
    SELECT
        name, sort,
        count(*) FILTER (ran) AS calls,
        count(*) FILTER (failed) AS errors,
        count(*) FILTER (failed AND category = 'interface') AS interface,
        count(*) FILTER (failed AND masked) AS masked,
        count(*) FILTER (outcome = 'error' AND NOT failed) AS workload,
        count(*) FILTER (outcome = 'not_run') AS not_run,
        count(*) FILTER (outcome = 'unknown') AS unknown
    FROM counted
    GROUP BY name, sort, agent, session_id
),
alike AS (
    SELECT name, sort, calls, errors, count(*) AS sessions,
        sum(COLUMNS('^(interface|masked|workload|not_run|unknown)$'))
    FROM sessions GROUP BY ALL
)
SELECT to_json({
    tool: CASE
        WHEN sort = 'tool' AND name IN (SELECT program FROM internal.invocations)
        THEN 'tool:' || name ELSE name
    END,
    is_program: sort = 'program', is_server: sort = 'server',
    sample: coalesce(list([calls, errors, sessions] ORDER BY calls, errors) FILTER (calls > 0), []),
    interface: sum(interface)::BIGINT, masked: sum(masked)::BIGINT, workload: sum(workload)::BIGINT,
    not_run: sum(not_run)::BIGINT, unknown: sum(unknown)::BIGINT
})
FROM alike
GROUP BY name, sort
ORDER BY name, sort;
