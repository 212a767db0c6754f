"""What the words of a command line tend to mean, in any CLI."""
