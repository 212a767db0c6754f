"""Name the cause of a failure, so that failures with one cause get one name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec.structs import replace

from logmine.analysis.messages import template_of
from logmine.analysis.remedies.knowledge import words
from logmine.analysis.remedies.purpose import from_folder, is_rewritten, label_of
from logmine.analysis.remedies.subjects import Subject
from logmine.analysis.retries.threads import Step
from logmine.records.follow_up import NO_PATH, REWRITTEN_TO, TROUBLE_IN
from logmine.records.remedy import Action, Remedy
from logmine.records.verdict import Category, Kind

_MOST_WORDS = 10  # of a message. What follows is detail or advice, which versions word differently.
_HOST = re.compile(r"(?i)\b(?:localhost|(?:[a-z0-9-]{1,60}\.)+[a-z0-9]{1,12})\b(?::\d+| port \d+)?")
_HIDDEN_FOLDER = re.compile(r"""[\s'"`/](\.[a-z][\w-]+|node_modules)(?=[/'"`:]|$)""")


def cause_of(failure: Step, subject: Subject, remedies: Sequence[Remedy]) -> str:
    """From the most telling sign to the least. It is empty if there is none."""
    run, actions = failure.lead, {remedy.action for remedy in remedies}
    tool, label, evidence = run.program or "", label_of(failure), run.evidence or ""
    if run.category is Category.SHELL:
        tool = label = "the shell"
    elif run.category in (Category.API, Category.AUTH):
        label = tool
    if run.category is Category.INTERFACE and is_rewritten(failure):
        return f"{REWRITTEN_TO}{tool}"
    if Action.CHANGE_FOLDER in actions:
        return "wrong folder"
    if Action.FOLLOW_RULE in actions:
        return f"{run.rule} in {tool}"
    if not run.failed:
        return f"{label} fails"
    if run.kind == Kind.COMMAND_NOT_FOUND:
        missing = subject.word or "".join(evidence.split(":")[-2:])
        return f"no command {_ending(missing.removeprefix('./'))}"
    if run.kind == Kind.NOT_FOUND and subject.is_path:
        return NO_PATH + _ending(from_folder(subject.word, failure))
    if run.kind in words("network_kinds") and run.category is Category.API:
        host = _HOST.search(evidence)
        return f"{run.kind} at {host[0] if host else tool}"
    is_local = run.category is Category.OTHER or run.kind == Kind.PERMISSION_DENIED
    if is_local and run.kind != Kind.CRASH and (folders := _HIDDEN_FOLDER.findall(evidence)):
        return f"{TROUBLE_IN}{folders[-1]}"
    if not evidence or ((run.rule or "").startswith("exit.") and run.kind == Kind.NOT_FOUND):
        return f"{run.kind} in {label}" if remedies else ""
    if run.kind not in words("vague_kinds") and run.category is not Category.INTERFACE:
        return f"{run.rule} in {label}"
    use = replace(failure.use(), argv=(tool, *failure.argv[1:], subject.word))
    if run.category is Category.INTERFACE:
        tool = label
    message = re.sub(r"[^\w…]*…\W*", " … ", "".join(template_of(use)))
    if not re.search(r"\w+ \w", message):  # all of it is in quotes, as in a JSON body
        message = re.sub(r"\d+", "", evidence)
    return f"{tool}: {' '.join(message.split()[:_MOST_WORDS])}"


def _ending(path: str) -> str:
    """Enough to tell it from other files, whichever folder it was typed from."""
    return "/".join(path.split("/")[-2:])
