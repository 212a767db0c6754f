UPDATE exported SET output = '';

UPDATE exported SET output = shown.output
FROM (
    SELECT unnest(from_json($outputs, '[{"id": "VARCHAR", "output": "VARCHAR"}]'), recursive := true)
) AS shown
WHERE exported.id = shown.id;
