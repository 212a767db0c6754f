"""The marks by which a Parquet file is known as an export."""

EXPORT_FORMAT = 3
FORMAT_KEY = "logmine_export_format"
