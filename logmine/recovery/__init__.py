"""The cause of each failure, and what the agent did next. Pure; it runs at ingest, by thread."""
