"""The calls before a change, set against those after it."""
