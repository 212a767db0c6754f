"""Give a call its verdict: the outcome, and for an error the program and the cause."""
