"""What came between a failure and its fix, and which of all the differences explains the fix."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from logmine.classify.rules.book import RuleBook
from logmine.grammar.vocabulary import may_write, parts_of, reads
from logmine.grammar.words import asks_for_help, mentions
from logmine.records.call import Call
from logmine.records.cause import BLANK
from logmine.records.recovery import Edit, EditKind, Link
from logmine.records.verdict import Category, Invocation, Judgement, Outcome
from logmine.recovery.attempts import Attempt, job_of, roles_of
from logmine.recovery.causes import Diagnosis
from logmine.recovery.edits import changes_operand, linked
from logmine.recovery.knowledge import is_check, purpose_of, reads_as, words
from logmine.recovery.safety import made_safe, step_of
from logmine.recovery.search import Retry, Search

# gh fills these in from the folder that it runs in.
_REPOSITORY, _OF_REPOSITORY = re.compile(r"/?repos/[^/]+/[^/]+"), "repos/{owner}/{repo}"
_LOOKING = frozenset({"@display", "@report", "@predicate", "@utility", "@plumbing", "@fetcher"})


class _Between(NamedTuple):
    steps: list[Edit]  # commands that may have changed something
    runs: list[tuple[int, Judgement]]  # all that worked, each with its place
    has_edited: bool  # a file was changed, in a way that the store does not show


def explanation(search: Search, failed: Attempt, fault: Diagnosis, retry: Retry) -> list[Edit]:
    """The edits and steps that answer the failure best. If several things could, none does."""
    if fault.cause.kind == "unformatted":  # the check may come again as the formatter
        step = step_of(retry.attempt, failed)
        if purpose_of(step.new) == "format":
            return [linked(step, failed, fault)]
    own = _corrections(retry.edits, fault) if fault.misuse else []
    changes = [made_safe(edit, failed, retry.attempt) for edit in own or retry.edits]
    if not own:
        passed = _between(search, failed, retry)
        changes += (linked(step, failed, fault) for step in passed.steps)
        if not passed.has_edited and not any(map(changes_operand, retry.edits)):
            changes = list(map(_as_deliberate, changes))
        changes += _look_up(search, passed, failed, fault, retry)
        changes = [_in_company(edit, changes, passed, failed) for edit in changes]
    link = max((edit.link for edit in changes), default=Link.NONE)
    best = [edit for edit in changes if edit.link is link]
    if own or link is Link.SURE:
        return best
    if passed.has_edited and not fault.misuse and failed.run.category is not Category.SHELL:
        return [edit for edit in best if link and edit.kind is not EditKind.STEP]
    if link:
        return best
    is_mixed = len({edit.kind for edit in best}) > 1 or len(passed.steps) > 1
    if is_mixed or any(map(changes_operand, retry.edits)):
        return []
    is_same = failed.text == retry.attempt.text
    return best or [Edit(EditKind.REPEAT)] * is_same


def _corrections(edits: list[Edit], fault: Diagnosis) -> list[Edit]:
    """After an interface error, the edits to what was rejected. The rest came along."""
    own = [edit for edit in edits if edit.link or edit.old == fault.word != ""]
    own = [edit for edit in own if edit.kind is not EditKind.PROGRAM] or own
    is_other_job = any(edit.kind is EditKind.VALUE and edit not in own for edit in edits)
    return [
        replace(e, link=Link.NONE) if is_other_job and e.link is Link.LIKELY else e for e in own
    ]


def _in_company(edit: Edit, changes: list[Edit], passed: _Between, failed: Attempt) -> Edit:
    """A fetch is not what mended a push if a rebase or a `--force` came with it."""
    rivals = [each for each in changes if each is not edit and not each.is_harmless]
    program = edit.new.partition(" ")[0]
    is_prelude = edit.kind is EditKind.STEP and any(
        each.is_risky
        or each.new.startswith(f"{program} ")
        or (edit.is_harmless and reads_as("new_package", each.new))
        for each in rivals
    )
    # Where a file changed too, that may be what mended a test or let a build succeed.
    is_of_code = (
        purpose_of(edit.new) == "build" if edit.kind is EditKind.STEP else not failed.run.failed
    )
    is_in_doubt = passed.has_edited and is_of_code
    link = Link.NONE if is_prelude else min(edit.link, Link.LIKELY) if is_in_doubt else edit.link
    return replace(edit, link=link)


def _as_deliberate(edit: Edit) -> Edit:
    """Agents add flags and run other commands all the time, but these only for a reason."""
    is_rare = (
        edit.kind in (EditKind.VARIABLE, EditKind.PROGRAM) or purpose_of(edit.new) == "activate"
    )
    return replace(edit, link=max(edit.link, Link.LIKELY)) if is_rare else edit


def _between(search: Search, failed: Attempt, retry: Retry) -> _Between:
    steps: dict[str, Edit] = {}
    runs: list[tuple[int, Judgement]] = []
    has_edited = False
    # What the failed line ran too cannot be what it lacked.
    known = {job_of(failed.call, run) for run in failed.verdict.invocations if run.ran}
    for place in range(failed.place + 1, retry.attempt.place + 1):
        call, verdict = search.thread[place]
        is_last = place == retry.attempt.place
        if verdict.outcome is not Outcome.NOT_RUN and (call.command or not is_last):
            has_edited = has_edited or _edits_files(call)
        for run in verdict.invocations or [verdict]:
            if is_last and run is retry.attempt.run:
                break
            if run.outcome is Outcome.NOT_RUN or run.failed:
                continue
            runs.append((place, run))
            if not _only_looks(call, run, search.book):
                step = step_of(search.attempt(place, run), failed)
                is_seen = is_last and step.kind is EditKind.VARIABLE  # among the retry's edits
                if purpose_of(step.new) or not (is_seen or job_of(call, run) in known):
                    steps[step.new] = step
    return _Between(list(steps.values()), runs, has_edited)


def _edits_files(call: Call) -> bool:
    if call.command is not None:
        return reads_as("edit", call.command[:2000])
    name = parts_of((call.tool or "").rpartition("__")[2])
    has_object = bool(call.target) or "prompt" in call.parameters or "patch" in name
    return has_object and not words("editing").isdisjoint(name)


def _only_looks(call: Call, run: Judgement, book: RuleBook) -> bool:
    if not isinstance(run, Invocation):
        server, _, name = (call.tool or "").rpartition("__")
        return not server or any(map(reads, parts_of(name)))
    if run.program in words("changing"):
        return False
    if _LOOKING & roles_of(run, book) or asks_for_help(run.argv) or "--version" in run.argv:
        return True
    if modes := words("modes").intersection(run.argv):
        return "--check" in modes
    return is_check(job_of(call, run)) or run.category is Category.WORKLOAD


def _look_up(
    search: Search, passed: _Between, failed: Attempt, fault: Diagnosis, retry: Retry
) -> Iterator[Edit]:
    """The tool's own listing that showed the right name, for one that the agent had guessed."""
    is_replaced = any(edit.old == fault.word != "" for edit in retry.edits)
    if not is_replaced or fault.is_path or failed.run.category is not Category.LOGIC:
        return
    names = set(retry.attempt.operands) - set(failed.operands)
    nouns = set(parts_of(fault.message))
    for place, run in reversed(passed.runs):
        if run.program != failed.program or run.subcommand in ("", failed.run.subcommand):
            continue
        look = search.attempt(place, run)
        if any(map(may_write, look.path)) or {"-X", "--method", "-f", "-F"} & {*look.named}:
            continue
        # `gh label list` names what it lists in its path, and `gh api` at the end of an address.
        start, _, end = "".join(look.operands[len(look.path) :][:1]).rpartition("/")
        listed = [word for word in (*look.path, end) if word.removesuffix("s") in nouns]
        if listed or any(mentions(look.call.output, name) for name in names):
            new = step_of(look, failed).new
            if listed == [end] and end.isalpha():
                new += f" {_OF_REPOSITORY if _REPOSITORY.fullmatch(start) else BLANK}/{end}"
            link = Link.SURE if listed else Link.LIKELY
            yield Edit(EditKind.LOOK_UP, new=new, link=link, is_harmless=True)
            return
