SELECT count(*) FROM store.internal.requests WHERE list_has_any(folders, $folders::VARCHAR[]);
