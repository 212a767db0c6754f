"""A remedy that the message itself names, and whether it worked when the agent followed it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from logmine.analysis.remedies.knowledge import reads_as
from logmine.analysis.remedies.purpose import label_of
from logmine.analysis.remedies.sequel import Sequel
from logmine.analysis.retries.threads import Step
from logmine.grammar.mentions import flags_in
from logmine.records.remedy import Action, Remedy
from logmine.records.verdict import Category

_LINES_BELOW = 12  # of the line that states the cause
_LONGEST_HINT = 170
_SENTENCE_END = re.compile(r"(?<=[a-z)`'\"][.!?]) +(?=[A-Z])")
_WORD = re.compile(r"[\w][\w:./-]*\w|\w")


def hints(sequel: Sequel) -> Iterator[Remedy]:
    """The hint that the agent followed, or else the first."""
    found = list(_hints_in(sequel.failure))
    for hint in found:
        for step in sequel.soon:
            if typed := _followed(hint, sequel.failure, step):
                yield Remedy(
                    Action.FOLLOW_MESSAGE, typed, "", _worked(sequel, step), step.call.id, hint
                )
                return
    yield from (Remedy(Action.FOLLOW_MESSAGE, quote=hint) for hint in found[:1])


def _hints_in(failure: Step) -> Iterator[str]:
    output, evidence = failure.call.output, (failure.lead.evidence or "")[:60]
    start = output.find(evidence) if evidence else -1
    lines = output[start : start + 2000].split("\n")[:_LINES_BELOW] if start >= 0 else []
    above = output[max(start - 1000, 0) : max(start, 0)].split("\n")[-_LINES_BELOW:]
    lines += [line for line in above if line.startswith("hint:")]
    lines = [line.strip() for line in lines if line.strip()]
    for number, line in enumerate(lines):
        if line.lower().startswith(("usage", "options:", "flags:", "commands:")):
            return  # a help text advises on everything
        for sentence in _SENTENCE_END.split(line[:600]):
            if reads_as("advice", sentence):
                rest = lines[number + 1 :] if sentence.endswith((":", "this?")) else []
                is_list = all(" " not in each for each in rest[:2])
                hint = " ".join([sentence, *(rest if is_list else rest[:1])])
                if not reads_as("pointer", hint) and not reads_as("risky", hint):
                    yield " ".join(hint.split())[:_LONGEST_HINT]


def _followed(hint: str, failure: Step, step: Step) -> str | None:
    """What the step typed of the hint: a flag or parameter that is new, or the command itself."""
    named = {*_WORD.findall(hint), *flags_in(hint)}
    if label_of(step) == label_of(failure):
        typed = step.call.parameters or [w.partition("=")[0] for w in step.argv if w[:1] == "-"]
        before = failure.call.parameters or failure.argv
        return " ".join(word for word in typed if word in named and word not in before) or None
    label = label_of(step)
    if not step.argv or " " not in label or label not in hint:
        return None
    return " ".join([label, *(word for word in step.argv if word[:1] == "-" and word in named)])


def _worked(sequel: Sequel, step: Step) -> bool | None:
    if step.lead.failed:
        is_refused = step.lead.category is Category.INTERFACE
        return False if is_refused else sequel.is_cured_in(step)
    after = sequel.later[sequel.later.index(step) :]
    return sequel.is_cured_in(sequel.retry) if sequel.retry and sequel.retry in after else True
