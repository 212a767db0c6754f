MERGE INTO internal.files
USING (
    SELECT unnest($files::JSON::STRUCT(FIELDS(store.loading.KnownFile))[], recursive := true)
) AS seen USING (key)
WHEN MATCHED THEN UPDATE
WHEN NOT MATCHED THEN INSERT;
