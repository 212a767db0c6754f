COPY (
    SELECT * REPLACE (
        make_timestamptz(started_at * 1000) AS started_at,
        make_timestamptz(finished_at * 1000) AS finished_at
    )
    FROM exported
) TO $file (
    FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 2048, USE_TMP_FILE false,
    KV_METADATA {logmine_export_format: '3'}
);
