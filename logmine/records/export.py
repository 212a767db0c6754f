"""The marks by which a Parquet file is known as an export."""

EXPORT_FORMAT = 2
FORMAT_KEY = "logmine_export_format"
