SELECT DISTINCT agent, session_id
FROM chosen_runs
WHERE is_lead AND ran AND is_between(started_at, $since::BIGINT, $until::BIGINT);
