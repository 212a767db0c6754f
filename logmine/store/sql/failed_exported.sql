-- The fields of store/trimming.py.
SELECT to_json({
    id: id, command: coalesce(executed_command, command, ''), output: output,
    tool_failed: id IN (SELECT id FROM runs WHERE outcome = 'error'),
    evidence: CASE WHEN rule IS NOT NULL THEN evidence END,
    invocations: ARRAY(SELECT each FROM store.internal.invocations AS each WHERE each.id = exported.id)
})
FROM exported JOIN store.internal.verdicts USING (id)
WHERE outcome = 'error' OR id IN (SELECT id FROM runs WHERE outcome = 'unknown');
