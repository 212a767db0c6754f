-- The parameters of each MCP tool among the chosen runs: how often they were sent, and got wrong.
-- An error counts once, under the parameter that its message names. See records/tally.py.
WITH calls AS MATERIALIZED (
    SELECT
        id, regexp_replace(tool, '^mcp__.+?__', '') AS tool, parameters, arguments, evidence,
        outcome = 'ok' AS worked,
        CASE WHEN failed AND category = 'interface' THEN kind END AS misuse, token
    FROM chosen_runs
    WHERE is_between(started_at, $since::BIGINT, $until::BIGINT)
      AND is_lead AND ran AND starts_with(tool, 'mcp__')
      AND NOT (failed AND kind IS NOT DISTINCT FROM 'unknown_subcommand')
),
sent AS MATERIALIZED (
    SELECT id, tool, worked, path, arg_min(value, place) AS value, arg_min(type, place) AS type
    FROM (
        SELECT
            calls.id, tool, worked, node.id AS place, node.value::VARCHAR AS value,
            regexp_replace(node.fullkey[3:], '\[\d+\]|"', '', 'g') AS path,
            CASE
                WHEN node.type IN ('BIGINT', 'UBIGINT', 'DOUBLE') THEN 'NUMBER'
                -- The marker of records/arguments.py.
                WHEN regexp_matches(node.value::VARCHAR, '^"<(array|object):\d+>"$')
                THEN upper(regexp_extract(node.value::VARCHAR, '[a-z]+'))
                ELSE node.type
            END AS type
        FROM calls, json_tree(arguments) AS node
        WHERE node.fullkey != '$' AND NOT ends_with(node.fullkey, ']')
        UNION ALL
        SELECT id, tool, worked, 0, NULL, unnest(parameters), NULL FROM calls WHERE arguments IS NULL
    )
    GROUP BY ALL
),
known AS MATERIALIZED (
    SELECT
        tool, path, count(*) AS sent, bool_or(worked) AS worked,
        list(DISTINCT type) FILTER (worked AND type IS NOT NULL) AS good_types
    FROM sent GROUP BY ALL
),
-- Some messages give only the last name of a path.
named AS (
    SELECT
        calls.id, calls.tool, misuse, evidence, token, parameters,
        arg_min(known.path, (
            misuse != 'missing_argument' AND sent.id IS NULL, len(known.path), known.path
        )) AS path
    FROM calls
    LEFT JOIN known ON known.tool = calls.tool AND ends_with('.' || known.path, '.' || token)
    LEFT JOIN sent ON sent.id = calls.id AND sent.path = known.path
    WHERE misuse IS NOT NULL AND token != '' AND NOT starts_with(token, '-')
    GROUP BY ALL
),
faults AS MATERIALIZED (
    SELECT
        named.id, named.tool, coalesce(named.path, token) AS path, sent.value,
        CASE
            WHEN misuse = 'missing_argument' THEN 'missing'
            -- Otherwise the token is no parameter, but a value or a word of some other program.
            WHEN sent.id IS NULL AND NOT list_contains(parameters, split_part(token, '.', 1))
            THEN NULL
            WHEN misuse IN ('unknown_flag', 'unexpected_argument') THEN 'unknown'
            WHEN misuse != 'invalid_value' THEN NULL
            WHEN len(good_types) > 0 AND sent.type IS NOT NULL
            THEN if(list_contains(good_types, sent.type), 'value', 'type')
            ELSE if(regexp_matches(
                coalesce(evidence, ''),
                '(?i)\b(type|(be|expected) (an? )?(valid )?'
                    || '(string|number|integer|boolean|array|list|object|dictionary))\b'
            ), 'type', 'value')
        END AS fault
    FROM named
    LEFT JOIN sent ON sent.id = named.id AND sent.path = named.path
    LEFT JOIN known ON known.tool = named.tool AND known.path = named.path
),
-- In a missing parameter's place stood a name that the fix left out, and that never worked.
instead AS (
    SELECT tool, path, value AS text FROM faults WHERE fault IN ('type', 'value') AND value IS NOT NULL
    UNION ALL
    SELECT faults.tool, faults.path, stray.path
    FROM faults
    JOIN store.internal.recoveries USING (id)
    JOIN sent AS stray ON stray.id = faults.id AND NOT contains(stray.path, '.')
    JOIN known ON known.tool = stray.tool AND known.path = stray.path AND NOT known.worked
    WHERE fault = 'missing' AND fix_id IN (SELECT id FROM calls WHERE worked)
),
commonest AS (
    SELECT tool, path, list({text: text, calls: calls} ORDER BY calls DESC, text)[:3] AS instead
    FROM (SELECT tool, path, text, count(*) AS calls FROM instead GROUP BY ALL)
    GROUP BY ALL
),
counted AS (
    SELECT
        tool, path, count(*) AS errors, list(id ORDER BY id) AS calls,
        count(*) FILTER (fault = 'missing') AS missing,
        count(*) FILTER (fault = 'unknown') AS unknown,
        count(*) FILTER (fault = 'type') AS wrong_type,
        count(*) FILTER (fault = 'value') AS wrong_value
    FROM faults WHERE fault IS NOT NULL GROUP BY ALL
)
SELECT to_json({
    tool: tool, parameter: path, sent: coalesce(sent, 0),
    missing: coalesce(missing, 0), unknown: coalesce(unknown, 0),
    wrong_type: coalesce(wrong_type, 0), wrong_value: coalesce(wrong_value, 0),
    instead: coalesce(instead, []), calls: coalesce(counted.calls, [])
})
FROM known FULL JOIN counted USING (tool, path) LEFT JOIN commonest USING (tool, path)
WHERE errors > 0 OR NOT contains(path, '.')
ORDER BY coalesce(errors, 0) DESC, tool, sent DESC, path;
