-- One line cannot show that `mol` in `bd mol ready` is a group of subcommands. Other calls can:
-- `bd mol show` worked, and nothing but a name or a flag ever followed `mol` in a call that worked.
-- Later calls or rules may show otherwise, so `uncorrected` keeps what the line itself gave.
CREATE OR REPLACE TEMP TABLE corrected AS
WITH runs AS NOT MATERIALIZED (
    SELECT * REPLACE (coalesce(uncorrected, subcommand) AS subcommand) FROM internal.invocations
),
groups AS (
    SELECT DISTINCT program, split_part(subcommand, ' ', 1) AS subcommand
    FROM runs WHERE outcome = 'ok' AND contains(subcommand, ' ')
),
cut_short AS (
    SELECT *, argv[list_position(argv[2:], subcommand) + 2] AS next_word,
        next_word SIMILAR TO '[a-z]{2,20}([-_:][a-z]{1,20}){0,2}' AS is_name
    FROM runs SEMI JOIN groups USING (program, subcommand)
)
SELECT id, position, program, subcommand, subcommand || ' ' || next_word AS path, is_lead
FROM cut_short
ANTI JOIN (
    FROM cut_short WHERE outcome = 'ok' AND NOT is_name AND NOT starts_with(next_word, '-')
) USING (program, subcommand)
WHERE is_name AND next_word IS DISTINCT FROM token;

UPDATE internal.invocations SET subcommand = uncorrected, uncorrected = NULL
WHERE uncorrected IS NOT NULL AND (id, position) NOT IN (SELECT (id, position) FROM corrected);

UPDATE internal.verdicts SET subcommand = uncorrected, uncorrected = NULL
WHERE uncorrected IS NOT NULL
  AND (id, program) NOT IN (SELECT (id, program) FROM corrected WHERE is_lead);

UPDATE internal.invocations SET subcommand = path, uncorrected = corrected.subcommand FROM corrected
WHERE invocations.id = corrected.id AND invocations.position = corrected.position
  AND uncorrected IS NULL;

UPDATE internal.verdicts SET subcommand = path, uncorrected = corrected.subcommand FROM corrected
WHERE verdicts.id = corrected.id AND is_lead
  AND verdicts.program = corrected.program AND verdicts.subcommand = corrected.subcommand;
