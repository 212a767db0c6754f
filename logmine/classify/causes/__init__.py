"""What went wrong: the category, kind, token and evidence of a failure."""
