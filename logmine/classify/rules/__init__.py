"""The rule book: its files, its patterns, and the lines of an output that they match."""
