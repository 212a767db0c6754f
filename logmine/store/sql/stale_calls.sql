SELECT hash(agent, session_id, subagent_id) AS thread, to_json(archive)
FROM internal.archive SEMI JOIN stale USING (id)
ORDER BY thread;
