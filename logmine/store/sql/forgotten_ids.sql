SELECT to_json(list(DISTINCT id))
FROM (SELECT id FROM doomed UNION ALL SELECT task_id FROM doomed WHERE task_id IS NOT NULL);
