SELECT id FROM scoped WHERE id IN (SELECT unnest($ids::VARCHAR[]));
