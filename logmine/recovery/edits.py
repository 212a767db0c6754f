"""The difference between a failed attempt and a later one. The less it costs, the more alike."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from logmine.grammar.vocabulary import are_akin, is_misspelling, parts_of
from logmine.grammar.words import is_flag, mentions
from logmine.records.cause import CauseType
from logmine.records.recovery import Edit, EditKind, Link
from logmine.records.verdict import Category, Kind, Misuse, Outcome
from logmine.recovery.arguments import argument_edits
from logmine.recovery.attempts import Attempt
from logmine.recovery.causes import Diagnosis
from logmine.recovery.knowledge import is_check, knowledge, purpose_of, words
from logmine.shell.wrappers import base_name

_LONGEST_LAUNCHER = 10  # words
_BEFORE, _AFTER = 200, 600  # characters of output round the message, in which it may name a remedy
_PLACES = re.compile("PATH|CACHE|ENV|HOME")  # in the name of a variable that says where to look


def edits_between(failed: Attempt, later: Attempt, fault: Diagnosis) -> list[Edit] | None:
    """None if the later attempt cannot have the same job."""
    if fault.is_path and (edit := _other_path(failed, later, fault.word)):
        return [edit]
    pair = _aligned(failed, later, fault)
    arguments = pair and argument_edits(*pair, fault.word, fault.misuse)
    if pair is None or arguments is None or (fault.is_absent and cost_of(arguments, fault) > 1):
        return _stand_in(failed, later, fault) if fault.is_absent else None
    edits = [*_surroundings(*pair, fault), *arguments]
    if not edits and sum(map(later.text.count, "'\"")) > sum(map(failed.text.count, "'\"")):
        edits = [Edit(EditKind.QUOTE)]
    idle = words("cosmetic") - {fault.word}
    edits = [edit for edit in edits if edit.link or (edit.old or edit.new) not in idle]
    return [linked(edit, failed, fault) for edit in edits]


def cost_of(edits: Sequence[Edit], fault: Diagnosis) -> int:
    """An edit that answers the failure is free. Others cost by how much they change the job."""
    return sum(_cost(edit, fault) for edit in edits if not edit.link)


def changes_operand(edit: Edit) -> bool:
    if edit.kind is EditKind.DROP:
        return not is_flag(edit.old)
    return edit.kind is EditKind.VALUE or (edit.kind is EditKind.ADD and not edit.new)


def _cost(edit: Edit, fault: Diagnosis) -> int:
    if edit.kind is EditKind.VALUE and not edit.value and edit.old != fault.word:
        return 4
    if changes_operand(edit) or edit.kind is EditKind.VERB or edit.old == fault.word != "":
        return 2
    is_setting = edit.kind is EditKind.ADD and edit.value and fault.misuse
    return 1 if is_setting or edit.kind is EditKind.DROP else 0


def linked(edit: Edit, failed: Attempt, fault: Diagnosis) -> Edit:
    link = edit.link or _link(edit, failed, fault)
    return edit if link is edit.link else replace(edit, link=link)


def _link(edit: Edit, failed: Attempt, fault: Diagnosis) -> Link:
    """By what is known to answer such a failure, or else by what its message names."""
    run, cause = failed.run, fault.cause
    purpose = purpose_of(edit.new) if edit.kind is EditKind.STEP else edit.kind
    if cause.type is CauseType.OBSTACLE and purpose in knowledge().obstacles[cause.kind].answers:
        is_wanted = (
            edit.new == cause.subject if cause.kind == "no_variable" else _PLACES.search(edit.new)
        )
        return Link.SURE if is_wanted or purpose != "variable" else Link.NONE
    is_sure = {
        "escalate": run.failed,
        "folder": run.kind == Kind.NOT_FOUND and cause.type is not CauseType.JOB,
        "quote": run.category is Category.SHELL,
        "fetch": run.rule == "git.remote-ahead" and edit.new.startswith("git pull"),
    }
    if is_sure.get(purpose):
        return Link.SURE
    if fault.misuse == Misuse.NEEDS_TERMINAL and purpose in ("variable", "input"):
        return Link.LIKELY
    if purpose == "escalate" or (fault.misuse and purpose in ("program", "no_launcher")):
        return Link.LIKELY
    name = edit.new or edit.old
    is_nameable = edit.kind in (EditKind.STEP, EditKind.VARIABLE) or is_flag(name)
    if not is_nameable or fault.misuse or name == fault.word or not fault.message:
        return Link.NONE
    start = max(failed.call.output.find(fault.message[:60]), 0)
    near = failed.call.output[max(start - _BEFORE, 0) : start + _AFTER]
    own = set(parts_of(name)) - {*parts_of(failed.program), *failed.path, "run", "test"}
    said = re.findall(r"[a-z]{3,}", re.sub(r"\S*/\S*", "", fault.message.lower()))
    is_akin = any(word.startswith(part) for part in own if len(part) > 2 for word in said)
    is_quoted = len(name) > 2 and (" " in name or edit.kind is not EditKind.STEP)
    return Link.LIKELY if is_akin or (is_quoted and mentions(near, name)) else Link.NONE


def _aligned(failed: Attempt, later: Attempt, fault: Diagnosis) -> tuple[Attempt, Attempt] | None:
    """Both with the same word as their program, so that any launcher shows as the difference."""
    if failed.program == later.program:
        return failed, later
    if not (failed.argv and later.argv):
        return (failed, later) if parts_of(failed.program) == parts_of(later.program) else None
    whole = (*later.launcher, *later.argv)
    for start, word in enumerate(whole[:_LONGEST_LAUNCHER]):
        is_program = start <= len(later.launcher)
        is_alike = is_same_family(base_name(word), failed.program)
        has_same_words = bool(failed.words) and whole[start + 1 :] == failed.argv[1:]
        if (is_alike and is_program) or (has_same_words and (is_alike or fault.is_absent)):
            return failed, later.starting_at(start)
    start = len(failed.argv) - len(later.argv)
    # One word in common can be chance, as in `alembic upgrade head` and a later `| head`.
    is_meant = later.words or fault.is_absent or fault.misuse
    if start > 0 and is_meant and failed.argv[start:] == later.argv:
        return failed.starting_at(len(failed.launcher) + start), later
    return None


def is_same_family(one: str, other: str) -> bool:
    """`python` and `python3.12`."""
    return one.rstrip("0123456789.") == other.rstrip("0123456789.")


def _surroundings(failed: Attempt, later: Attempt, fault: Diagnosis) -> Iterator[Edit]:
    before, after = ((*e.launcher, e.argv[0] if e.argv else e.program) for e in (failed, later))
    if before != after and before[-len(after) :] == after:
        yield Edit(EditKind.NO_LAUNCHER, before[0])
    elif before != after and not failed.argv:
        yield Edit(EditKind.PROGRAM, failed.call.tool or "", later.call.tool or "")
    elif before != after:
        yield Edit(EditKind.PROGRAM, _missing(failed, fault), " ".join(after))
    for name, value in later.variables.items():
        if failed.variables.get(name) != value:
            yield Edit(EditKind.VARIABLE, new=name, value=value)
    if later.input and not failed.input:
        yield Edit(EditKind.INPUT, new=later.input)
    if failed.argv and failed.folder != later.folder:
        yield Edit(EditKind.FOLDER, new=later.folder)
    # A shell's only stored argument is its request to run outside the sandbox.
    if later.call.command and later.call.arguments and not failed.call.arguments:
        yield Edit(EditKind.ESCALATE)


def _missing(failed: Attempt, fault: Diagnosis) -> str:
    """The program, script or skill that is not there, as it was asked for."""
    if not fault.is_absent or fault.cause.kind == "no_program":
        return fault.word * fault.is_absent
    return failed.job if fault.word in failed.job else f"{failed.job} {fault.word}"


def _stand_in(failed: Attempt, later: Attempt, fault: Diagnosis) -> list[Edit] | None:
    """A command whose name has the missing one in it, as `npx eslint` has `lint`."""
    job, name = later.job, base_name(fault.word)
    parts = job.replace(":", " ").split()
    is_alike = any(are_akin(name, e) or (e.endswith(name) and is_check(e)) for e in parts)
    if name in parts[:1] or not is_alike:
        return None
    has_failed_alike = later.run.outcome is not Outcome.OK and name in job.split()
    if has_failed_alike or bool(failed.argv) != bool(later.argv):
        return None
    new = " ".join([*later.launcher, job])
    return [Edit(EditKind.PROGRAM, _missing(failed, fault), new, link=Link.LIKELY)]


def _other_path(failed: Attempt, later: Attempt, typed: str) -> Edit | None:
    """The file that a later call of any tool found under another root, or a near name."""
    missing = failed.resolved(typed).split("/")
    if later.run.outcome is not Outcome.OK or later.program in ("find", "test", "[", "echo"):
        return None
    for word in later.operands if later.argv else [later.call.target or ""]:
        if missing[-1][:4] not in word or "*" in word or " " in word:
            continue
        found = later.resolved(word).split("/")
        if found == missing:
            return None
        old, new = missing, found
        if found[:-1] != missing[:-1] or not _are_near(missing[-1], found[-1]):
            head = len(posixpath.commonprefix([missing, found]))
            tail = len(posixpath.commonprefix([missing[head:][::-1], found[head:][::-1]]))
            # Many folders have an index.ts, so with only the name in common they must be near.
            if not tail or (tail == 1 and len(missing) + len(found) > 2 * head + 3):
                continue
            tail -= len(missing) - tail == head  # the wrong start has at least one name
            old, new = missing[: len(missing) - tail], found[: len(found) - tail]
        return Edit(EditKind.PATH, "/".join(old), "/".join(new), link=Link.LIKELY)
    return None


def _are_near(missing: str, found: str) -> bool:
    """The same but for the suffix, a slip, or what follows the number in `step-01-plan.md`."""
    (stem, suffix), (other_stem, other_suffix) = map(posixpath.splitext, (missing, found))
    start = parts_of(stem)[:2]
    is_numbered = any(map(str.isdigit, start)) and start == parts_of(other_stem)[:2]
    return (
        stem == other_stem
        or is_numbered
        or (suffix == other_suffix and is_misspelling(missing, found))
    )
