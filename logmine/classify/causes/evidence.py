"""Choose the line of output that states the cause of a failure. Errors are grouped by it."""

from __future__ import annotations

from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.output import MAX_EVIDENCE, line_at
from logmine.classify.rules.patterns import compiled
from logmine.classify.wording.message import find_message


def telling_line(data: bytes, book: RuleBook, *, or_last: bool = True) -> str | None:
    """For output that no rule explains: the first line that speaks of trouble, or the last."""
    message = find_message(data.decode(errors="ignore"), book)
    last = message.last or line_at(data, data.rstrip().rfind(b"\n") + 1)
    line = message.lines[0] if message.is_troubled else last if or_last else ""
    return line if line and not book.phrase("success").occurs_in(line.encode()) else None


def cause_line(evidence: str | None, data: bytes, book: RuleBook) -> str | None:
    """Replace a heading or a summary by the line that states the cause, if there is one."""
    summary = book.phrase("summary")
    if not evidence or not summary.occurs_in(evidence.encode()):
        return evidence
    for pattern in filter(str.strip, book.phrases["detail"].splitlines()):
        for match in compiled(pattern).matches(data):
            kept = match.captures.get("keep", "").strip()[:MAX_EVIDENCE]
            line = kept or line_at(data, data.rfind(b"\n", 0, match.start) + 1)
            if not summary.occurs_in(line.encode()) and not book.is_aside(line):
                return line
    return evidence
