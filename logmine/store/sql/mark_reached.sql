-- The fields of `Reach` in classify/rules/reach.py. drop_stale_verdicts.sql takes it from here.
UPDATE internal.verdicts SET seen_with = NULL
WHERE list_contains($rules::VARCHAR[], rule) OR id IN (
    SELECT id FROM internal.invocations WHERE list_contains($rules::VARCHAR[], rule)
    UNION ALL
    SELECT id FROM internal.archive
    WHERE regexp_matches(concat_ws(' ', tool, command, executed_command), $in_request::VARCHAR)
        OR regexp_matches(output, $in_output::VARCHAR)
);
