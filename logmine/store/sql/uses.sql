-- The fields of records/use.py. A message's usage is shared out among all of its calls.
WITH chosen AS MATERIALIZED (
    SELECT
        judged.*, call_id, agent, session_id, subagent_id, message_id, project, model, version,
        started_at, finished_at, tool, command, parameters, target, exit_code, input_chars,
        output_chars, input_tokens, cached_tokens, output_tokens,
        CASE WHEN $with_output THEN output ELSE '' END AS output
    FROM judged JOIN scoped USING (id)
),
messages AS (
    SELECT agent, session_id, message_id, count(*) AS siblings, max(output_tokens) AS final_output
    FROM internal.archive
    WHERE message_id IN (SELECT message_id FROM chosen)
    GROUP BY ALL
)
SELECT to_json(use)
FROM (
    SELECT chosen.* REPLACE (
        strftime(epoch_ms(started_at), '%Y-%m-%dT%H:%M:%S.%gZ') AS started_at,
        strftime(epoch_ms(finished_at), '%Y-%m-%dT%H:%M:%S.%gZ') AS finished_at,
        input_tokens // coalesce(siblings, 1) AS input_tokens,
        cached_tokens // coalesce(siblings, 1) AS cached_tokens,
        coalesce(final_output // siblings, output_tokens) AS output_tokens
    )
    FROM chosen LEFT JOIN messages USING (agent, session_id, message_id)
) AS use
ORDER BY started_at, id;
