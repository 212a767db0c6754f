"""How a retry differs from the failure: in a flag, a parameter, its quoting or its launcher."""

from __future__ import annotations

from collections.abc import Iterator

from logmine.analysis.remedies.purpose import arguments_of, folder_of, launcher_of
from logmine.analysis.remedies.sequel import Sequel
from logmine.analysis.retries.threads import Step
from logmine.grammar.vocabulary import is_switch
from logmine.grammar.words import is_flag, value_after
from logmine.records.call import is_mcp
from logmine.records.remedy import Action, Remedy
from logmine.records.verdict import Category

_MOST_CHANGES = 2  # among more, none can be given the credit


def is_repeat(failure: Step, retry: Step) -> bool:
    if is_mcp(failure.call) and failure.call.arguments != retry.call.arguments:
        return False
    if not failure.argv:
        return (
            failure.call.tool != retry.call.tool or failure.call.parameters == retry.call.parameters
        )
    return all(of(failure) == of(retry) for of in (arguments_of, folder_of, launcher_of))


def differences(sequel: Sequel, subject: str) -> Iterator[Remedy]:
    failure, retry = sequel.failure, sequel.retry
    if failure.lead.category is Category.SHELL and (quoted := _quoted_later(sequel, subject)):
        yield Remedy(Action.QUOTE, "", "", True, quoted.call.id)
    if retry is None or (not failure.argv and retry.call.tool != failure.call.tool):
        return
    worked, id = sequel.is_cured_in(retry), retry.call.id
    before, after = (
        set(arguments_of(s) if s.argv else s.call.parameters) for s in (failure, retry)
    )
    if failure.argv and before == after and launcher_of(failure) != launcher_of(retry):
        yield Remedy(Action.SUBSTITUTE, launcher_of(retry), launcher_of(failure), worked, id)
    if not failure.lead.failed or failure.lead.category is Category.SHELL:
        return  # another flag makes a test check something else, and is nothing to the shell
    added = sorted(word for word in after - before if is_flag(word) or not failure.argv)
    dropped = sorted(word for word in before - after if is_flag(word) or not failure.argv)
    if len(added) > _MOST_CHANGES or len(dropped) > 1:
        return
    if added:
        new = " ".join(_with_value(word, retry) for word in added)
        yield Remedy(Action.ADD, new, "".join(dropped).partition("=")[0], worked, id)
    elif dropped:
        yield Remedy(Action.DROP, "", dropped[0].partition("=")[0], worked, id)


def _with_value(flag: str, retry: Step) -> str:
    """A value is the user's data, and only its place is shown."""
    name, has_value, _ = flag.partition("=")
    is_last = retry.argv[-2:-1] == (flag,)
    takes_value = has_value or (is_last and value_after(flag, retry.argv) and not is_switch(flag))
    return f"{name} <value>" if takes_value else name


def _quoted_later(sequel: Sequel, word: str) -> Step | None:
    """A later command that got the very word which the shell had stumbled on."""
    for step in sequel.later if word else ():
        line = step.call.command or ""
        if word in step.argv[1:] and not step.lead.failed and f" {word}" not in line:
            return step
    return None
