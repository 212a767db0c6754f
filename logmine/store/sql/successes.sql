-- The runs that worked and may have one of the forms asked for. Alike runs make one row.
WITH near AS MATERIALIZED (
    FROM advised_runs
    WHERE outcome = 'ok' AND is_between(started_at, $since::BIGINT, $until::BIGINT)
      AND tool_name IN $tools::VARCHAR[] AND id NOT IN $fixes::VARCHAR[]
      AND (tool_type != 'program' OR split_part(subcommand, ' ', 1) IN $verbs::VARCHAR[])
),
candidates AS MATERIALIZED (
    SELECT run, regexp_matches(
        coalesce(command, ''), '\b(yes|echo|printf)\b[^|;&]*\||< ?/dev/null|<<<|\b[A-Z_]{2,}='
    ) AS is_helped
    FROM near AS run
    WHERE regexp_matches(
          tool_name || ' ' || subcommand || '/' || array_to_string(argv[2:] || parameters, ' '), $pattern
      )
      -- With its complaints thrown away, a failure behind a pipe looks like a success.
      AND NOT regexp_matches(coalesce(command, ''), '(?s)(2>|&>) ?/dev/null.*[|;]')
)
SELECT to_json({
    use: as_use(any_value(run)), first: iso(min(run.started_at)), last: iso(max(run.started_at)),
    is_helped: is_helped
})
FROM candidates
GROUP BY
    run.tool_name,
    run.subcommand,
    run.parameters,
    -- Texts differ from call to call, and no form depends on what they say.
    list_transform(run.argv, lambda word: regexp_replace(word, '(?s)^[a-zA-Z$]\S*(\s+\S+){2}.*', '')),
    is_helped;
