-- The chosen MCP tools' calls that ran, grouped by their arguments: see records/forms.py.
WITH calls AS (
    SELECT id, failed, to_json({
        outcome: outcome, failed: failed, category: category, kind: kind, token: token,
        subcommand: regexp_replace(tool, '^mcp__.*?__', ''),
        parameters: coalesce(parameters, []), arguments: arguments,
        message: CASE WHEN category = 'interface' THEN output ELSE '' END
    }) AS invocation
    FROM (SELECT id, tool, parameters, outcome, category, kind, token, ran, failed FROM chosen_runs)
    JOIN (SELECT id, arguments, output FROM store.internal.archive) USING (id)
    WHERE ran
)
SELECT to_json({
    calls: count(*), failed: failed, invocations: [invocation], examples: [{id: min(id)}]
})
FROM calls
GROUP BY failed, invocation
ORDER BY failed DESC, count(*) DESC, min(id);
