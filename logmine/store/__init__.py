"""The DuckDB store. No other package opens DuckDB."""
