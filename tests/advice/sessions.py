"""Whole sessions, read and judged by the real reader and rules, and the advice on them."""

from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import logmine
from logmine.classify.verdicts import classify_all
from logmine.readers.detect import read_log
from logmine.readers.reading import Reading
from logmine.recovery.search import threads_of
from tests.advice.pure import advice_on, book
from tests.builder import START, Log


def sessions(count, *steps, name="s", day=0, **envelope):
    """A step is a command that works, `(command, output)`, or `(command, output, exit)`.

    Another tool's call is `(tool, arguments)`, or `(tool, arguments, error)`. In a command or an
    output, `{n}` is the session's number.
    """
    logs = []
    for number in range(count):
        log = Log(f"{name}{number}", start=START + timedelta(days=day, hours=number), **envelope)
        for step in steps:
            parts = (step,) if isinstance(step, str) else step
            first, *rest = (p.replace("{n}", str(number)) if type(p) is str else p for p in parts)
            if rest and isinstance(rest[0], dict):
                call_id = log.next_id()
                log.request(call_id, first, rest[0])
                log.result(call_id, "".join(rest[1:]), error=len(rest) > 1)
            else:
                log.bash(first, *rest)
        logs.append(log)
    return logs


def written(folder, logs):
    for number, log in enumerate(logs):
        log.write(Path(folder) / f"{number}.jsonl")
    return folder


def threads(logs):
    reading = Reading()
    with TemporaryDirectory() as folder:
        for path in Path(written(folder, logs)).iterdir():
            read_log(path, reading)
    calls = list(reading.calls.values())
    return threads_of(zip(calls, classify_all(calls, book()), strict=True))


def advice(logs, tool=None, **options):
    """It knows nothing of steps and files that worked. For those, `suggested` uses a store."""
    return advice_on(threads(logs), tool, **options)


def order(logs, tool=None):
    return list(advice(logs, tool).suggestions)


def only(logs, tool=None):
    [suggestion] = order(logs, tool)
    return suggestion


def suggested(logs, tool=None, **options):
    with TemporaryDirectory() as folder:
        return logmine.suggest(tool, logs=written(folder, logs), **options)
