-- Format 2. What the logs said: it is migrated, never rebuilt. See records/call.py for the fields.
CREATE SCHEMA internal;

CREATE TABLE internal.store (format INTEGER NOT NULL, fingerprint VARCHAR NOT NULL, redactor VARCHAR);
INSERT INTO internal.store VALUES (2, '', '');

CREATE TABLE internal.archive (
    id VARCHAR, agent VARCHAR, call_id VARCHAR, session_id VARCHAR,
    tool VARCHAR, shell VARCHAR, command VARCHAR, parameters VARCHAR[], arguments VARCHAR,
    target VARCHAR, started_at BIGINT, undated BOOLEAN, origin TINYINT,
    subagent_id VARCHAR, message_id VARCHAR, project VARCHAR,
    cwd VARCHAR, model VARCHAR, version VARCHAR, input_chars BIGINT,
    input_tokens BIGINT, cached_tokens BIGINT, output_tokens BIGINT,
    executed_command VARCHAR, task_id VARCHAR, status VARCHAR, reason VARCHAR, exit_code BIGINT,
    finished_at BIGINT, output VARCHAR, output_chars BIGINT,
    digest BIGINT
);

CREATE TABLE internal.forgotten (id VARCHAR);

CREATE TABLE internal.files (
    key VARCHAR, signature VARCHAR, checksum BIGINT, agent VARCHAR, passed_over VARCHAR
);
