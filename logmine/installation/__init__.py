"""What `logmine setup` puts into Claude Code's folder, and takes out again."""
