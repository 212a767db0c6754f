-- Each agent with the number of its sessions, and its versions.
SELECT agent, count(DISTINCT session_id), list(DISTINCT version)
FROM scoped GROUP BY agent ORDER BY agent;
