SELECT to_json(files) FROM internal.files;
