-- The calls outside some folders, among `archive` or `exported`, whose text matches a pattern.
SELECT id
FROM query_table($source)
WHERE tool IS NOT NULL
  AND regexp_matches(concat_ws(' ', command, executed_command, arguments, target, output), $pattern)
  AND id NOT IN (SELECT id FROM store.internal.placed WHERE list_has_any(folders, $folders))
ORDER BY started_at, id;
