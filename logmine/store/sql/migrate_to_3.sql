ALTER TABLE internal.archive ADD COLUMN request_generation BIGINT DEFAULT 0;
ALTER TABLE internal.archive ADD COLUMN ending_generation BIGINT DEFAULT 0;
ALTER TABLE internal.archive ADD COLUMN output_generation BIGINT DEFAULT 0;
CREATE TABLE internal.forgotten_sessions (key VARCHAR, origin TINYINT, until BIGINT);

UPDATE internal.store SET format = 3;
