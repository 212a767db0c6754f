"""Ingests that get a signal at the n-th line of the code that writes the store.

Starting Python takes longer than such an ingest. So one process gets ready, and forks for each.
"""

import json
import os
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

import logmine
from logmine.cli.main import main
from tests.running import ROOT, Ran, finish, start

WRITERS = ("draft.py", "loading.py", "/files.py")


def stopped_ingests(signal, log, template, choose_lines):
    """Yield each copy of the store, and how its ingest ended.

    `choose_lines` is given the number of lines in a whole ingest.
    """
    [(_, whole)] = _run(0, log, template, [0])
    yield from _run(signal, log, template, choose_lines(int(whole.err)))


def _run(signal, log, template, lines):
    stores = {line: template.parent.parent / f"line-{line}" / template.name for line in lines}
    for db in stores.values():
        db.parent.mkdir()
        db.write_bytes(template.read_bytes())
    jobs = json.dumps([(line, str(db)) for line, db in stores.items()])
    ran = finish(start(int(signal), log, jobs, prefix=[sys.executable, "-m", __name__], cwd=ROOT))
    assert ran.status == 0, ran.err
    return zip(stores.values(), (Ran(*each) for each in ran.json), strict=True)


def _ingest(signal, stop, log, db):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        if not frame.f_code.co_filename.endswith(WRITERS):
            return None
        count += event == "line"
        if event == "line" and count == stop:
            os.kill(os.getpid(), signal)
        return trace

    sys.settrace(trace)
    status = main(["ingest", log, "--db", db, "--json"])
    print(count, file=sys.stderr, flush=True)
    return status


def _forked(folder, *job):
    streams = [Path(folder, "out"), Path(folder, "err")]
    if not (child := os.fork()):
        try:
            for number, file in enumerate(streams, 1):
                os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
            os._exit(_ingest(*job))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), *map(Path.read_text, streams)


if __name__ == "__main__":
    signal, log, jobs = sys.argv[1:]
    with TemporaryDirectory() as folder:
        logmine.ingest(log, db=Path(folder, "db"))  # for its imports and compiled rules
        ended = [_forked(folder, int(signal), line, log, db) for line, db in json.loads(jobs)]
    print(json.dumps(ended))
