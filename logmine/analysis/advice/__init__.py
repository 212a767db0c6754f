"""From failures and what followed them to the changes that would prevent them."""
