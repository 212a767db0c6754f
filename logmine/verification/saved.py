"""A file of forms: their names and counts, and one build's answer to each.

Files of every release must stay readable, so a change to these records needs a new `FORMAT`.
"""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from logmine.failure import ErrorKind, LogmineError
from logmine.grammar.vocabulary import is_known_verb
from logmine.records.forms import CallGroup, Typed
from logmine.verification.checks import Answer, Answerer, Checked, Name, Standing
from logmine.verification.comparison import Past, Seen
from logmine.verification.results import HINT

FORMAT = 1
_HEADER = """\
# What agents type, and one build's answer to each form. `logmine verify --forms` holds a build
# to it. `--save` writes it anew, and keeps no other comment.
"""
_WORD = r"(?:--?|[$@])?\w[\w.:-]{0,127}"
_FORM = re.compile(rf"(?:(?!-){_WORD} ){{0,8}}{_WORD}", re.ASCII)


class Said(StrEnum):
    ACCEPTED = "accepted"
    REFUSED = "refused"
    UNDECIDED = "undecided"


class SavedForm(Struct, frozen=True, forbid_unknown_fields=True):
    answer: Said
    calls: Annotated[int, Meta(ge=0, lt=2**48)] = 0


class FormsFile(Struct, frozen=True):
    tool: str
    forms: dict[Name, SavedForm]
    path: str = ""  # as the user named it, if it was read


class _Document(Struct, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1, le=FORMAT)]
    tool: Annotated[str, Meta(pattern=r"\A[^\x00-\x1f\x7f]{1,200}\Z")]
    forms: dict[str, Any]


_PASTS = {Said.ACCEPTED: Past.SAVED, Said.REFUSED: Past.REJECTED, Said.UNDECIDED: Past.UNPROVEN}


def read_forms(typed: str) -> FormsFile:
    path, reason, where = Path(typed).expanduser(), "bad_forms", ""
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if isinstance(version := content.get("format"), int) and version > FORMAT:
            reason = "newer_forms"
            raise ValueError(f"it has format {version}, so upgrade logmine")
        document, forms = msgspec.convert(content, _Document, strict=False), {}
        for key, entry in document.forms.items():
            where = f" in the form {key[:80]!r}"
            if not _FORM.fullmatch(" ".join(key.split())):
                raise ValueError("only names of subcommands, and then of one flag, may be")
            if (name := Name.of(key.split())) in forms:
                raise ValueError("the names of another form are")
            forms[name] = msgspec.convert(entry, SavedForm, strict=False)
        return FormsFile(document.tool, forms, typed)
    except OSError as error:
        message, reason = f"Cannot read {path}: {error.strerror}.", "unreadable_forms"
    except UnicodeDecodeError:
        message = f"{path} is not UTF-8 text, as a file of forms must be."
    except (ValueError, RecursionError) as error:
        message = f"{path} cannot be read as a file of forms: {error}{where}."
    raise LogmineError(ErrorKind.INPUT, reason, message, HINT)


def to_toml(file: FormsFile) -> str:
    """One line for each form, so that a diff shows just the forms that changed."""
    lines = [
        f'"{" ".join(name.words)}" = {{ answer = "{entry.answer}", calls = {entry.calls} }}\n'
        for name, entry in sorted(file.forms.items(), key=lambda item: item[0].words)
    ]
    tool = json.dumps(file.tool, ensure_ascii=False)
    return f"{_HEADER}format = {FORMAT}\ntool = {tool}\n\n[forms]\n{''.join(lines)}"


def seen_in_file(file: FormsFile, answers: Mapping[Name, Answer]) -> Iterator[Seen]:
    """A subcommand that is not accepted stands for all the forms below it."""
    for name, entry in file.forms.items():
        words = name.words
        if not any(
            (above := file.forms.get(parent := Name.of(words[:depth])))
            and not answers[parent].accepts
            and above.answer in (Said.ACCEPTED, entry.answer)
            for depth in range(1, len(words))
        ):
            # The saved build met the same empty home folder, so a plugin is no excuse.
            yield Seen(name, _PASTS[entry.answer], replace(answers[name], excuse=""), entry.calls)


def updated(
    file: FormsFile, groups: Sequence[CallGroup], checks: Mapping[Typed, Checked], asked: Answerer
) -> FormsFile:
    """A new word is kept only if it proves to be a name: otherwise it may be private data."""
    counts: Counter[Name] = Counter()
    refused = set()
    for group in groups:
        found = [c for t in group.invocations if t in checks for c in checks[t].all if c.is_name]
        refusals = {check.form for check in found if check.answer.standing is Standing.REFUSED}
        for name in refusals | {check.form for check in found if check.answer.accepts}:
            if _FORM.fullmatch(" ".join(name.words)):
                counts[name] += group.calls
        refused |= refusals
    # An argument that was typed in the place of a subcommand is rejected as one, too.
    rejected = {checked.blamed.form for checked in checks.values() if checked.blamed}
    words = {name for name in rejected if not (name.is_flag or is_known_verb(name.token))}
    refused -= {name for name in words if counts[name] < 2}
    forms = {}
    # Each form is asked by its names alone, just as it will be when the file is read.
    for name, answer in asked.answer(sorted({*file.forms, *counts})).items():
        old = file.forms.get(name)
        if old or answer.accepts or (name in refused and answer.standing is Standing.REFUSED):
            said = Said.REFUSED if answer.standing is Standing.REFUSED else Said.UNDECIDED
            if old and answer.standing is Standing.UNASKED:
                said = old.answer
            # Whoever saves may have fewer logs, or the same ones again.
            calls = max(counts[name], old.calls if old else 0)
            forms[name] = SavedForm(Said.ACCEPTED if answer.accepts else said, calls)
    return FormsFile(file.tool, forms)
