SELECT to_json(stamp) FROM internal.store AS stamp;
