"""Give each call its verdict. Start at `verdicts.classify`.

A shell call passes through these modules:

    plan         the line's commands (actors), each with its program, subcommand and roles
    transcript   the lines of output that rules match (hits)
    blame        the commands that fit each hit best (charges)
    masking      whether a hit proves a failure that the exit status hides
    predicates   whether `grep` and its like can have said no
    inquest      which commands failed, ran or were skipped (the finding)
    causes       the category, kind and token of each failure
    wording      a cause for a complaint that no rule knows, from the arguments that it repeats
    invocations  a judgement for every command
"""
