"""Another program, script or tool that did the job of the one that failed."""

from __future__ import annotations

from collections.abc import Iterator

from logmine.analysis.remedies.purpose import (
    Purpose,
    arguments_of,
    label_of,
    launcher_of,
    purpose_of,
)
from logmine.analysis.remedies.sequel import Sequel
from logmine.analysis.retries.threads import Step
from logmine.grammar.vocabulary import are_akin, parts_of
from logmine.grammar.words import asks_for_help, is_flag
from logmine.records.remedy import Action, Remedy
from logmine.records.verdict import Category, Kind, Misuse


def substitutes(sequel: Sequel, subject: str, *, is_path: bool) -> Iterator[Remedy]:
    """The first only: an agent does a job once."""
    failure = sequel.failure
    is_absent = failure.lead.kind == Kind.COMMAND_NOT_FOUND
    if not failure.lead.failed or (failure.lead.kind == Kind.NOT_FOUND and is_path):
        return
    if failure.lead.category is Category.SHELL and not is_absent:
        return
    for step in sequel.later if is_absent or subject else sequel.soon:
        if step is sequel.retry and sequel.is_cured_in(step):
            return
        if step is sequel.retry or asks_for_help(step.argv):
            continue
        pair = (
            _in_place_of_program(failure, step)
            if is_absent and subject in failure.argv[:1]
            else None
        )
        pair = pair or _in_place_of_name(sequel, step, subject)
        pair = pair or (_on_the_same_thing(sequel, step) if step in sequel.soon else None)
        if pair and pair[0] != pair[1]:
            worked = not step.lead.failed
            yield Remedy(Action.SUBSTITUTE, *pair, worked, step.call.id)
            return


def _in_place_of_program(failure: Step, step: Step) -> tuple[str, str] | None:
    """`python3` or `.venv/bin/python`, where there is no `python`."""
    missing, program = failure.lead.program or "", step.lead.program or ""
    if not step.argv or not failure.argv or step.argv[1:2] in (("--version",), ("-V",)):
        return None
    is_twin = program.rstrip("0123456789.") == missing.rstrip("0123456789.")
    has_same_arguments = len(step.argv) > 1 and arguments_of(step) == arguments_of(failure)
    if is_twin or has_same_arguments:
        return launcher_of(step), launcher_of(failure)
    return None


def _in_place_of_name(sequel: Sequel, step: Step, name: str) -> tuple[str, str] | None:
    """A missing script, subcommand or skill turns up as a command: `npx tsc` for `pnpm tsc`."""
    failure = sequel.failure
    if failure.lead.kind not in (Kind.NOT_FOUND, Misuse.UNKNOWN_SUBCOMMAND) or not step.argv:
        return None
    label, old = label_of(step), label_of(failure)
    if not (names := label.split()):  # a hook replaced all that the agent typed
        return None
    if name and name in names and (step.lead.program != failure.lead.program or name not in old):
        is_whole = failure.lead.program == step.lead.program and label == old
        if is_whole:
            return None
        new = " ".join([launcher_of(step), *names[1:]])
        return new, old if name in old.split() else f"{old} {name}"
    *stem, script = names
    is_sibling = len(stem) > 1 and old == " ".join([*stem, name]) and step in sequel.soon
    if is_sibling and (are_akin(name, script) or set(parts_of(name)) & set(parts_of(script))):
        return label, old
    return None


def _on_the_same_thing(sequel: Sequel, step: Step) -> tuple[str, str] | None:
    """`ls DIR` after a failed `Read DIR`, or `grep` with the arguments that `rg` was given."""
    failure = sequel.failure
    if step.lead.program == failure.lead.program:
        return None
    is_look = purpose_of(step, sequel.book) is Purpose.LOOK
    if is_look != (purpose_of(failure, sequel.book) is Purpose.LOOK):
        return None  # an agent looks at what it failed to change, which is no substitute
    if failure.argv:
        operands = [word for word in arguments_of(failure) if not is_flag(word)]
        again = [word for word in arguments_of(step) if not is_flag(word)]
        is_same = len(operands) > 1 and operands == again
        return (launcher_of(step), launcher_of(failure)) if is_same else None
    target = (failure.call.target or "").rstrip("/")
    typed = [*step.argv[1:], step.call.target or ""]
    is_same = bool(target) and target in (word.rstrip("/") for word in typed)
    return (label_of(step), label_of(failure)) if is_same else None
