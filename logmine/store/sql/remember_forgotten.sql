INSERT INTO internal.forgotten SELECT unnest(from_json($ids, '["VARCHAR"]'));
