"""Which of an agent's words may be repeated, and which edits another agent may be told to make.

Both go by what is known to be safe. Anything else is left out, or shown only to a person.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from logmine.grammar.vocabulary import (
    are_interchangeable,
    is_known_verb,
    is_usual_switch,
    may_write,
    parts_of,
    reads,
)
from logmine.grammar.words import PATH, SHAPES, VALUE, is_flag, is_plain, shape_of
from logmine.records.cause import BLANK, Cause, CauseType
from logmine.records.recovery import Edit, EditKind, Link
from logmine.records.verdict import Misuse
from logmine.recovery.attempts import Attempt, is_relative
from logmine.recovery.edits import is_same_family
from logmine.recovery.knowledge import is_check, purpose_of, reads_as, words

_FLAG = re.compile(
    r"--[A-Za-z]{1,30}(?:[_.-][A-Za-z]{1,20}){0,3}\d?|-[a-z][a-z-]{0,19}|-[A-Za-z]{1,3}|--"
)
_NAME = re.compile(
    r"[A-Za-z](?:[A-Za-z_:.-]{0,38}[A-Za-z])?(?: [A-Za-z]{1,20})?(?:\d[\d.]{0,3})?|\d[a-z]?"
)
_LONGEST_NAME = 30
_SURROUNDINGS = (EditKind.VARIABLE, EditKind.FOLDER)
_HOME = re.compile(r"^(?:/|\.\.).*\b(?:home|Users)\b")
_SHARED_FOLDERS = ("/usr/bin/", "/usr/local/", "/opt/", "/bin/", "/workspace", "/app")


def name_of(word: str) -> str:
    """A flag or a short name stays. Anything else could be a secret, and becomes a placeholder."""
    if word in ("", *SHAPES, VALUE) or (_FLAG if word[0] == "-" else _NAME).fullmatch(word):
        return word
    return shape_of(word) if shape_of(word) in SHAPES else VALUE


def subject_of(failed: Attempt, fix: Attempt | None, word: str, cause: Cause) -> str:
    """The word at fault, unless only a message named it."""
    if cause.type is CauseType.PATH:
        return path_of(replace(failed, folder=failed.project), cause.subject)
    if not failed.argv and cause.kind == Misuse.UNKNOWN_SUBCOMMAND:
        return name_of(cause.subject)
    is_typed = word in (failed.call.command or failed.text) or word in failed.named
    is_secret = any(_is_credential(word, each) for each in (failed, fix or failed))
    return name_of(word) if is_typed and not is_secret else ""


def _is_credential(word: str, attempt: Attempt) -> bool:
    names = [name for name, value in attempt.named.items() if value == word]
    names += attempt.path if word in attempt.operands[len(attempt.path) + 1 :] else ()
    return any(not words("credentials").isdisjoint(parts_of(name)) for name in names)


def path_of(attempt: Attempt, path: str) -> str:
    """One outside the project could name the user or a client, so only its end is kept."""
    path = attempt.from_project(path)
    is_outside = not is_relative(path) and not path.startswith(_SHARED_FOLDERS)
    is_private = is_outside or bool(_HOME.search(path))
    shown = f"/{path.rpartition('/')[2]}" if is_private else path
    return BLANK * is_private + shown if is_plain(shown) and " " not in shown else VALUE


def step_of(attempt: Attempt, failed: Attempt) -> Edit:
    """A command that came before a fix: `new` names it, and `value` is how to run it."""
    job = attempt.job.split()
    rest = [word for word in attempt.words if word not in job and word not in words("cosmetic")]
    if attempt.program == "export" and rest:
        name, _, value = rest[0].partition("=")
        return made_safe(Edit(EditKind.VARIABLE, new=name, value=value), attempt, attempt)
    if attempt.program in ("source", ".") and rest:
        job.append(path_of(attempt, rest.pop(0)))
    name = " ".join([*job, *(word for word in rest if word in words("modes"))])
    if not is_plain(name.replace(BLANK, "")) or not attempt.is_typed:
        return Edit(EditKind.STEP, new=VALUE, value=VALUE)
    purpose = purpose_of(name)
    shown = _without_values(rest, has_names=purpose == "activate")
    launcher = _without_values(attempt.launcher, has_names=True)
    is_harmless = bool(purpose) and _has_harmless_flags(launcher, shown)
    if purpose in ("install", "activate"):  # which package to trust is not ours to say
        is_harmless = is_harmless and VALUE not in shown
    elif purpose == "format":  # its files differ from case to case
        shown = [word for word in shown if word != VALUE] + [PATH] * (VALUE in shown)
    elif purpose:  # a remote or a target
        shown = [a if b == VALUE and _is_local(a) else b for a, b in zip(rest, shown, strict=True)]
        shown = ["<ref>" if (word, purpose) == (VALUE, "fetch") else word for word in shown]
    else:  # only a person reads it, who must see every flag, and the project's files
        typed = [word for word in attempt.words if word in rest or is_flag(word)]
        typed = [attempt.from_project(word) if "/" in word else word for word in typed]
        pairs = zip(typed, _without_values(typed), strict=True)
        shown = [a if "/" in a and _is_local(a) else b for a, b in pairs]
    folder = path_of(failed, attempt.folder)
    move = ["cd", folder, "&&"] if attempt.folder not in (failed.folder, failed.project) else []
    command = " ".join([*move, *launcher, *job, *shown]) + " &&" * (purpose == "activate")
    is_risky = _is_risky(command)
    is_harmless = is_harmless and not is_risky and not (move and {BLANK, "<"} & {*folder})
    return Edit(EditKind.STEP, "", name, command, is_harmless=is_harmless, is_risky=is_risky)


def made_safe(edit: Edit, failed: Attempt, later: Attempt) -> Edit:
    old, new, value = (
        VALUE if _is_credential(word, failed) or _is_credential(word, later) else name_of(word)
        for word in (edit.old, edit.new, edit.value)
    )
    only_reads = any(map(reads, parts_of([later.program, *later.path][-1])[:1]))
    match edit.kind:
        case EditKind.PROGRAM:
            old, (new, is_harmless) = edit.old, _start_of(edit, failed, later)
            old = old if is_plain(old) and is_relative(old) else old and VALUE
        case EditKind.VARIABLE:
            value = "." if edit.value == later.folder != "" else edit.value
            is_harmless = reads_as("harmless_variable", f"{edit.new}={value}")
            new, value = edit.new if is_plain(edit.new) else VALUE, value * is_harmless
        case EditKind.FOLDER | EditKind.PATH:
            old, new = (path and path_of(failed, path) for path in (edit.old, edit.new))
            if edit.old and f"{failed.project}/".startswith(f"{edit.new}/"):
                new = "."  # the right root is the project's, or one above it
            is_harmless = not {BLANK, "<"} & {*new}
        case EditKind.ADD:
            is_required = failed.run.kind == Misuse.MISSING_ARGUMENT and edit.link and value
            is_harmless = bool(is_required) or reads_as("harmless_flag", new)
            is_shown = is_required or (is_harmless and is_check(later.job))
            if not is_shown or _is_risky(value):
                value = VALUE * bool(value and (edit.link or is_harmless))
        case EditKind.DROP:  # a flag such as `--dry-run` can be all that keeps a call harmless
            is_harmless = edit.link is Link.SURE or only_reads
        case EditKind.VERB | EditKind.NAME | EditKind.VALUE:
            new = " ".join(map(name_of, edit.new.split(" "))) if " " in edit.new else new
            is_harmless = only_reads or _means_the_same(edit, failed)
        case EditKind.TO_FLAG:  # `old` is a placeholder
            old, new, is_harmless = edit.old, f"{name_of(edit.new.split()[0])} {edit.old}", True
        case EditKind.TYPE | EditKind.INPUT:  # the words are our own
            old, new = edit.old, edit.new
            is_harmless = edit.kind is EditKind.TYPE or new == "</dev/null"
        case EditKind.NO_LAUNCHER:  # some launchers are there to keep a command in bounds
            is_plain_launcher = old in words("idle") | words("privileged")
            is_harmless = bool(edit.link) and (is_plain_launcher or failed.run.token is not None)
        case _:
            is_harmless = edit.kind in (EditKind.ORDER, EditKind.TO_OPERAND, EditKind.QUOTE)
    lost = {EditKind.NAME: old, EditKind.VALUE: value}.get(edit.kind, "")
    is_risky = _is_risky(new) or bool(words("guards") & {*parts_of(lost)} - {*parts_of(new)})
    is_seen = only_reads and (edit.kind is not EditKind.PATH or _is_risky(old))
    is_risky = is_risky and not (is_seen or are_interchangeable(old, new))
    # In other surroundings, a command that changes things may change other things.
    is_elsewhere = edit.kind in _SURROUNDINGS or (edit.kind is EditKind.PROGRAM and later.launcher)
    is_harmless = is_harmless and not (is_elsewhere and _may_change_things(later))
    is_harmless = is_harmless and later.is_typed and not is_risky
    return replace(edit, old=old, new=new, value=value, is_harmless=is_harmless, is_risky=is_risky)


def _is_mild(job: str) -> bool:
    return is_check(job) or bool(purpose_of(job))


def _may_change_things(attempt: Attempt) -> bool:
    job = attempt.job
    names = [*job.split()[1:], *(word for word in attempt.operands[:2] if " " not in word)]
    parts = set(parts_of(" ".join(names))) - words("starting")
    return not _is_mild(job) and (any(map(may_write, parts)) or _is_risky(" ".join(parts)))


def _is_risky(text: str) -> bool:
    return not words("risky").isdisjoint(part for word in text.split() for part in parts_of(word))


def _means_the_same(edit: Edit, failed: Attempt) -> bool:
    """A name that carries the same value does. A switch that lost a word may have lost a guard."""
    if edit.kind is EditKind.NAME and failed.named.get(edit.old) not in (None, True, False):
        is_akin = edit.link is Link.SURE or (edit.link and not _is_risky(failed.text[:60]))
        return bool(is_akin) and not (failed.argv and is_usual_switch(edit.old))
    has_lost_words = set(parts_of(edit.new)) < set(parts_of(edit.old))
    return edit.link is Link.SURE and not (is_flag(edit.old) and has_lost_words)


def _start_of(edit: Edit, failed: Attempt, later: Attempt) -> tuple[str, bool]:
    """The words with which the later attempt begins, and whether they are known to do the job."""
    *launcher, program = edit.new.split(" ")
    start = _without_values(launcher, has_names=True)
    shown = " ".join([*start, path_of(later, program) if "/" in program else program])
    if not is_plain(shown.replace(BLANK, "")):
        return VALUE, False
    is_launched = len(launcher) <= len(later.launcher) and is_same_family(
        failed.program, later.program
    )
    is_respelt = parts_of(failed.program if failed.argv else failed.text)[:1] == parts_of(shown)[:1]
    is_script = edit.old.rpartition("/")[2] not in ("", failed.program)  # and no other program
    is_known = (
        is_launched
        or (is_script and _is_mild(later.job))
        or (is_respelt and parts_of(edit.old) == parts_of(shown))
    )
    is_named = BLANK not in shown and VALUE not in shown
    return shown, is_known and is_named and _has_harmless_flags(start, [])


def usage_of(failed: Attempt, fix: Attempt, edits: Sequence[Edit]) -> str:
    """The fix's words: the tool's own stay, and the flags that bear on the correction."""
    token, offered = failed.run.token or "", (failed.run.evidence or "").replace(",", " ").split()
    own = {*fix.path, *(word for edit in edits for word in edit.new.split())}
    if any(edit.kind is EditKind.DROP for edit in edits):  # a makeshift may have taken its place
        own |= fix.named.keys() - failed.named.keys()
    shown: list[str] = []
    for before, word in pairwise(["", *fix.words]):
        if is_flag(word):
            shown += [name_of(word)] * (word in own or word == token)
        elif not is_flag(before) or before in shown[-1:] or word == failed.named.get(token):
            is_own = word in own or (word in offered and word != token)
            is_own = is_own or (before in fix.path and is_known_verb(word))
            is_branch = shape_of(word) == PATH and "." not in word and is_relative(word)
            shape = VALUE if is_branch else shape_of(word)
            shown.append(shape if shape != word else name_of(word) if is_own else VALUE)
    return " ".join(shown)


def _without_values(typed: Sequence[str], *, has_names: bool = False) -> list[str]:
    """Flags stay, and the values that name a package or a version. So do a launcher's own names."""
    shown = []
    for before, word in pairwise(["", *typed]):
        flag, sign, value = word.partition("=")
        if is_flag(word) or word == "--":
            is_kept = not sign or (flag in words("naming") and _is_local(value))
            shown.append(name_of(flag) + sign + (value if is_kept else VALUE))
        else:
            is_name = before in words("naming") or (
                has_names and ("=" in before or not is_flag(before))
            )
            shown.append(word if is_name and _is_local(word) else VALUE)
    return shown


def _is_local(word: str) -> bool:
    """A short name, or a path that stays in the project."""
    return is_plain(word) and is_relative(word) and ".." not in word and len(word) <= _LONGEST_NAME


def _has_harmless_flags(launcher: Sequence[str], arguments: Sequence[str]) -> bool:
    flags = [word.partition("=")[0] for word in (*launcher, *arguments) if word.startswith("-")]
    known = (reads_as("harmless_flag", flag) or flag in words("step_flags") for flag in flags)
    return words("privileged").isdisjoint(launcher) and all(known)
