-- The lines of store/rows.py. By its digest, a known copy is dropped without reading its text.
-- If another DuckDB hashes differently, such copies merely take the slower way through a merge.
CREATE OR REPLACE TEMP TABLE staged AS
SELECT call.id, (hash(call) >> 1)::BIGINT AS digest, *
FROM read_json($files, format = 'newline_delimited', hive_partitioning = false, columns = {
    call: 'STRUCT(
        id VARCHAR, agent VARCHAR, call_id VARCHAR, session_id VARCHAR,
        tool VARCHAR, shell VARCHAR, command VARCHAR, parameters VARCHAR[], arguments VARCHAR,
        target VARCHAR, started_at BIGINT, undated BOOLEAN, origin TINYINT,
        subagent_id VARCHAR, message_id VARCHAR, project VARCHAR,
        cwd VARCHAR, model VARCHAR, version VARCHAR, input_chars BIGINT,
        input_tokens BIGINT, cached_tokens BIGINT, output_tokens BIGINT,
        executed_command VARCHAR, task_id VARCHAR, status VARCHAR, reason VARCHAR, exit_code BIGINT,
        finished_at BIGINT, output VARCHAR, output_chars BIGINT
    )',
    verdict: 'STRUCT(
        outcome VARCHAR, program VARCHAR, subcommand VARCHAR, masked BOOLEAN, category VARCHAR,
        kind VARCHAR, token VARCHAR, rule VARCHAR, evidence VARCHAR, did_you_mean VARCHAR,
        certainty VARCHAR,
        invocations STRUCT(
            outcome VARCHAR, program VARCHAR, subcommand VARCHAR, masked BOOLEAN, category VARCHAR,
            kind VARCHAR, token VARCHAR, rule VARCHAR, evidence VARCHAR, did_you_mean VARCHAR,
            certainty VARCHAR, position INTEGER, argv VARCHAR[]
        )[]
    )',
    argv: 'VARCHAR[]', ran: 'BOOLEAN', failed: 'BOOLEAN',
    leads: 'INTEGER[]', leads_ran: 'INTEGER[]', leads_failed: 'INTEGER[]',
    seen_with: 'BIGINT',
    follow_ups: 'STRUCT(
        errors BIGINT, retries BIGINT, help_lookups BIGINT, seconds BIGINT, tokens BIGINT,
        cached_tokens BIGINT, program VARCHAR, retry_id VARCHAR, retry_position INTEGER,
        fix_id VARCHAR, fix_position INTEGER, after_help BOOLEAN,
        cause VARCHAR, label VARCHAR, subject VARCHAR, is_utility BOOLEAN, is_ordinary BOOLEAN,
        is_primary BOOLEAN,
        remedies STRUCT(
            action VARCHAR, new VARCHAR, old VARCHAR, worked BOOLEAN, id VARCHAR, quote VARCHAR,
            shown VARCHAR, actor VARCHAR
        )[]
    )[]'
});
