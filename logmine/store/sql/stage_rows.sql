-- The lines of store/rows.py. By its digest, a known copy is dropped without reading its text.
-- If another DuckDB hashes differently, such copies merely take the slower way through a merge.
CREATE OR REPLACE TEMP TABLE staged AS
SELECT call.id, (hash(call) >> 1)::BIGINT AS digest, *
FROM read_json($files, format = 'newline_delimited', hive_partitioning = false, columns = $columns);
