-- The runs that worked and may have one of the forms asked for. Alike runs make one row.
WITH near AS (
    FROM advised_runs
    WHERE outcome = 'ok' AND is_between(started_at, $since::BIGINT, $until::BIGINT)
      AND tool_name IN $tools::VARCHAR[]
      AND (tool_type != 'program' OR split_part(subcommand, ' ', 1) IN $verbs::VARCHAR[])
      AND regexp_matches(
          tool_name || ' ' || subcommand || '/' || array_to_string(argv[2:] || parameters, ' '), $pattern
      )
)
SELECT to_json({
    use: any_value(struct_pack(
        id, call_id, agent, session_id, outcome, tool_name, tool_type, subcommand, argv, parameters
    )),
    first: iso(min(started_at)), last: iso(max(started_at)), is_helped: is_helped
})
FROM (
    SELECT *, regexp_matches(
        coalesce(command, ''), '\b(yes|echo|printf)\b[^|;&]*\||< ?/dev/null|<<<|\b[A-Z_]{2,}='
    ) AS is_helped
    FROM near ANTI JOIN unnest($fixes::VARCHAR[]) AS fixes(id) USING (id)
    -- With its complaints thrown away, a failure behind a pipe looks like a success.
    WHERE NOT regexp_matches(coalesce(command, ''), '(?s)(2>|&>) ?/dev/null.*[|;]')
)
GROUP BY
    tool_name,
    subcommand,
    parameters,
    -- Texts differ from call to call, and no form depends on what they say.
    list_transform(argv, lambda word: regexp_replace(word, '(?s)^[a-zA-Z$]\S*(\s+\S+){2}.*', '')),
    is_helped;
