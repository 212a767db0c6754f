"""One function for each result, which turns it into a document."""
