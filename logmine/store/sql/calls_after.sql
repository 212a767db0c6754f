-- What the same agent did after a call, up to its fix. Calls that only read a file are left out.
WITH failed AS MATERIALIZED (FROM calls WHERE id = $id)
SELECT to_json({
    id: calls.id, tool: calls.tool, command: calls.command, target: calls.target,
    outcome: calls.outcome, category: calls.category
})
FROM calls JOIN failed USING (agent, session_id)
WHERE calls.subagent_id IS NOT DISTINCT FROM failed.subagent_id
  AND (calls.started_at, calls.id) > (failed.started_at, failed.id)
  AND NOT regexp_matches(calls.tool, '(?i)^(read|view|glob|grep|todo|task|update_plan)')
  AND ($fix::VARCHAR IS NULL OR calls.started_at < (SELECT started_at FROM calls WHERE id = $fix))
ORDER BY calls.started_at, calls.id
LIMIT 100;
