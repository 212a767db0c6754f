-- The runs that worked and may have one of the forms asked for. Patterns are slow, so equal runs
-- are gathered first, and CASE makes sure that each is tried only where it can matter.
WITH worked AS MATERIALIZED (
    SELECT
        tool_name, tool_type, subcommand, argv, parameters,
        CASE WHEN tool_name IN $prompting::VARCHAR[] THEN regexp_matches(
            command, '\b(yes|echo|printf)\b[^|;&]*\||< ?/dev/null|<<<|\b[A-Z_]{2,}='
        ) END IS TRUE AS is_helped,
        min(started_at) AS first, max(started_at) AS last
    FROM advised_runs ANTI JOIN unnest($fixes::VARCHAR[]) AS fixes(id) USING (id)
    WHERE outcome = 'ok' AND is_between(started_at, $since::BIGINT, $until::BIGINT)
      AND tool_name IN $tools::VARCHAR[]
      AND (tool_type != 'program' OR split_part(subcommand, ' ', 1) IN $verbs::VARCHAR[])
      -- With its complaints thrown away, a failure behind a pipe looks like a success.
      AND CASE WHEN contains(command, '/dev/null')
          THEN regexp_matches(command, '(?s)(2>|&>) ?/dev/null.*[|;]')
      END IS NOT TRUE
    GROUP BY ALL
)
SELECT to_json(struct_pack(
    tool_name, tool_type, subcommand, argv := any_value(argv), parameters, is_helped,
    first := iso(min(first)), last := iso(max(last))
))
FROM worked
WHERE regexp_matches(
    tool_name || ' ' || subcommand || '/' || array_to_string(argv[2:] || parameters, ' '), $pattern
)
GROUP BY
    tool_name, tool_type, subcommand, parameters, is_helped,
    -- Texts differ from call to call, and no form depends on what they say.
    list_transform(argv, lambda word: regexp_replace(word, '(?s)^[a-zA-Z$]\S*(\s+\S+){2}.*', ''));
