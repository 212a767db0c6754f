"""The command line. It holds arguments and output only: the work is done in `api`."""
