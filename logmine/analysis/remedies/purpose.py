"""What a step was for, and its name without the values that differ from call to call."""

from __future__ import annotations

import posixpath
import re
from enum import Enum, auto
from functools import lru_cache

from logmine.analysis.remedies.knowledge import words
from logmine.analysis.retries.threads import Step
from logmine.classify.rules.book import RuleBook
from logmine.grammar.vocabulary import parts_of, reads
from logmine.grammar.words import asks_for_help, is_flag, shape_of

_LOOKING = frozenset({"@display", "@report", "@predicate", "@utility", "@plumbing", "@fetcher"})
_WRITES_A_FILE = re.compile(r"(?<![\d&=<>-])>>? ?(?!/dev/|/tmp/|&)[\w./~$\"']|\b(?:sed|perl) -\w*i")
_SEPARATOR = re.compile(r"&&|\|\||[;|\n(`]")
_REACH = 160  # characters before a program's name in which its launcher is looked for
_NAME = re.compile(r"[A-Za-z][\w:.-]{0,39}")
_MOST_FLAGS = 2
_HOME = re.compile(r"^(?:/(?:home|Users)/[^/]+|/root|\w:/Users/[^/]+)(?=/)")


class Purpose(Enum):
    LOOK = auto()  # it changes nothing
    EDIT = auto()  # it changes files, in a way that the store does not show
    WAIT = auto()
    ACT = auto()  # a command that can be named as a step


def roles_of(step: Step, book: RuleBook) -> set[str]:
    program, path = step.lead.program or "", step.lead.subcommand
    names = program, f"{program} {path}", f"* {path.rpartition(' ')[2]}"
    return {role for name in names for role in book.roles.get(name, ())}


def purpose_of(step: Step, book: RuleBook) -> Purpose:
    if not step.argv:
        call = step.call
        return _purpose_of_tool(call.tool or "", bool(call.target), "prompt" in call.parameters)
    program, roles = step.lead.program, roles_of(step, book)
    if program == "sleep":
        return Purpose.WAIT
    if program in words("preparing"):
        return Purpose.ACT
    is_script = "@interpreter" in roles and not step.lead.subcommand
    if is_script or "patch" in (program or ""):
        return Purpose.EDIT
    if roles & _LOOKING:
        writes = _WRITES_A_FILE.search((step.call.command or "")[:2000])
        return Purpose.EDIT if writes else Purpose.LOOK
    verb = step.lead.subcommand.rpartition(" ")[2]
    is_look = (reads(verb) and not is_fixer(step)) or asks_for_help(step.argv)
    return Purpose.LOOK if is_look or "--version" in step.argv else Purpose.ACT


@lru_cache(maxsize=1024)
def _purpose_of_tool(tool: str, has_target: bool, has_prompt: bool) -> Purpose:
    name = parts_of(tool.rpartition("__")[2])
    is_reading = any(map(reads, name))
    is_edit = ((has_target or has_prompt) and not is_reading) or "patch" in name
    if is_edit and (not words("editing").isdisjoint(name) or not has_target):
        return Purpose.EDIT
    return Purpose.ACT if tool.startswith("mcp__") and not is_reading else Purpose.LOOK


def is_fixer(step: Step) -> bool:
    """Whether it is a formatter, or a linter told to fix."""
    parts = {part for word in label_of(step, with_flags=True).split() for part in parts_of(word)}
    return not parts.isdisjoint(words("fixing")) and "check" not in parts - set(step.argv[1:2])


def label_of(step: Step, *, with_flags: bool = False) -> str:
    """`git pull --rebase`, `npm run lint` or `Read`."""
    if not step.argv:
        return step.call.tool or ""
    label = [step.lead.program or "", *step.lead.subcommand.split()]
    if is_rewritten(step):  # a label holds only what the agent typed
        return " ".join(word for word in label if word in (step.call.command or "").split())
    rest = [word for word in step.argv[1:] if word not in label]
    if label[-1] in words("running") or label[0] in ("make", "just", "task"):
        label += [word for word in rest[:1] if _NAME.fullmatch(word)]
    elif label[0] in ("source", ".", "export", "unset", "setopt"):
        label += rest[:1]
    if with_flags:
        flags = [word for word in rest if word == "--" or (is_flag(word) and "=" not in word)]
        label += flags[:_MOST_FLAGS] + [flag for flag in flags[_MOST_FLAGS:] if len(flag) > 2][:2]
    return " ".join(label)


def is_rewritten(step: Step) -> bool:
    """Whether a hook or an alias ran a program that the agent never typed."""
    program = step.argv[0] if step.argv else ""
    return program not in (step.call.command or "") and _NAME.fullmatch(program) is not None


def launcher_of(step: Step) -> str:
    """The program as typed, with the variables and wrappers before it: `CI=1 uv run pytest`."""
    line, typed = step.call.command or "", step.argv[0]
    anchor = " ".join(word for word in step.argv[:2] if " " not in word)
    found = re.search(rf"(?<![\w./-]){re.escape(anchor)}(?![\w-])", line[:4000])
    before = line[max(found.start() - _REACH, 0) : found.start()] if found else ""
    kept = _SEPARATOR.split(before)[-1].split()
    return " ".join(
        [
            *(w for w in kept if w not in words("idle") and not w[0].isdigit()),
            from_folder(typed, step) if typed[:1] == "/" else typed,
        ]
    )


def folder_of(step: Step) -> str:
    """Where it ran, as far as the log and the line's own `cd` show."""
    folder = step.call.cwd or step.call.project or ""
    for run in step.verdict.invocations:
        if run is step.lead:
            break
        if run.program in ("cd", "pushd") and len(run.argv) == 2 and not run.failed:
            folder = posixpath.join(folder, run.argv[1])
    if step.argv[1:2] == ("-C",) and len(step.argv) > 2:
        folder = posixpath.join(folder, step.argv[2])
    return posixpath.normpath(folder.replace("\\", "/"))


def from_folder(path: str, step: Step) -> str:
    """The path as the project's people would write it."""
    path = posixpath.normpath(path.replace("\\", "/"))
    folder = (step.call.project or "").replace("\\", "/").rstrip("/")
    return _HOME.sub("~", path.removeprefix(f"{folder}/") if folder else path)


def arguments_of(step: Step) -> list[str]:
    """The words after the program, in a form that a reworded text or a `-C DIR` does not change."""
    typed = step.argv[3:] if step.argv[1:2] == ("-C",) else step.argv[1:]
    return [shape_of(word) if word.count(" ") > 2 else word for word in typed[:60]]
