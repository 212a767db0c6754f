-- What the logs said: it is migrated, never rebuilt. Any change here needs a new `STORE_FORMAT`.
CREATE SCHEMA internal;

CREATE TABLE internal.store (format INTEGER NOT NULL, fingerprint VARCHAR NOT NULL, redactor VARCHAR);
INSERT INTO internal.store VALUES (3, '', '');

CREATE TABLE internal.archive (FIELDS(records.call.Call), digest BIGINT);

CREATE TABLE internal.files (FIELDS(store.loading.KnownFile));

-- Only hashes stay of what was forgotten. See drop_forgotten_rows.sql.
CREATE TABLE internal.forgotten (id VARCHAR);
CREATE TABLE internal.forgotten_sessions (key VARCHAR, origin TINYINT, until BIGINT);

CREATE TABLE internal.sessions (agent VARCHAR, session_id VARCHAR, folder VARCHAR);

-- A logged folder follows `cd`, so one below the session's first folder is the same project.
-- A filter goes by all of `folders`. In a row of format 1, only `project` shows where it ran.
CREATE VIEW internal.placed AS
SELECT
    archive.* EXCLUDE (digest) REPLACE (
        CASE
            WHEN starts_with(project, folder || '/') OR starts_with(project, folder || '\')
            THEN folder ELSE project
        END AS project
    ),
    [folder, archive.project, cwd] AS folders
FROM internal.archive LEFT JOIN internal.sessions USING (agent, session_id);

CREATE VIEW internal.requests AS FROM internal.placed WHERE tool IS NOT NULL;
