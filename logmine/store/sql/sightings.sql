-- How often and when each name worked, in any tool's calls: a command such as `npm run lint`, a
-- program typed with nothing before it, or a file's path in its project.
WITH names AS (
    SELECT name, string_split(name, ' ') AS words FROM unnest($names::VARCHAR[]) AS each(name)
),
calls AS NOT MATERIALIZED (
    FROM scoped WHERE is_between(started_at, $since::BIGINT, $until::BIGINT)
),
seen AS (
    SELECT name, id, started_at
    FROM store.internal.invocations AS run
    JOIN names ON run.program = words[1]
    JOIN calls USING (id)
    WHERE outcome = 'ok' AND CASE
        WHEN len(words) > 1 THEN list_has_all(argv[2:], words[2:])
        ELSE (starts_with(command, name || ' ') OR contains(command, '&& ' || name || ' '))
            AND NOT regexp_matches(command, 'PATH|source |activate| use ')
    END
    UNION ALL
    SELECT name, id, started_at
    FROM calls JOIN names ON parse_filename(target) = parse_filename(name)
    WHERE status = 'succeeded' AND replace(target, '\', '/') IN (name, replace(project, '\', '/') || '/' || name)
)
SELECT to_json({
    name: name, calls: count(DISTINCT id), first: iso(min(started_at)), last: iso(max(started_at))
})
FROM seen GROUP BY name;
