-- Each run of a tool, with the tool's own judgement. Only a call's lead run is counted.
-- With no name, `sort` is 'tool' for every call as a whole, or 'any' for the runs of all tools.
CREATE OR REPLACE TEMP MACRO runs_of(sort, name) AS TABLE
WITH calls AS NOT MATERIALIZED (
    SELECT
        id, call_id, agent, session_id, started_at, undated, project, model, version,
        tool, command, parameters, arguments, target, exit_code, output_chars,
        shell IS NOT NULL AS is_shell, status = 'unreported' AS is_unreported
    FROM scoped
),
named AS NOT MATERIALIZED (
    SELECT
        calls.*, server_tool, coalesce(spellings.server || '__' || server_tool, tool) AS full_name,
        CASE WHEN sort != 'tool' THEN spellings.server END AS server
    FROM calls LEFT JOIN spellings USING (tool)
)
SELECT *, 'program' AS tool_type, program AS tool_name
FROM store.internal.invocations JOIN calls USING (id)
WHERE sort = 'any' OR sort = 'program' AND program = name
UNION ALL BY NAME
SELECT
    * EXCLUDE (commands_in_call, seen_with, server_tool, full_name) REPLACE (
        CASE WHEN server IS NULL THEN subcommand ELSE server_tool END AS subcommand,
        CASE WHEN server_tool IS NULL THEN program ELSE full_name END AS program,
        -- Where the client knew no such tool, the spelling may be the mistake.
        CASE WHEN kind = 'unknown_subcommand' THEN tool ELSE full_name END AS tool
    ),
    true AS is_lead,
    CASE WHEN is_shell THEN 'shell' WHEN server IS NULL THEN 'tool' ELSE 'server' END AS tool_type,
    coalesce(server, full_name) AS tool_name
FROM store.internal.verdicts JOIN named USING (id)
WHERE sort = 'any'
    OR sort = 'server' AND server = name
    OR sort = 'tool' AND (name IS NULL OR full_name = name);

CREATE OR REPLACE TEMP MACRO is_between(moment, since, until) AS
(since IS NULL OR moment >= since) AND (until IS NULL OR moment < until);

CREATE OR REPLACE TEMP MACRO iso(milliseconds) AS
strftime(epoch_ms(milliseconds), '%Y-%m-%dT%H:%M:%S.%gZ');

-- A run with the fields of records/use.py.
CREATE OR REPLACE TEMP MACRO as_use(run) AS struct_update(run, started_at := iso(run.started_at));
