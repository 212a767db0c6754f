SELECT max(started_at) FROM internal.archive;
