"""Time whole logmine commands on synthetic logs, and print the tables of docs/performance.md.

python benchmarks/run.py                  both parts; about 4 GB of temporary files
python benchmarks/run.py ratios [FOLDER]  against a plain script, on your own logs if given
python benchmarks/run.py growth           on stores of 100,000 and 1,000,000 calls
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from synthetic import CALLS_A_SESSION, DAYS, START, write_sessions

ROUNDS = 3
RATIO_ROUNDS = 15  # single rounds scatter widely on a shared machine
REALISTIC_PADDING = 12_000  # real logs hold about 13 kB for each call


def main(part: str | None = None, logs: str | None = None) -> None:
    if part not in (None, "ratios", "growth"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="logmine-benchmark-") as folder:
        scratch = Path(folder)
        os.environ["LOGMINE_RULES"] = str(scratch / "no-rules.toml")
        os.environ["LOGMINE_STRICT"] = "1"  # an exception that logmine would contain fails the run
        (scratch / "no-rules.toml").touch()
        if part != "growth":
            if not logs:
                write_sessions(scratch / "logs", range(300), REALISTIC_PADDING)
            print_ratios(Path(logs or scratch / "logs"), scratch / "ratios.duckdb")
        if part != "ratios":
            print_growth(scratch)


def print_ratios(logs: Path, db: Path) -> None:
    rounds = []
    for _ in range(RATIO_ROUNDS):
        db.unlink(missing_ok=True)
        rounds.append(
            {
                "plain script": seconds(lambda: plain_script(logs)),
                "first ingest": logmine("ingest", logs, "--db", db),
                "ingest, nothing new": logmine("ingest", logs, "--db", db),
                "`report --tool git`": logmine("report", "git", "--db", db),
                "`suggest`": logmine("suggest", "--db", db),
            }
        )
    size = sum(path.stat().st_size for path in logs.rglob("*.jsonl"))
    print(f"| {size / 1e6:,.0f} MB of logs | seconds | ratio | range |\n| --- | --- | --- | --- |")
    for name in rounds[0]:
        ratios = [each[name] / each["plain script"] for each in rounds]
        print(
            f"| {name} | {statistics.median(each[name] for each in rounds):.2f} "
            f"| {statistics.median(ratios):.2f} | {min(ratios):.2f} to {max(ratios):.2f} |"
        )
    print()


def print_growth(scratch: Path) -> None:
    small, large = (measure_store(scratch / str(calls), calls) for calls in (100_000, 1_000_000))
    print("| | 100,000 calls | 1,000,000 calls | growth |\n| --- | --- | --- | --- |")
    for name in small:
        print(
            f"| {name} | {small[name]:.1f} | {large[name]:.1f} | {large[name] / small[name]:.1f} |"
        )


def measure_store(folder: Path, calls: int) -> dict[str, float]:
    sessions = calls // CALLS_A_SESSION
    write_sessions(folder / "logs", range(sessions), padding=0)
    db = ("--db", folder / "store.duckdb")
    middle = (START + timedelta(days=DAYS / 2)).isoformat()

    def median(*words: object) -> float:
        return statistics.median(logmine(*words, *db) for _ in range(ROUNDS))

    def append(number: int) -> float:
        write_sessions(folder / "logs", range(number, number + 1), padding=0)
        return logmine("ingest", folder / "logs", *db)

    return {
        "first ingest, s": logmine("ingest", folder / "logs", *db),
        "store, MB": db[1].stat().st_size / 1e6,
        "ingest, nothing new, s": median("ingest", folder / "logs"),
        "ingest of one more session, s": statistics.median(
            append(sessions + each) for each in range(ROUNDS)
        ),
        "`report`, s": median("report"),
        "`suggest`, s": median("suggest"),
        "`report`, a tool with 3,000 calls, s": median("report", "tix"),
        "`report`, a tool in a ninth of the calls, s": median("report", "git"),
        "`compare`, a tool with 3,000 calls, s": median("compare", "tix", "--at", middle),
        "`compare`, a tool in a ninth of the calls, s": median("compare", "git", "--at", middle),
    }


def plain_script(logs: Path) -> int:
    """What a user would write to count calls: one process, and `json.loads` on every line."""
    ids = set()
    for path in logs.rglob("*.jsonl"):
        with path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, LookupError, TypeError):
                    content = json.loads(line)["message"]["content"]
                    ids.update(block["id"] for block in content if block["type"] == "tool_use")
    return len(ids)


def logmine(*words: object) -> float:
    command = [sys.executable, "-m", "logmine", *map(str, words), "--json"]
    return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


if __name__ == "__main__":
    main(*sys.argv[1:3])
