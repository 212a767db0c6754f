"""The entry point: run a command, and turn whatever goes wrong into an exit status."""

import errno
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import typer

import logmine
from logmine.cli import commands  # noqa: F401 (it declares them)
from logmine.cli.declaring import program_for
from logmine.failure import ErrorKind, LogmineError

_HELP = ["--help", "-h"]
_GLOBAL = ("--db", "--logs", "--rules", "--format")  # as other programs would have them
_STOPPING = ("SIGINT", "SIGTERM", "SIGHUP")


def main(arguments: Sequence[str]) -> int:
    words = _tolerate(list(arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a letter that its encoding lacks
    status = 0
    try:
        with _stop_signals() as signals, warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = _show_warning
            status = _run(words, signals)
        sys.stdout.flush()
    except OSError as error:
        _discard_stdout()
        if isinstance(error, BrokenPipeError):
            return status  # the reader has all that it wants
        print(f"Error: Cannot write the result: {error.strerror}.", file=sys.stderr)
        return ErrorKind.OUTPUT.value
    return status


def _tolerate(words: list[str]) -> list[str]:
    """Accept what callers guess: options before the command, `help report`, or nothing at all."""
    if words == ["--json"]:
        return ["schema"]
    start = 0
    while start < len(words) and words[start].partition("=")[0] in ("--json", *_GLOBAL):
        start += 2 if words[start] in _GLOBAL else 1
    words = [*words[start:], *words[:start]]
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    if "--json" in words and any(word in _HELP for word in words):
        return ["schema", *(word for word in words[:2] if not word.startswith("-"))]
    return words or ["--help"]


def _run(words: list[str], signals: list[int]) -> int:
    try:
        if words[0] in ("--version", "-V", "version"):
            _print_version(words)
            return 0
        program = program_for(words)
        # Even an unused help option would make typer import pydantic.
        help_names = _HELP if any(word in _HELP for word in words) else []
        with program.make_context("logmine", list(words), help_option_names=help_names) as context:
            program.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except BrokenPipeError:
        raise
    except (Exception, KeyboardInterrupt) as error:
        from logmine.cli.failures import report_failure

        if set(signals) - {signal.SIGINT}:
            return ErrorKind.INTERRUPTED.value  # the signal is about to end the process
        failure = _as_failure(KeyboardInterrupt() if signals else error, words)
        with suppress(BrokenPipeError):  # the status stands even if the reader has left
            report_failure(failure, words)
        return failure.kind.value
    return 0


def _as_failure(error: BaseException, words: list[str]) -> LogmineError:
    import shlex
    import traceback

    from logmine.cli.failures import usage_error

    if isinstance(error, LogmineError):
        return error
    if isinstance(error, typer.TyperException):
        return usage_error(error, words)
    if isinstance(error, KeyboardInterrupt):
        again = shlex.join(["logmine", *words])
        return LogmineError(ErrorKind.INTERRUPTED, "interrupted", "Stopped by Ctrl-C.", again)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        raise error
    with suppress(BrokenPipeError):
        traceback.print_exception(error)
    message = f"This is a bug in logmine: {type(error).__name__}: {error}"
    return LogmineError(ErrorKind.INTERNAL, "bug", message, "logmine --version")


def _print_version(words: list[str]) -> None:
    from logmine.cli.failures import wants_json

    version = logmine.__version__
    print(f'{{"version": "{version}"}}' if wants_json(words) else f"logmine {version}")


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    from logmine.render.text import clean

    with suppress(BrokenPipeError):
        print(clean(f"Warning: {message}"), file=sys.stderr)


def _discard_stdout() -> None:
    """Otherwise Python would try to flush it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _stop_signals() -> Iterator[list[int]]:
    """Ctrl-C, `kill` and a closed terminal raise KeyboardInterrupt, so temporary files are removed.

    Yields the list of the signals that came, since a library may turn the exception into another.
    """
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        # `timeout` sends its signal twice, and the second must not cut the cleaning short.
        if number == signal.SIGINT or len(received) == 1:
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in _STOPPING if is_main and hasattr(signal, name)]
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
