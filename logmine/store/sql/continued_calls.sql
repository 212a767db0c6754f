-- The calls that ran from $since to $until, in sessions that had begun in an earlier span.
WITH uses AS (SELECT agent, session_id, started_at FROM chosen_runs WHERE is_lead AND ran)
SELECT count(*)
FROM uses
SEMI JOIN (FROM uses WHERE is_between(started_at, $earlier_since::BIGINT, $earlier_until::BIGINT))
    USING (agent, session_id)
WHERE is_between(started_at, $since::BIGINT, $until::BIGINT);
