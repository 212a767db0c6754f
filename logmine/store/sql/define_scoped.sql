CREATE OR REPLACE TEMP VIEW scoped AS
SELECT * EXCLUDE (folders)
FROM store.internal.requests
WHERE (getvariable('scope').since IS NULL OR started_at >= getvariable('scope').since)
  AND (getvariable('scope').until IS NULL OR started_at < getvariable('scope').until)
  AND (getvariable('scope').projects IS NULL
       OR list_has_any(folders, getvariable('scope').projects))
  AND (getvariable('scope').excluded_projects IS NULL
       OR NOT list_has_any(folders, getvariable('scope').excluded_projects))
  AND (getvariable('scope').models IS NULL OR model IN getvariable('scope').models)
  AND (getvariable('scope').agents IS NULL OR agent IN getvariable('scope').agents);
