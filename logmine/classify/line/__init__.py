"""The commands of a shell line, and the part of the output that each one printed."""
