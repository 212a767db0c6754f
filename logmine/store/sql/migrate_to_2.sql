ALTER TABLE internal.archive ADD COLUMN cwd VARCHAR;
ALTER TABLE internal.archive ADD COLUMN arguments VARCHAR;
ALTER TABLE internal.archive ADD COLUMN undated BOOLEAN DEFAULT false;
ALTER TABLE internal.archive ADD COLUMN origin TINYINT DEFAULT 0;
ALTER TABLE internal.files ADD COLUMN passed_over VARCHAR;
ALTER TABLE internal.store ADD COLUMN redactor VARCHAR DEFAULT '';

-- The logs that still exist are read again, which fills the new columns.
DELETE FROM internal.files;

UPDATE internal.store SET format = 2;
