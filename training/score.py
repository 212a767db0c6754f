"""Score the whole classifier on labelled calls: `python -m training.score [FILE]`."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from logmine.classify.rules.book import RuleBook
from logmine.records.verdict import Category, Outcome, Verdict
from tests.classify.calls import BOOK, run
from training.examples import FOLDER, Example, recorded


def score(examples: Iterable[Example], book: RuleBook) -> dict[str, list[bool]]:
    """For each measure, whether each call that it concerns came out right."""
    marks = defaultdict(list)
    for example in examples:
        verdict = run(example.command, example.output, example.exit, book=book)
        for measure, is_right in _marks(example, verdict):
            marks[measure].append(is_right)
    return marks


def _marks(example: Example, verdict: Verdict) -> Iterator[tuple[str, bool]]:
    if verdict.category is Category.INTERFACE:
        yield "interface verdicts that are right", example.category == Category.INTERFACE
    if example.category is None:
        yield "healthy calls left alone", verdict.outcome is Outcome.OK
        return
    yield "category", verdict.category == example.category
    yield "program", verdict.program == example.program
    if example.token:
        yield "token", verdict.token == example.token
    if example.category == Category.INTERFACE:
        yield "interface errors found", verdict.category is Category.INTERFACE
    if example.exit == 0:
        yield "masked failures found", verdict.masked


if __name__ == "__main__":
    path = Path(sys.argv[1]) if sys.argv[1:] else FOLDER / "held_out.jsonl"
    for measure, marks in sorted(score(recorded(path), BOOK).items()):
        print(f"{measure:35}{sum(marks):5} of {len(marks):<5}{sum(marks) / len(marks):6.1%}")
