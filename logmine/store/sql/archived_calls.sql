SELECT to_json(archive) FROM internal.archive WHERE tool IS NOT NULL;
