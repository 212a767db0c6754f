INSERT INTO internal.forgotten_sessions
SELECT unnest($sessions::JSON::STRUCT(key VARCHAR, origin TINYINT)[], recursive := true), $until::BIGINT;
