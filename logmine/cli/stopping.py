"""Let Ctrl-C, `kill` and a closed terminal end a command in the same tidy way."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP")


@contextmanager
def stop_signals() -> Iterator[list[int]]:
    """Each raises KeyboardInterrupt, so that temporary files are removed on the way out.

    Yields the list of the signals that came, since a library may turn the exception into another.
    """
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        # `timeout` sends its signal twice, and the second must not cut the cleaning short.
        if number == signal.SIGINT or len(received) == 1:
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in _NAMES if is_main and hasattr(signal, name)]
    earlier = {
        number: signal.signal(number, stop)
        for number in numbers
        if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)  # as for nohup
    }
    try:
        yield received
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        for number in received:
            if number != signal.SIGINT:
                signal.raise_signal(number)  # whoever sent it expects the process to die of it
