"""Time whole logmine commands, and print the tables of docs/measurements.md.

The parts are:
  ingest   a first ingest against a plain script, an export against its logs, and later commands
  user     advice from the store of these logs, against the time that logmine needs to start
  large    copies of their shell calls, 350,000 in all: a changed rule, and the costliest answers
  thread   one thread of 100,000 failing calls
  growth   synthetic stores of 100,000 and 1,000,000 calls
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import count, groupby, islice
from operator import itemgetter
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from synthetic import CALLS_A_SESSION, DAYS, START, failing_commands, write_commands, write_sessions

REALISTIC_PADDING = 12_000  # real logs hold about 13 kB for each call
LARGE = 350_000
SHORT_THREAD, LONG_THREAD = 4_000, 100_000
LOGMINE = (sys.executable, "-m", "logmine")
SHELL_CALLS = f"""
SELECT session_id, subagent_id, project, started_at, command, output, exit_code FROM calls
WHERE command IS NOT NULL AND outcome IN ('ok', 'error')
ORDER BY session_id, started_at LIMIT {LARGE}
"""
RULE = """
[[rule]]
id = "tix.rule-{}"
programs = ["tix"]
category = "logic"
kind = "refused"
pattern = '^error: unrecognized'
"""


class Cost(NamedTuple):
    seconds: float
    cpu: float  # seconds, with those of its workers
    megabytes: float = 0  # the peak of its largest process


Costs = dict[str, list[Cost]]


def main() -> None:
    parts = {it.__name__: it for it in (ingest, user, large, thread, growth)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--logs", type=Path, help="a folder of real logs; default: synthetic ones")
    parser.add_argument("--rounds", type=int, default=7, help="of each measure (default: 7)")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()!r}")
    if options.logs and not options.logs.is_dir():
        parser.error(f"there is no folder {options.logs}")
    with tempfile.TemporaryDirectory(prefix="logmine-benchmark-") as home:
        # An exception that logmine would contain fails the run. No setting of the user's counts.
        os.environ.update(LOGMINE_STRICT="1", HOME=home, XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        os.environ.pop("LOGMINE_RULES", None)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed logmine is compiled
        logs = options.logs or Path(home, "logs")
        if not options.logs:
            write_sessions(logs, range(300), REALISTIC_PADDING)
        print("| wait | seconds | against | ratio (range) | in CPU time | target |")
        print("| --- " * 6 + "|")
        for name in options.parts or parts:
            with tempfile.TemporaryDirectory(dir=home) as scratch:
                parts[name](logs, Path(scratch), options.rounds)


def ingest(logs: Path, scratch: Path, rounds: int) -> None:
    db, export = scratch / "store.duckdb", scratch / "export.parquet"
    logmine("export", "--logs", logs, "--output", export)
    jobs = {
        "the plain script": partial(plain_script, logs),
        "ingest of their export": partial(first_ingest, export, db),
        "first ingest": partial(first_ingest, logs, db),
        "ingest, nothing new": partial(logmine, "ingest", logs, "--db", db),
        "`report git`": partial(logmine, "report", "git", "--db", db),
    }
    costs = in_rounds(jobs, rounds)
    print_row(costs, "first ingest", "the plain script", 1.05)
    print_row(costs, "ingest, nothing new", "the plain script", 0.25)
    print_row(costs, "`report git`", "the plain script", 0.4)
    print_row(costs, "ingest of their export", "first ingest", 1.0)


def user(logs: Path, scratch: Path, rounds: int) -> None:
    db = scratch / "store.duckdb"
    first_ingest(logs, db)
    busiest = (
        "SELECT project FROM calls WHERE project IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC"
    )
    (file := scratch / "AGENTS.md").touch()  # `apply` makes none if it has no line
    place = ("--project", rows(busiest, db)[0]["project"], "--file", file)
    jobs = {
        "`--help` and DuckDB's import": start_up,
        "`suggest`": partial(logmine, "suggest", "--db", db),
        "`apply`": partial(logmine, "apply", *place, "--yes", "--db", db),
        "`status`": partial(logmine, "status", *place, "--db", db),
    }
    costs = in_rounds(jobs, rounds)
    for name in islice(jobs, 1, None):
        print_row(costs, name, "`--help` and DuckDB's import", 2)


def large(logs: Path, scratch: Path, rounds: int) -> None:
    db, rules, edits = scratch / "store.duckdb", scratch / "rules.toml", count()
    first_ingest(logs, db)
    calls = [call for call in rows(SHELL_CALLS, db) if "tix" not in call["command"]]
    sessions = [list(its) for _, its in groupby(calls, key=itemgetter("session_id"))]
    for copy in range(-(-LARGE // len(calls))):
        for number, session in enumerate(sessions):
            write_commands(scratch / f"logs/{copy}/{number}.jsonl", f"{copy}x{number}", session)
    write_commands(scratch / "logs/rare.jsonl", "rare", failing_commands(20))
    times = sorted(filter(None, (call["started_at"] for call in calls)))

    def ask(*words: object) -> Cost:
        return logmine(*words, "--db", db, "--rules", rules)

    def report_after_an_edit() -> Cost:
        rules.write_text(RULE.format(next(edits)), encoding="utf-8")
        return ask("report", "tix")

    once = first_ingest(scratch / "logs", db)
    jobs = {
        "a report after a new rule": report_after_an_edit,
        "a rare tool's report": partial(ask, "report", "tix"),
        "`suggest`": partial(ask, "suggest"),
        "`report git`": partial(ask, "report", "git"),
        "`compare git`": partial(ask, "compare", "git", "--at", times[len(times) // 2]),
    }
    costs = in_rounds(jobs, rounds) | {"first ingest": [once] * rounds}
    print_row(costs, "a report after a new rule", "first ingest", 0.1, f", {LARGE:,} calls")
    for name, target in (("`suggest`", 3), ("`report git`", 2.5), ("`compare git`", 2.5)):
        print_row(costs, name, "a rare tool's report", target, f", {LARGE:,} calls")


def thread(logs: Path, scratch: Path, rounds: int) -> None:
    db, jobs = scratch / "store.duckdb", {}
    for size in (SHORT_THREAD, LONG_THREAD):
        write_commands(scratch / f"{size}.jsonl", "stuck", failing_commands(size))
        jobs[f"a thread of {size:,} failures"] = partial(
            first_ingest, scratch / f"{size}.jsonl", db
        )
    short, long = jobs
    print_row(in_rounds(jobs, min(rounds, 3)), long, short, LONG_THREAD // SHORT_THREAD)
    cost = logmine("suggest", "--db", db)
    print(f"| `suggest` on it | {cost.seconds:.2f} | | {cost.megabytes:,.0f} MB | | 500 MB |")


def growth(logs: Path, scratch: Path, rounds: int) -> None:
    small, big = (growing_store(scratch / str(it), it, rounds) for it in (100_000, 1_000_000))
    for name in small:
        costs = {name: big[name], "100,000 calls": small[name]}
        print_row(costs, name, "100,000 calls", None, ", 1,000,000 calls")


def growing_store(folder: Path, calls: int, rounds: int) -> Costs:
    logs, db = folder / "logs", folder / "store.duckdb"
    numbers = count(calls // CALLS_A_SESSION)
    write_sessions(logs, range(calls // CALLS_A_SESSION), padding=0)
    middle = (START + timedelta(days=DAYS / 2)).isoformat()

    def append() -> Cost:
        write_sessions(logs, [next(numbers)], padding=0)
        return logmine("ingest", logs, "--db", db)

    jobs = {
        "ingest, nothing new": partial(logmine, "ingest", logs, "--db", db),
        "ingest of one more session": append,
    }
    for words in ("report", "suggest", "report tix", "report git", "compare tix", "compare git"):
        at = ("--at", middle) if words.startswith("compare") else ()
        jobs[f"`{words}`"] = partial(logmine, *words.split(), *at, "--db", db)
    return {"first ingest": [first_ingest(logs, db)]} | in_rounds(jobs, min(rounds, 3))


def in_rounds(jobs: dict[str, Callable[[], Cost]], rounds: int) -> Costs:
    """A round runs every job once, so that a slow minute of the machine slows them all."""
    measured = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    return {name: [each[name] for each in measured] for name in jobs}


def print_row(costs: Costs, name: str, base: str, target: float | None, note: str = "") -> None:
    pairs = list(zip(costs[name], costs[base], strict=True))
    ratios = [cost.seconds / other.seconds for cost, other in pairs]
    cells = (
        name + note,
        f"{median(cost.seconds for cost, _ in pairs):.2f}",
        f"{base}, {median(other.seconds for _, other in pairs):.2f}",
        f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
        f"{median(cost.cpu / other.cpu for cost, other in pairs):.2f}",
        f"{target}{'' if median(ratios) <= target else ', missed'}" if target else "",
    )
    print("|", " | ".join(cells), "|", flush=True)


def plain_script(logs: Path) -> Cost:
    """What a user would write to count calls: one process, and `json.loads` on every line."""
    start, cpu, ids = time.perf_counter(), time.process_time(), set()
    for path in logs.rglob("*.jsonl"):
        with path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, LookupError, TypeError, AttributeError):
                    record = json.loads(line)
                    if record.get("type") == "progress":
                        record = record["data"]["message"]
                    blocks = (it for it in record["message"]["content"] if isinstance(it, dict))
                    ids.update(block["id"] for block in blocks if block["type"] == "tool_use")
    return Cost(time.perf_counter() - start, time.process_time() - cpu)


def start_up() -> Cost:
    """Python itself starts once."""
    shown, imported = cost_of(*LOGMINE, "--help"), cost_of(sys.executable, "-c", "import duckdb")
    bare = cost_of(sys.executable, "-c", "")
    return Cost(*(a + b - c for a, b, c in zip(shown, imported, bare, strict=True)))


def first_ingest(path: Path, db: Path) -> Cost:
    db.unlink(missing_ok=True)
    return logmine("ingest", path, "--db", db)


def rows(query: str, db: Path) -> Any:
    return json.loads(subprocess.check_output([*LOGMINE, "sql", query, "--db", db, "--json"]))[
        "rows"
    ]


def logmine(*words: object) -> Cost:
    return cost_of(*LOGMINE, *words, "--json")


def cost_of(*words: object) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, words))}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


if __name__ == "__main__":
    main()
