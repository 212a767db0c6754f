"""Give each call its verdict. Start at `verdicts.classify`.

A shell call passes through these modules:

    plan            the line's commands (actors), each with its program, subcommand and roles
    transcript      the lines of output that rules match (hits)
    blame           the commands that fit each hit best (charges)
    masking         whether a hit proves a failure that the exit status hides
    inquest         which commands failed, ran or were skipped (the finding)
    causes          the category, kind and token of each failure
    second_opinion  a better cause by the learned `wording`, where no exact rule gave it
    overhearing     a masked failure that only the `wording` shows
    invocations     a judgement for every command
"""
