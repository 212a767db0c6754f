-- How often and when each name worked, in any tool's calls: a command such as `npm run lint`, a
-- program typed with nothing before it, or a file's path in its project.
WITH names AS (
    SELECT name, string_split(name, ' ') AS words FROM unnest($names::VARCHAR[]) AS each(name)
),
calls AS NOT MATERIALIZED (
    FROM scoped WHERE is_between(started_at, $since::BIGINT, $until::BIGINT)
),
runs AS NOT MATERIALIZED (FROM store.internal.invocations WHERE outcome = 'ok'),
-- A command's name starts with its program and subcommand, so few runs need their words compared.
commands AS MATERIALIZED (
    SELECT name, id
    FROM runs JOIN (
        SELECT name, words, words[1] AS program, array_to_string(words[2:last], ' ') AS subcommand
        FROM names, range(1, len(words) + 1) AS ends(last) WHERE len(words) > 1
    ) USING (program, subcommand)
    WHERE list_has_all(argv[2:], words[2:])
),
seen AS (
    SELECT name, id, started_at FROM commands JOIN calls USING (id)
    UNION ALL
    SELECT name, id, started_at
    FROM (SELECT DISTINCT name, id FROM runs JOIN names ON program = name) JOIN calls USING (id)
    WHERE (starts_with(command, name || ' ') OR contains(command, '&& ' || name || ' '))
      AND NOT regexp_matches(command, 'PATH|source |activate| use ')
    UNION ALL
    SELECT name, id, started_at
    FROM calls JOIN names ON parse_filename(target) = parse_filename(name)
    WHERE status = 'succeeded' AND replace(target, '\', '/') IN (name, replace(project, '\', '/') || '/' || name)
)
SELECT to_json({
    name: name, calls: count(DISTINCT id), first: iso(min(started_at)), last: iso(max(started_at))
})
FROM seen GROUP BY name;
