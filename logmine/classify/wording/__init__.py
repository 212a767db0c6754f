"""Read output that no exact rule knows, by word weights learned from labelled examples.

    message    the few lines that carry what a program said, and the shape of the rest
    arguments  the part that each word plays on the command line
    terms      a message as the terms that have weights
    weights    how likely each label is, given those terms
    reading    the likeliest category, and the line that shows it
    rejection  the kind and token of an interface error

`training/` makes `weights.json`. Run `make weights` after a change to the first three.
"""
