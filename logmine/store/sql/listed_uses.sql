SELECT to_json(as_use(run))
FROM chosen_runs AS run
WHERE is_lead AND outcome IN $outcomes::VARCHAR[]
ORDER BY started_at, id;
