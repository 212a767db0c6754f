"""Each lesson in words: for the tool's author, for the agent, or for a person to review."""

import tomllib
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from logmine.advice.causes import commonest
from logmine.advice.lessons import Grounds, Lesson
from logmine.grammar.vocabulary import is_misspelling
from logmine.grammar.words import SHAPES, TEXT, VALUE, is_flag, is_plain, words_of
from logmine.installation.instructions import PROJECT_FILES
from logmine.records.cause import CauseType
from logmine.records.recovery import Edit, EditKind, Failure, Maker
from logmine.records.suggestion import Action
from logmine.records.verdict import Category, Misuse

_MOST_JOBS = 2
_NO_EDIT = Edit(EditKind.REPEAT)
_KNOWN = {CauseType.FOLDER: "wrong_folder", CauseType.REWRITE: "rewrite"}
# The entries for an edit that answers one kind of cause. Any other goes by the edit's own kind.
_SPECIAL = {
    (EditKind.ADD, Misuse.MISSING_ARGUMENT): "required",
    (EditKind.ADD, Misuse.NEEDS_TERMINAL): "prompt",
    (EditKind.VARIABLE, Misuse.NEEDS_TERMINAL): "prompt",
    (EditKind.INPUT, Misuse.NEEDS_TERMINAL): "prompt",
    (EditKind.DROP, Misuse.INVALID_VALUE): "blank",
    (EditKind.NO_LAUNCHER, Misuse.UNKNOWN_SUBCOMMAND): "refusing_launcher",
    (EditKind.NO_LAUNCHER, "no_program"): "no_launcher",
    (EditKind.STEP, "unformatted"): "format",
}


class Wording(NamedTuple):
    action: Action
    agent: str
    author: str
    keeper: str


def wording_of(lesson: Lesson, example: Failure) -> Wording:
    """An edit that is not known to be harmless has no sentence for the agent."""
    edits = lesson.edits or (_NO_EDIT,)
    entries = [_table()["entries"][_entry_for(lesson, edit)] for edit in edits]
    fields = [_fields(lesson, edit, example) for edit in edits]

    def text(name: str, joint: str = " ") -> str:
        filled = (e.get(name, "").format(**own) for e, own in zip(entries, fields, strict=True))
        return joint.join(dict.fromkeys(filter(None, filled)))

    action, keeper = Action(entries[0]["action"]), text("keeper")
    if action is Action.ALIAS and is_misspelling(edits[0].old, edits[0].new):
        action = Action.NORMALIZE
    elif action is Action.ADD and edits[0].new in example.recovery.hint:
        action = Action.FOLLOW_MESSAGE
    if not lesson.is_harmless and ((deed := text("deed", " and ")) or not keeper):
        keeper = _table()["observation"].format(**fields[0], deed=deed or "changing the command")
    author = "" if any(edit.is_risky for edit in edits) else text("author")
    author += _table()["doubt"] * bool(author and not lesson.is_harmless)
    return Wording(action, text("agent") * lesson.is_harmless, author, keeper)


def _entry_for(lesson: Lesson, edit: Edit) -> str:
    cause = lesson.cause
    match lesson.grounds:
        case Grounds.RULE:
            return _KNOWN.get(cause.type, "rule")
        case Grounds.BAD_HINT:
            return "bad_hint"
        case Grounds.LACK if cause.type is CauseType.PATH:
            if any(cause.subject in files for files in PROJECT_FILES.values()):
                return "no_instructions"
            return "is_folder" if cause.kind else "no_path"
        case Grounds.LACK if cause.type is CauseType.MESSAGE:
            return "no_name"
        case Grounds.LACK if cause.kind in _table()["entries"]:
            return cause.kind
        case Grounds.LACK:
            if cause.kind == Misuse.UNKNOWN_FLAG and cause.subject == TEXT:
                return "leading_dash"
            if not lesson.history.worked_ever or lesson.is_made:
                return "implement"
            return "varies" if lesson.failures[-1].recovery.maker is Maker.SYSTEM else "restore"
    if edit.kind is EditKind.VERB and edit.old in SHAPES:
        return "no_verb"
    if edit.kind is EditKind.STEP and edit.value.endswith("&&"):
        return "activate"
    if edit.kind is EditKind.PATH and edit.new == ".":
        return "root"
    if edit.kind is EditKind.PROGRAM and edit.old:
        return "other_program"
    usual = EditKind.DROP if edit.kind is EditKind.NO_LAUNCHER else edit.kind
    return _SPECIAL.get((edit.kind, cause.kind), usual)


