"""The `logmine` program."""

import gc
import sys


def run() -> int:
    # Nearly all that a command builds lives until it ends, so searching it for cycles is waste.
    gc.set_threshold(1_000_000)
    try:
        from logmine.cli.main import main

        status = main(sys.argv[1:])
    except KeyboardInterrupt:  # before the command began, or after it ended
        return 130
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(run())
