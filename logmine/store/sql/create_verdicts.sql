-- All that is derived from the archive. It is no part of the format: a new fingerprint rebuilds it.
CREATE OR REPLACE TABLE internal.verdicts (
    id VARCHAR, FIELDS(records.verdict.Judgement), commands_in_call INTEGER, argv VARCHAR[],
    ran BOOLEAN, failed BOOLEAN, seen_with BIGINT, fault VARCHAR, uncorrected VARCHAR
);

CREATE OR REPLACE TABLE internal.invocations (
    id VARCHAR, FIELDS(records.verdict.Invocation), is_lead BOOLEAN, ran BOOLEAN, failed BOOLEAN,
    uncorrected VARCHAR
);

DROP TABLE IF EXISTS internal.follow_ups; -- of a store of format 1 or 2
CREATE OR REPLACE TABLE internal.recoveries (id VARCHAR, FIELDS(records.recovery.Recovery));

CREATE OR REPLACE VIEW calls AS
SELECT
    id, call_id, agent, session_id, nullif(subagent_id, '') AS subagent_id, message_id, project,
    model, version,
    make_timestamptz(started_at * 1000) AS started_at,
    make_timestamptz(finished_at * 1000) AS finished_at,
    tool, command, executed_command, parameters, target, exit_code, output,
    outcome, masked, category, kind, program, subcommand, token, rule, evidence, did_you_mean,
    certainty, cwd, arguments
FROM internal.requests JOIN internal.verdicts USING (id);

CREATE OR REPLACE VIEW invocations AS
SELECT
    id, call_id, position, program, subcommand, argv,
    outcome, masked, category, kind, token, rule, evidence, did_you_mean,
    certainty
FROM internal.invocations JOIN internal.archive USING (id);

CREATE OR REPLACE VIEW retries AS
SELECT id, retry_id, fix_id, help_lookups, seconds AS lost_seconds, tokens AS lost_tokens
FROM internal.recoveries
WHERE is_primary AND id IN (SELECT id FROM internal.verdicts WHERE failed);

-- Each call of a message repeats the message's usage, and its output grows as it is written.
CREATE OR REPLACE VIEW usage AS
SELECT
    id,
    max(input_tokens) OVER message / count(*) OVER message AS input_tokens,
    max(cached_tokens) OVER message / count(*) OVER message AS cached_tokens,
    max(output_tokens) OVER message / count(*) OVER message AS output_tokens
FROM internal.archive
WHERE tool IS NOT NULL
WINDOW message AS (PARTITION BY agent, session_id, subagent_id, coalesce(message_id, id));
