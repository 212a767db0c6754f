-- The chosen MCP tools' calls that ran, grouped by their arguments: see records/forms.py.
WITH calls AS (
    SELECT id, failed, evidence, to_json({
        outcome: outcome, failed: failed, category: category, kind: kind, token: token,
        subcommand: regexp_replace(tool, '^mcp__.*?__', ''),
        parameters: coalesce(parameters, []), arguments: arguments,
        message: CASE WHEN category = 'interface' THEN output ELSE '' END
    }) AS invocation
    FROM (SELECT id, tool, parameters, outcome, category, kind, token, evidence, ran, failed FROM chosen_runs)
    JOIN (SELECT id, arguments, output FROM store.internal.archive) USING (id)
    WHERE ran
)
SELECT to_json({
    calls: count(*), failed: failed, invocations: [invocation],
    examples: list({id: id, evidence: evidence} ORDER BY id)[:$examples]
})
FROM calls
GROUP BY failed, invocation
ORDER BY failed DESC, count(*) DESC, min(id);
