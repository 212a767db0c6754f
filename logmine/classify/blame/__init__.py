"""Which commands of a line failed, ran or were skipped. Start at `resolve.py`."""
