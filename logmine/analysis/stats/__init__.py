"""Rates, their intervals and their differences. Pure arithmetic on counts."""
