"""The `logmine` program."""

import atexit
import gc
import os
import sys


def run() -> int:
    # Nearly all that a command builds lives until it ends, so searching it for cycles is waste.
    gc.set_threshold(1_000_000)
    status: int | None = None

    @atexit.register  # first, so that it runs after every other clean-up
    def skip_teardown() -> None:
        """Freeing each object in turn would take a tenth of a short command's time."""
        if status is not None:
            os._exit(status)

    try:
        from logmine.cli.main import main

        status = main(sys.argv[1:])  # it has flushed its output
    except KeyboardInterrupt:  # before the command began, or after it ended
        status = 130
    return status


if __name__ == "__main__":
    sys.exit(run())
