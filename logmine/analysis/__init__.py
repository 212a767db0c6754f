"""Pure functions from the uses of a tool to findings."""
