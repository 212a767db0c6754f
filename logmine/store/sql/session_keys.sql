SELECT DISTINCT agent, session_id FROM uses_between($since::BIGINT, $until::BIGINT) WHERE ran;
