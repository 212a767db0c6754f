-- The calls that ran from $since to $until, in sessions that had begun in an earlier span.
SELECT count(*) FILTER (ran)
FROM uses_between($since::BIGINT, $until::BIGINT)
SEMI JOIN (FROM uses_between($earlier_since::BIGINT, $earlier_until::BIGINT) WHERE ran)
    USING (agent, session_id);
