-- The name of each home folder that a call ran in, and whether a command has that name too.
WITH folders AS (
    SELECT project AS folder FROM internal.archive UNION SELECT cwd FROM internal.archive
), names AS (
    SELECT regexp_extract(folder, '^(?:[^/\\]*[/\\]+){1,4}?(?:home\d*|Users|USERS)[/\\]+([^/\\]+)', 1) AS name
    FROM folders
    UNION SELECT regexp_extract(folder, '^[A-Za-z]:[/\\]+users[/\\]+([^/\\]+)', 1) FROM folders
    UNION SELECT parse_filename($home) FROM folders WHERE starts_with(folder || '/', $home || '/')
)
SELECT name, EXISTS (FROM internal.invocations WHERE program = name)
FROM names
WHERE name NOT IN ('', 'root');
