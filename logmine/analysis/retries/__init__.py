"""What an agent did after a failure. It is worked out at ingest, one thread at a time."""
