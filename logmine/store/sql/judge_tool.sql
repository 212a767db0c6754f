-- Whole calls of one tool, or of every tool if the name is NULL.
CREATE OR REPLACE TEMP TABLE judged AS
SELECT verdicts.*, coalesce(blamed.argv, []) AS argv
FROM internal.verdicts
JOIN internal.archive USING (id)
LEFT JOIN (FROM internal.invocations WHERE is_lead AND outcome = 'error') AS blamed
    ON blamed.id = verdicts.id AND blamed.program = verdicts.program
WHERE $name IS NULL OR tool = $name;
