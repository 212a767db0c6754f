SELECT to_json(struct_insert(as_use(run), output := output, commands_in_call := commands_in_call))
FROM chosen_runs AS run
JOIN (
    -- What an export has cut says nothing of how the tool prints.
    SELECT id, if(output_generation < 0, '', output) AS output FROM store.internal.archive
) USING (id)
JOIN (SELECT id, commands_in_call FROM store.internal.verdicts) USING (id)
WHERE is_lead
ORDER BY started_at, id;