def _fields(lesson: Lesson, edit: Edit, example: Failure) -> dict[str, str]:
    use, recovery, cause = example.use, example.recovery, lesson.cause
    tool, subject = _plain(cause.tool or use.tool_name), recovery.subject or VALUE
    is_verb, joint = cause.kind == Misuse.UNKNOWN_SUBCOMMAND, " " if use.argv else "__"
    path = cause.subcommand if is_verb or (use.argv and cause.subcommand) else use.subcommand
    command = _plain(joint.join(filter(None, [tool, path])))
    typed = f"{command}{joint}{edit.old or subject}"
    is_name = is_verb or is_flag(subject) or cause.kind == Misuse.UNKNOWN_FLAG
    flags = [word for word in use.argv if is_flag(word) and word in recovery.message]
    is_field = any(each.value in ("--json", "--fields") for each in recovery.edits)
    noun = "field " if is_field else "" if is_name else "value "
    flag = next((a for a, b in pairwise(words_of(use.argv)) if b == use.token), "")
    sign = "=" if edit.kind is EditKind.VARIABLE else " "
    return {
        "tool": tool,
        "program": _plain(use.program or tool),
        "command": command,
        "typed": typed,
        "kind": _plain(use.kind or "").replace("_", " "),
        "jobs": f"`{typed}`" if is_verb else _jobs(lesson),
        "flag": f" for `{_plain(flag)}`" if is_flag(flag) and noun == "value " else "",
        "fails": _table()["fails"].get(cause.kind, "fails").format(obstacle=_plain(cause.subject)),
        "obstacle": _plain(cause.subject),
        "subject": subject,
        "noun": noun,
        "wanted": f"`{typed}`"
        if is_name and (use.argv or is_verb)
        else f"the {noun or 'parameter '}`{subject}` in `{command}`",
        "others": " and ".join(f"`{_plain(f)}`" for f in flags if f != subject)
        or "the other flags",
        "old": edit.old,
        "old_setting": f"{edit.old} {edit.value}".strip(),
        "new": edit.new,
        "value": edit.value,
        "setting": sign.join(filter(None, [edit.new, edit.value])),
        "folder": "from the project root" if edit.new == "." else f"after `cd {edit.new}`",
        "place": f" for `{edit.value}`" * bool(edit.value),
        "required": f"`{edit.new}`" if edit.new else "its argument",
        "such_as": f", such as `{edit.value}`" * (edit.value not in ("", VALUE, *SHAPES)),
        "old_type": _type_in_words(edit.old),
        "new_type": _type_in_words(edit.new),
        "usage": recovery.usage,
        "fix": f"{subject} {recovery.usage}".strip(),
        "failed_usage": recovery.failed_usage,
        "example": f": `{tool} {recovery.usage}`" * bool(recovery.usage and use.argv),
        "makeshift": _makeshift(lesson, tool) if lesson.grounds is Grounds.LACK else "",
        "remedy": _remedy(lesson, command) if lesson.grounds is Grounds.RULE else "",
    }


def _remedy(lesson: Lesson, command: str) -> str:
    """A rule's sentence, after the command that it is about unless it names one itself."""
    remedies = [each.recovery.remedy for each in lesson.failures if each.recovery.remedy]
    remedy, use = commonest(remedies or [""]), lesson.failures[-1].use
    subject = lesson.failures[-1].recovery.subject
    if lesson.cause.type is CauseType.OPERATION and use.argv and subject not in ("", VALUE):
        return f"`{command}` refuses `{subject}`. {remedy}"
    is_named = "`" in remedy or (use.program or "").lower() in remedy.lower()
    return (
        remedy
        if is_named or use.category is Category.SHELL
        else f"When {_jobs(lesson)} fails: {remedy}"
    )


def _makeshift(lesson: Lesson, tool: str) -> str:
    """What agents used instead, if several agree on it and it only reads."""
    ways = (each.recovery for each in lesson.witnesses)
    usages = Counter(way.usage for way in ways if way.edits and way.edits[0].is_harmless)
    for usage, count in usages.most_common(1):
        if count > 1 and any(map(is_flag, usage.split())):
            return f" Try `{tool} {usage}`."
    return ""


def _jobs(lesson: Lesson) -> str:
    failures = lesson.witnesses if lesson.grounds is Grounds.EDIT else lesson.failures
    failing = {each.recovery.job for each in lesson.failures} - {""}
    jobs = (each.recovery.job for each in failures if each.recovery.job)
    # Where `python` fails too, it stands for `python a.py`.
    counts = Counter(stem if (stem := job.rpartition(" ")[0]) in failing else job for job in jobs)
    return " or ".join(f"`{job}`" for job, _ in counts.most_common(_MOST_JOBS)) or "a command"


def _type_in_words(placeholder: str) -> str:
    name = placeholder.strip("<>")
    return f"{'an' if name == 'object' else 'a'} {name}" if name else "null"


def _plain(text: str) -> str:
    return text if is_plain(text) else VALUE


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
