"""Warnings about the data behind a comparison. Those about confounders are with the confounders."""

from __future__ import annotations

from collections.abc import Iterator
from shlex import quote

from logmine.analysis.compare.changes import Side
from logmine.records.tally import Totals

_FEW_SESSIONS = 5
_ERRORS_OF_A_LOOP = 10


def about_side(side: Side, name: str) -> list[str]:
    report = side.report
    if report.sessions < _FEW_SESSIONS:
        return [
            f"Only {_count(report.sessions, 'session')} {name} the split: too few to show how "
            "sessions differ, so the interval is wide."
        ]
    most = max(alike.errors for alike in side.sample)
    if most >= _ERRORS_OF_A_LOOP and most > report.errors / 2:
        return [f"One session has {most:,} of the {report.errors:,} errors {name} the split."]
    return []


def about_undated(totals: Totals) -> Iterator[str]:
    if totals.undated:
        yield f"Left out of both sides: {_count(totals.undated, 'call')} with no time."
    if totals.stand_ins:
        yield (
            f"The logs give no time for {_count(totals.stand_ins, 'call')}, so the time of the "
            "file or run chose the side. To compare two folders of runs, use --before and --after."
        )


def about_spanning(share: float) -> list[str]:
    """An agent learns from its errors, so a session that spans the split favours the later side."""
    if share < 0.5:
        return []
    return [
        f"{share:.0%} of the later calls are in sessions that span the split. "
        "Their agents may have learnt the tool, whatever changed in it."
    ]


def about_overlap(sessions: int) -> list[str]:
    text = f"Both sets of logs hold {_count(sessions, 'session')}, which counts on each side."
    return [text] if sessions else []


def of_tool(tool: str | None) -> str:
    return f" of {tool}" if tool else ""


def tool_option(tool: str | None) -> str:
    return f" --tool {quote(tool)}" if tool else ""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
