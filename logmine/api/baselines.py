"""Save, find and delete baselines."""

import json
import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Unpack

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from logmine.analysis.compare.baseline import FORMAT, Baseline, freeze
from logmine.api.overwriting import Content, write_file
from logmine.api.result import Result
from logmine.api.selection import Selection, checking_arguments, selected
from logmine.api.sources import Location
from logmine.failure import ErrorKind, LogmineError, trying_to
from logmine.ingestion.fingerprints import rules_meaning
from logmine.nearest import did_you_mean, nearest
from logmine.render.views.baselines import (
    BaselineList,
    SavedBaseline,
    baselines_document,
    deleted_document,
    saved_document,
)
from logmine.store.locations import baselines_folder, rules_path
from logmine.store.queries import select_uses

_NAME = re.compile(r"\w[\w .+@-]{0,79}")
_SAVE = "logmine baseline save --help"
_LIST = "logmine baseline list"


class _Header(Struct):
    format: int


@checking_arguments
def save_baseline(
    name: str,
    tool: str,
    *,
    output: Location | None = None,
    force: bool = False,
    **selection: Unpack[Selection],
) -> Result:
    """Freeze a tool's present measurement, without logged text, for a later `compare`.

    Args:
        output: A file or folder to write to, instead of the user's data folder.
        force: Replace the file, whatever it holds.
        selection: As for `report`.
    """
    with selected(selection) as (connection, scope):
        uses = select_uses(connection, tool, scope)
        frozen = freeze(name, tool, uses, rules=rules_of(selection), now=datetime.now(UTC))
    path = write_baseline(frozen, None if output is None else Path(output), force=force)
    reference = name if output is None else str(path)
    timeless = {**selection, "since": None, "until": None}
    saved = replace(_summary(path), name=name)
    return Result(saved, lambda row: saved_document(row, reference), timeless)


def list_baselines() -> Result:
    """The baselines in the user's data folder."""
    return Result(BaselineList(saved_baselines()), baselines_document)


def saved_baselines() -> list[SavedBaseline]:
    return [_summary(path) for path in _named().values()]


@checking_arguments
def delete_baseline(name: str) -> Result:
    """Delete a baseline from the user's data folder, and never any other file."""
    if not (path := _named().get(name)):
        raise _unknown(name, f"There is no baseline named {name!r}.")
    with trying_to(f"delete {path}", ErrorKind.OUTPUT, "undeletable_baseline", _LIST):
        path.unlink()
    return Result(SavedBaseline(name=name, path=str(path)), deleted_document)


def rules_of(selection: Selection) -> str:
    return rules_meaning(rules_path(selection.get("rules")))


def write_baseline(baseline: Baseline, output: Path | None, *, force: bool) -> Path:
    """Write to the file or into the folder `output`, or else among the named baselines."""
    path = baselines_folder() if output is None else output.expanduser()
    if output is None or path.is_dir():
        if not _NAME.fullmatch(baseline.name):
            message = (
                f"{baseline.name!r} cannot name a baseline: use up to 80 letters, digits, spaces "
                "and . _ - + @, starting with a letter or digit. To choose the file, use --output."
            )
            raise LogmineError(ErrorKind.USAGE, "bad_baseline_name", message, _SAVE)
        path /= f"{baseline.name}.json"
    text = _lay_out(msgspec.to_builtins(baseline))
    write_file(path, f"{text}\n".encode(), Content.BASELINE, force=force)
    return path


def load_baseline(name_or_file: str | Path) -> Baseline:
    """Read a named baseline or a file. A name wins over a file of that name in this folder."""
    text = str(name_or_file)
    named = _named().get(text) if isinstance(name_or_file, str) else None
    path = named or Path(text).expanduser()
    if not (named or os.path.isfile(path)):
        raise _unknown(text, f"There is no baseline or file named {text!r}.")
    return _read(path)


def _summary(path: Path) -> SavedBaseline:
    try:
        baseline = _read(path)
    except LogmineError as error:
        return SavedBaseline(name=path.stem, path=str(path), problem=error.message)
    report = baseline.thaw(baseline.tool).report
    return SavedBaseline(
        name=path.stem,
        path=str(path),
        tool=baseline.tool,
        saved_at=baseline.saved_at,
        until=baseline.until,
        calls=report.calls,
        errors=report.errors,
        error_rate=report.error_rate,
    )


def _named() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in baselines_folder().glob("*.json")))


def _unknown(name: str, message: str) -> LogmineError:
    names = _named()
    message += did_you_mean(nearest(name, names))
    return LogmineError(ErrorKind.INPUT, "unknown_baseline", message, _LIST if names else _SAVE)


def _lay_out(value: object, margin: str = "") -> str:
    """JSON with a line for each record, which keeps the file short and its diffs readable."""
    inner = f"{margin}  "
    if isinstance(value, dict) and _has_records(value.values()):
        lines = (
            f"{inner}{json.dumps(key)}: {_lay_out(item, inner)}" for key, item in value.items()
        )
        return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
    if isinstance(value, list) and _has_records(value):
        return "[\n" + ",\n".join(inner + _lay_out(item, inner) for item in value) + f"\n{margin}]"
    return json.dumps(value)


def _has_records(values: Iterable[object]) -> bool:
    return any(
        isinstance(each, dict) or (isinstance(each, list) and _has_records(each)) for each in values
    )


def _read(path: Path) -> Baseline:
    with trying_to(f"read {path}", ErrorKind.INPUT, "unreadable_baseline", _LIST):
        content = path.read_bytes()
    try:
        document = json.loads(content)
        if (version := msgspec.convert(document, _Header).format) <= FORMAT:
            return msgspec.convert(document, Baseline)
    except (ValueError, RecursionError) as error:
        message = f"{path} is damaged, or is not a baseline: {error}. Restore it or save it again."
        raise LogmineError(ErrorKind.INPUT, "damaged_baseline", message, _SAVE) from error
    message = (
        f"{path} has format {version}, from a newer logmine. This one reads {FORMAT}. "
        "Upgrade logmine, or save the baseline again."
    )
    raise LogmineError(ErrorKind.INPUT, "newer_baseline", message, _SAVE)
