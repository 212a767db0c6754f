SELECT count(*)
FROM scoped
WHERE started_at IS NULL OR undated AND (started_at < $since::BIGINT OR started_at >= $until::BIGINT);
