"""Ask a new build about the forms that agents typed. Start at `run.py`.

With `--build`:

    process     starts a program within limits
    build       sends each probe once, and stops at the first reply that it does not expect
    replies     tells help from a usage error, and both from anything else
    help_text   reads the subcommands and flags that a help text lists
    argv        finds the forms in a logged command, and asks `commands` and `flags` about them

`parser` asks an entry point about whole commands, and `spec` applies an MCP server's `schemas`.
All three give `checks`, which `forecast` turns into statuses and counts.
"""
