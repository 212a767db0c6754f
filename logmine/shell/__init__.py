"""Read a command line: which commands it holds, and what runs after what."""
