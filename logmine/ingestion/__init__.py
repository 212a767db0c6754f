"""From files to stored verdicts: find what changed, read and judge it, load it."""
