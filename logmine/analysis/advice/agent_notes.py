"""A block for an AGENTS.md or CLAUDE.md."""

from __future__ import annotations

from collections.abc import Sequence

from logmine.analysis.advice.plain_words import is_plain
from logmine.analysis.advice.suggestion import Suggestion
from logmine.records.verdict import Category

# Every line costs context in every session.
_MOST_NOTES = 12
_MOST_CHARACTERS = 2000
_OF_THE_MACHINE = (Category.SHELL, Category.INTERFACE)


def agent_notes(tool: str | None, suggestions: Sequence[Suggestion], *, for_user: bool) -> str:
    """The remedies that worked, the most valuable first; empty if there are none.

    A block for the user is read in every project, so it leaves out what only one project showed.
    """
    title = f"Using `{tool}`" if tool and is_plain(tool) else "Avoiding failed commands"
    lines = [f"## {title}\n\n"]
    for each in suggestions:
        holds = not for_user or each.projects > 1 or each.category in _OF_THE_MACHINE
        line = f"- {each.agent_note}\n"
        fits = len(lines) <= _MOST_NOTES and sum(map(len, [*lines, line])) <= _MOST_CHARACTERS
        if each.agent_note and holds and fits and not each.worked_since and line not in lines:
            lines.append(line)
    return "".join(lines) if lines[1:] else ""
