"""From the stored calls of a tool to its report, advice and comparisons."""
