"""Judge calls of built-in and MCP tools, which take named parameters."""
