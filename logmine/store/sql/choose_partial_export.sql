-- The calls in `chosen_runs` or `scoped`. They take only their own share of their message's usage.
CREATE OR REPLACE TEMP TABLE exported AS
WITH messages AS (
    SELECT agent, session_id, message_id, count(*) AS siblings, max(output_tokens) AS final_output
    FROM internal.archive
    WHERE message_id IS NOT NULL
    GROUP BY ALL
),
chosen AS (
    SELECT
        scoped.*, siblings, final_output,
        count(*) OVER (PARTITION BY agent, session_id, message_id) AS kept
    FROM scoped
    SEMI JOIN query_table($chosen) USING (id)
    LEFT JOIN messages USING (agent, session_id, message_id)
)
SELECT * EXCLUDE (siblings, final_output, kept) REPLACE (
    coalesce(input_tokens // siblings * kept, input_tokens) AS input_tokens,
    coalesce(cached_tokens // siblings * kept, cached_tokens) AS cached_tokens,
    coalesce(final_output // siblings * kept, output_tokens) AS output_tokens
)
FROM chosen;
