MERGE INTO internal.files
USING (
    SELECT unnest(from_json(
        $files,
        '[{"key": "VARCHAR", "signature": "VARCHAR", "checksum": "BIGINT", "agent": "VARCHAR",
           "passed_over": "VARCHAR"}]'
    ), recursive := true)
) AS seen USING (key)
WHEN MATCHED THEN UPDATE
WHEN NOT MATCHED THEN INSERT;
