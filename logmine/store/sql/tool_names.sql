SELECT DISTINCT program, true FROM internal.invocations WHERE program IS NOT NULL
UNION ALL
SELECT DISTINCT tool, false FROM internal.archive WHERE tool IS NOT NULL;
