SELECT hash(agent, session_id, subagent_id) AS thread, to_json(archive)
FROM old.internal.archive
ORDER BY thread;
