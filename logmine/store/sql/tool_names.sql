SELECT DISTINCT program, true FROM internal.invocations WHERE program IS NOT NULL
UNION ALL
SELECT DISTINCT coalesce(server || '__' || server_tool, tool), false
FROM internal.archive LEFT JOIN spellings USING (tool)
WHERE tool IS NOT NULL;
