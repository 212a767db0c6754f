-- Each session, with those of the given programs, tools and servers that ran in it.
WITH used AS (
    SELECT agent, session_id, list(DISTINCT tool_name) AS tools
    FROM advised_runs
    WHERE ran AND tool_name IN $tools::VARCHAR[]
      AND is_between(started_at, $since::BIGINT, $until::BIGINT)
    GROUP BY ALL
),
spans AS (
    SELECT
        agent, session_id, min(started_at) AS start,
        coalesce(list(DISTINCT project) FILTER (project IS NOT NULL), []) AS projects
    FROM scoped GROUP BY ALL
)
SELECT to_json({
    agent: agent, id: session_id, start: iso(start), projects: projects,
    tools: coalesce(tools, [])
})
FROM spans LEFT JOIN used USING (agent, session_id);
