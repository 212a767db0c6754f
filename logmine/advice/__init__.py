"""From failures to what should change. Pure: it is given loaded records, and words nothing."""
