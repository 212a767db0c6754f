"""Give each call its verdict. Start at `verdicts.classify`. Each part uses only those above it.

rules    the rule book, and the lines of an output that its rules match (hits)
line     the commands of a shell line, and which part of the output is whose
wording  a guess at the meaning of a message that no exact rule knows
causes   what went wrong: the category, kind, token and evidence
blame    which command it was, and failures that the exit status hides
"""
