"""Whether a call that the logs count as a success proves that the tool accepted it."""

from __future__ import annotations

import re

from logmine.classify.rules.book import RuleBook
from logmine.grammar.words import asks_for_help
from logmine.records.forms import Example
from logmine.shell.flow import DIVERTED, PIPED, SILENCED, Flow, compile_flow
from logmine.verification.checks import Check
from logmine.verification.help_text import is_help

_KEEP_THE_START = ("head", "cat", "tee")
_LOGGED_WHOLE = 2000  # characters; of a longer output, the log may have only the start


def proves_success(
    example: Example, position: int, check: Check, book: RuleBook, *, failed_elsewhere: bool
) -> bool:
    """`position` says which of the call's invocations of the tool is meant.

    The exit status is proof if a failure would have decided it. The lack of a complaint is
    weaker, and does not count for a form that the tool rejected in other calls.
    """
    if example.command is None:
        return True
    argv = example.argvs[position]
    if asks_for_help(argv) or _may_be_a_refusal(example, check):
        return False
    flow = compile_flow(example.command, example.shell or "bash", book.wrappers)
    return any(
        not flow.goes_on_after_failure(step)
        or (not failed_elsewhere and _would_show_a_complaint(flow, step, example))
        for step, command in enumerate(flow.commands)
        if command and command.layers[-1] == argv
    )


def _may_be_a_refusal(example: Example, check: Check) -> bool:
    """Some programs answer an unknown word with their help or a complaint, and exit 0."""
    if not example.output:  # an export may have only its size
        return 0 < check.answer.help_chars / 2 < example.output_chars < check.answer.help_chars * 2
    name = re.escape(check.token.lstrip("-"))
    complaint = rf"(?i)(?:unknown|unrecogni[sz]ed|invalid|no such)\b.{{0,40}}\b{name}\b"
    return is_help(example.output) or re.search(complaint, example.output) is not None


def _would_show_a_complaint(flow: Flow, step: int, example: Example) -> bool:
    command = flow.commands[step]
    assert command
    if command.setting & SILENCED or (step > 0 and example.output_chars > _LOGGED_WHOLE):
        return False
    if not command.setting & (PIPED | DIVERTED):
        return True
    after = flow.commands[step + 1] if step + 1 < len(flow.commands) else None
    if command.setting & PIPED and after and after.layers[-1][0] in _KEEP_THE_START:
        return not after.setting & (PIPED | DIVERTED)
    return re.search(r"2>&1|\|&", example.command or "") is None
