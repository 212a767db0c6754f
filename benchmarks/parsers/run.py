"""Hold `logmine verify` to what two builds of a small CLI really do.

    python -m benchmarks.parsers.run COMMAND...

COMMAND starts one of the programs in this folder, which takes `old` or `new` as its first word.
The old build's answers become a log. Each build is then verified against that log, and run on the
same lines to learn the truth. The new build is also held to the old one's file of forms. The exit
status is 1 if a form gets a wrong status, or if that gate misses a form that is gone.
"""

from __future__ import annotations

import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import logmine
from tests.builder import Log

# Each line, by the one form in it that is in question.
LINES = {
    "--config": "--config a.toml list",
    "list -n": "list -n5",
    "list --limit": "list --limit=5",
    "list --all": "list --all",
    "list --stale": "list --stale",
    "list --sort": "list --sort age",
    "list --state": "list --state open",
    "list --status": "list --status open",
    "list --team": "list --team web",
    "view": "view T-1",
    "view --comments": "view T-1 --comments",
    "show": "show T-1",
    "get": "get T-1",
    "sync": "sync",
    "dep add": "dep add T-1",
    "dep remove": "dep remove T-1",
    "dep rm": "dep rm T-1",
}

Run = subprocess.CompletedProcess[str]


def write_build(path: Path, command: list[str]) -> Path:
    path.write_text(f'#!/bin/sh\nexec {shlex.join([*command, path.name])} "$@"\n')
    path.chmod(0o755)
    return path


def answers(build: Path) -> dict[str, Run]:
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return {form: subprocess.run([build, *line.split()], **merged) for form, line in LINES.items()}


def true_status(before: Run, after: Run) -> str:
    """cobra answers an unknown nested subcommand with help and status 0, which a log calls ok."""
    works = after.stdout == "Done.\n"
    if before.returncode:
        return "fixed" if works else "still_rejected"
    return "unlisted" if works or before.stdout != "Done.\n" else "broken"


def name_of(form: dict[str, str]) -> str:
    return f"{form['subcommand']} {form['token']}".strip()


def main(command: list[str], folder: Path) -> bool:
    old, new = (write_build(folder / name, command) for name in ("old", "new"))
    before, log = answers(old), Log()
    for form, run in before.items():
        log.bash(f"tix {LINES[form]}", run.stdout, run.returncode)
    logs = log.write(folder / "log.jsonl")
    is_right = True
    for build, after in ((old, before), (new, answers(new))):
        forms = logmine.verify("tix", build=build, logs=logs).forms.to_dicts()
        said = {name_of(form): form["status"] for form in forms}
        truth = {form: true_status(before[form], after[form]) for form in LINES}
        others = [form for form in truth | said if said.get(form, "unlisted") != truth.get(form)]
        print(f"{build.name}: {len(truth.keys() - others)} of {len(truth)} forms right")
        for form in others:
            print(f"  {form}: {said.get(form, 'unlisted')}, and in truth {truth.get(form)}")
            is_right &= said.get(form) == "undecided"
    logmine.verify("tix", build=old, logs=logs, save=folder / "forms.toml")
    held = logmine.verify(forms=folder / "forms.toml", build=new).forms.to_dicts()
    failing = {name_of(form) for form in held if form["fails_gate"]}
    gone = {form for form, status in truth.items() if status == "broken"}
    print(f"file: the gate fails for {len(failing & gone)} of {len(gone)} forms that are gone")
    for form in failing ^ gone:
        print(f"  {form}: {'fails the gate, and works' if form in failing else 'was missed'}")
    return is_right and failing >= gone


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(not main(sys.argv[1:], Path(scratch)))
