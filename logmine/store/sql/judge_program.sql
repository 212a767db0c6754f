-- One of three ways to pick a tool's calls and its judgement in each, for uses.sql.
CREATE OR REPLACE TEMP TABLE judged AS
SELECT lead.* EXCLUDE (position, is_lead), invocations, commands_in_call
FROM internal.invocations AS lead
JOIN (
    -- As JSON, because sorting whole rows inside a list takes four times as long.
    SELECT id, list(to_json(invocation) ORDER BY position) AS invocations
    FROM internal.invocations AS invocation WHERE program = $name GROUP BY id
) USING (id)
JOIN internal.verdicts USING (id)
WHERE lead.program = $name AND is_lead;
