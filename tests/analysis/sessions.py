"""Whole sessions, judged by the real rules, and the work order that they lead to."""

from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import logmine
from tests.builder import START, Log


def sessions(count, *steps, name="s", day=0, **envelope):
    """A step is a command that works, `(command, output)`, or `(command, output, exit)`.

    Another tool's call is `(tool, arguments)`, or `(tool, arguments, error)`.
    """
    logs = []
    for number in range(count):
        log = Log(f"{name}{number}", start=START + timedelta(days=day, hours=number), **envelope)
        for step in steps:
            first, *rest = (step,) if isinstance(step, str) else step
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


def suggested(logs, tool=None, **options):
    with TemporaryDirectory() as folder:
        return logmine.suggest(tool, logs=written(folder, logs), **options)


def order(logs, tool=None, **options):
    found = suggested(logs, tool, **options).to_dict()["suggestions"]
    return [SimpleNamespace(**each) for each in found]


def only(logs, tool=None):
    [suggestion] = order(logs, tool)
    return suggestion
