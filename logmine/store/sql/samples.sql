-- For each value of each column asked for, how many sessions had so many calls and errors.
WITH cells AS (
    SELECT
        agent, session_id, model, version, project, subcommand, is_unreported,
        -- A refused `show` counts as `show`, or adding it would look like a change in the mix.
        CASE WHEN kind = 'unknown_subcommand' AND token != ''
            THEN ltrim(subcommand || ' ' || token) ELSE subcommand
        END AS attempted,
        len(list_filter($borders::BIGINT[], lambda border: border <= started_at)) AS period,
        started_at IS NOT NULL AS is_dated,
        count(*) AS calls, count(*) FILTER (failed) AS errors
    FROM chosen_runs
    WHERE is_between(started_at, $since::BIGINT, $until::BIGINT)
      AND is_lead AND ran
    GROUP BY ALL
),
sessions AS (
    SELECT
        split,
        coalesce(CASE split
            WHEN 'agent' THEN agent
            WHEN 'model' THEN model
            WHEN 'version' THEN agent || ' ' || nullif(version, '')  -- each numbers its own
            WHEN 'project' THEN project
            WHEN 'folder' THEN regexp_extract(project, '([^/\\]*)[/\\]*$', 1)
            WHEN 'status' THEN CASE WHEN NOT is_unreported THEN 'logged' END
            WHEN 'subcommand' THEN subcommand
            WHEN 'attempted' THEN attempted
            WHEN 'period' THEN CASE WHEN is_dated THEN period::VARCHAR END
        END, '') AS name,
        agent, session_id, sum(calls)::BIGINT AS calls, sum(errors)::BIGINT AS errors
    FROM cells, unnest($splits::VARCHAR[]) AS wanted(split)
    GROUP BY ALL
)
SELECT split, name, calls, errors, count(*) FROM sessions GROUP BY ALL ORDER BY ALL;
