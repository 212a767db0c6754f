-- The chosen program's calls that ran, grouped by what they typed: see records/forms.py.
-- Unless $with_values, whatever cannot be a name is blanked, so that few groups remain.
WITH typed AS (
    SELECT id, position, argv, is_lead, ran, failed, output_chars, evidence, to_json({
        outcome: outcome, failed: failed, category: category, subcommand: subcommand,
        kind: CASE WHEN category = 'interface' THEN kind END, token: token,
        message: coalesce(CASE WHEN category = 'interface' THEN evidence END, ''),
        argv: CASE WHEN $with_values THEN argv ELSE [
            CASE
                WHEN place = 1 THEN program
                WHEN regexp_matches(word, '^--?\w[\w.:-]*=') THEN split_part(word, '=', 1) || '='
                WHEN regexp_full_match(word, '-\S{0,60}|[a-z][A-Za-z_:-]{0,60}') THEN word
                WHEN word = token OR word IN string_split(subcommand, ' ') THEN word
                ELSE '<value>'
            END
            FOR word, place IN argv
        ] END
    }) AS invocation
    FROM chosen_runs
),
calls AS (
    SELECT
        id, bool_or(failed AND is_lead) AS failed, any_value(output_chars) AS output_chars,
        any_value(evidence) FILTER (failed AND is_lead) AS evidence,
        list(invocation ORDER BY position) AS invocations, list(argv ORDER BY position) AS argvs
    FROM typed
    GROUP BY id
    HAVING bool_or(ran AND is_lead)
),
examples AS (
    SELECT
        calls.*, coalesce(executed_command, command) AS line, shell, count(*) OVER alike AS calls
    FROM calls JOIN store.internal.archive USING (id)
    WINDOW alike AS (PARTITION BY failed, invocations)
    QUALIFY row_number() OVER (alike ORDER BY len(line), id) <= $examples
)
SELECT to_json({
    calls: calls, failed: failed, invocations: invocations,
    examples: list({
        id: id, command: line, shell: shell, argvs: argvs,
        output: output, output_chars: output_chars, evidence: evidence
    } ORDER BY len(line), id)
})
FROM examples JOIN (SELECT id, output FROM store.internal.archive) USING (id)
GROUP BY calls, failed, invocations
ORDER BY failed DESC, calls DESC, min(id);
