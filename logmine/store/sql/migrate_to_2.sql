ALTER TABLE internal.archive ADD COLUMN cwd VARCHAR;
ALTER TABLE internal.archive ADD COLUMN arguments VARCHAR;
ALTER TABLE internal.store ADD COLUMN redactor VARCHAR DEFAULT '';

-- The logs that still exist are read again, which fills the new columns.
DELETE FROM internal.files;

UPDATE internal.store SET format = 2;
