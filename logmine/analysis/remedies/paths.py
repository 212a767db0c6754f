"""A path that did not exist: the agent was in another folder, or the file has another name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from logmine.analysis.remedies.purpose import (
    Purpose,
    arguments_of,
    folder_of,
    from_folder,
    purpose_of,
    roles_of,
)
from logmine.analysis.remedies.sequel import Sequel
from logmine.analysis.retries.threads import Step
from logmine.grammar.vocabulary import is_misspelling
from logmine.records.remedy import Action, Remedy
from logmine.records.verdict import Outcome

_ABSOLUTE = re.compile(r"[/~$]|\w:")


def other_folder(sequel: Sequel, path: str) -> Iterator[Remedy]:
    """`path` is empty where the message names none, as when a folder has no package.json."""
    failure, retry = sequel.failure, sequel.retry
    if not failure.argv or _ABSOLUTE.match(path):
        return
    if retry and arguments_of(retry) == arguments_of(failure):
        if folder_of(retry) != folder_of(failure) and sequel.is_cured_in(retry):
            yield Remedy(Action.CHANGE_FOLDER, "", "", True, retry.call.id)
            return
        if sequel.is_cured_in(retry):
            return
    path = posixpath.normpath(path) if path else ""
    for step in sequel.soon if path else ():
        is_same = step.lead.program == failure.lead.program and not step.lead.failed
        if is_same and any(
            _is_seen_from_elsewhere(path, word, step, failure) for word in step.argv[1:]
        ):
            yield Remedy(Action.CHANGE_FOLDER, "", "", True, step.call.id)
            return
    # The path starts with the very folders that the shell is already in.
    parts, folder = path.split("/"), folder_of(failure)
    if path and any(folder.endswith("/" + "/".join(parts[:n])) for n in range(1, len(parts) + 1)):
        yield Remedy(Action.CHANGE_FOLDER)


def _is_seen_from_elsewhere(path: str, word: str, step: Step, failure: Step) -> bool:
    """Whether the word names a file that `path` would name from a folder above or below."""
    here = folder_of(failure)
    whole = posixpath.normpath(posixpath.join(folder_of(step), word))
    base = whole.removesuffix(f"/{path}")
    is_above = here.startswith(f"{base}/")
    is_below = base.startswith(f"{here}/") and "/" in path
    return base != whole and (is_above or is_below)


def near_path(sequel: Sequel, path: str) -> Iterator[Remedy]:
    """A file that a later step found, with the same name nearby or nearly that name here."""
    missing, failed = from_folder(path, sequel.failure), sequel.failure.lead.program
    folder, name = posixpath.split(missing)
    stem = name.rpartition(".")[0] or name
    for step in sequel.later:
        if step.lead.outcome is not Outcome.OK or step.lead.program in ("find", "test", "["):
            continue
        roles = roles_of(step, sequel.book)
        if step.argv and "@utility" not in roles and step.lead.program != failed:
            continue  # its arguments may be no paths at all
        is_search = "@matcher" in roles  # its first argument is a pattern
        for word in step.argv[-1 if is_search else 1 :][:8] or [step.call.target or ""]:
            if stem[:4] not in word or "*" in word or " " in word:
                continue
            found = from_folder(word, step)
            if found == missing:
                return  # it has been made
            its_folder, its_name = posixpath.split(found)
            is_renamed = its_folder == folder and (
                its_name.rpartition(".")[0] == stem or _is_misspelt(name, its_name)
            )
            is_moved = its_name == name and _are_near(folder, its_folder)
            if (is_renamed or is_moved) and purpose_of(step, sequel.book) is not Purpose.EDIT:
                yield Remedy(Action.CORRECT_PATH, found, missing, True, step.call.id)
                return


def _is_misspelt(name: str, other: str) -> bool:
    is_same_type = posixpath.splitext(name)[1] == posixpath.splitext(other)[1]
    return is_same_type and is_misspelling(name, other)


def _are_near(one: str, other: str) -> bool:
    """Many folders have an index.ts, so the two may differ by one folder at most on each side."""
    first, second = set(one.split("/")) - {""}, set(other.split("/")) - {""}
    return len(first - second) <= 1 and len(second - first) <= 1
