SELECT count(*) FROM scoped WHERE is_between(started_at, $since::BIGINT, $until::BIGINT);
