-- The runs that worked and may have one of the forms asked for. Alike runs make one row.
WITH candidates AS MATERIALIZED (
    SELECT run
    FROM runs_between($since::BIGINT, $until::BIGINT) AS run
    WHERE outcome = 'ok' AND (
        subcommand IN $subcommands::VARCHAR[]
        OR $words != '' AND regexp_matches(
            array_to_string([subcommand] || argv[2:] || parameters, ' '), $words
        )
    )
)
SELECT to_json({
    use: as_use(any_value(run)), first: iso(min(run.started_at)), last: iso(max(run.started_at))
})
FROM candidates
GROUP BY
    run.subcommand,
    run.parameters,
    -- Texts differ from call to call, and no form depends on what they say.
    list_transform(run.argv, lambda word: regexp_replace(word, '(?s)^[a-zA-Z$]\S*(\s+\S+){2}.*', '')),
    CASE WHEN run.id IN $apart::VARCHAR[] OR run.subcommand IN $subcommands_apart::VARCHAR[]
        THEN run.id END;
