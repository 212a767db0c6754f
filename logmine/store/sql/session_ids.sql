SELECT DISTINCT session_id FROM internal.archive;
