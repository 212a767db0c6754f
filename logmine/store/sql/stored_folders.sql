SELECT project FROM internal.archive WHERE project IS NOT NULL
UNION
SELECT cwd FROM internal.archive WHERE cwd IS NOT NULL;
