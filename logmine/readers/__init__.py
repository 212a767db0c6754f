"""One module for each agent's log format. Nothing outside this package knows a format."""
