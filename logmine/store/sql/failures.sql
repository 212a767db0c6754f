-- The failures, each with its recovery.
SELECT to_json({use: as_use(run), recovery: recovery})
FROM advised_runs AS run JOIN store.internal.recoveries AS recovery USING (id, program)
WHERE outcome = 'error' AND is_lead AND tool_type = 'program'
UNION ALL
-- A shell that is asked about by name has those of the programs to blame.
SELECT to_json({use: as_use(run), recovery: recovery})
FROM advised_runs AS run JOIN store.internal.recoveries AS recovery USING (id)
WHERE outcome = 'error' AND tool_type != 'program' AND is_primary
  AND (recovery.program IS NULL OR getvariable('tool').name != '');
