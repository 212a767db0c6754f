SELECT to_json(rules) FROM internal.rules ORDER BY position;
