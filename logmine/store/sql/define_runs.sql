-- Each run of the chosen tool, with the tool's own judgement. Only a call's lead run is counted.
CREATE OR REPLACE TEMP VIEW runs AS
WITH calls AS NOT MATERIALIZED (
    SELECT
        id, call_id, agent, session_id, started_at, project, model, version,
        tool, command, parameters, target, exit_code, output_chars, shell IS NOT NULL AS is_shell
    FROM scoped
)
SELECT *, 'program' AS tool_type
FROM store.internal.invocations JOIN calls USING (id)
WHERE getvariable('tool').type = 'program' AND program = getvariable('tool').name
UNION ALL BY NAME
SELECT
    * EXCLUDE (commands_in_call, seen_with) REPLACE (
        CASE getvariable('tool').type
            WHEN 'server' THEN tool[len(getvariable('tool').name) + 3:] ELSE subcommand
        END AS subcommand
    ),
    true AS is_lead,
    CASE WHEN is_shell THEN 'shell' ELSE getvariable('tool').type END AS tool_type
FROM store.internal.verdicts JOIN calls USING (id)
WHERE getvariable('tool').type = 'server' AND starts_with(tool, getvariable('tool').name || '__')
    OR getvariable('tool').type = 'tool' AND coalesce(tool = getvariable('tool').name, true);

CREATE OR REPLACE TEMP VIEW chosen_runs AS FROM runs;

CREATE OR REPLACE TEMP MACRO runs_between(since, until) AS TABLE
FROM chosen_runs
WHERE (since IS NULL OR started_at >= since) AND (until IS NULL OR started_at < until);

CREATE OR REPLACE TEMP MACRO uses_between(since, until) AS TABLE
FROM runs_between(since, until) WHERE is_lead;

CREATE OR REPLACE TEMP MACRO iso(milliseconds) AS
strftime(epoch_ms(milliseconds), '%Y-%m-%dT%H:%M:%S.%gZ');

-- A run with the fields of records/use.py.
CREATE OR REPLACE TEMP MACRO as_use(run) AS struct_update(run, started_at := iso(run.started_at));
