-- The failures, each with its recovery. A shell's call has that of the program to blame.
SELECT to_json({use: as_use(run), recovery: recovery})
FROM advised_runs AS run
JOIN store.internal.recoveries AS recovery USING (id)
WHERE outcome = 'error' AND is_lead AND CASE
    WHEN tool_type = 'program' THEN recovery.program = run.program
    ELSE is_primary AND (recovery.program IS NULL OR getvariable('tool').name != '')
END;
