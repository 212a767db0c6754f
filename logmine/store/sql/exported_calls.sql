SELECT to_json(exported) FROM exported;
