"""Save, find and delete baseline files."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from logmine.analysis.compare.baseline import live_side
from logmine.analysis.compare.baseline_format import FORMAT, Baseline
from logmine.api.overwriting import Content, reporting_failure, write_file
from logmine.failure import ErrorKind, LogmineError
from logmine.nearest import did_you_mean, nearest
from logmine.records.listings import SavedBaseline
from logmine.store.locations import baselines_folder

_NAME = re.compile(r"\w[\w .+@-]{0,79}")
_SAVE = "logmine baseline save --help"
_LIST = "logmine baseline list"


class _Header(Struct):
    format: int


def save_baseline(baseline: Baseline, *, output: Path | None, overwrite: bool) -> Path:
    """Write to the file or into the folder `output`, or else among the named baselines."""
    path = baselines_folder() if output is None else output.expanduser()
    if output is None or path.is_dir():
        path /= _file_name(baseline.name)
    with reporting_failure(path, Content.BASELINE):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, _encode(baseline), Content.BASELINE, force=overwrite)
    return path


def load_baseline(name_or_file: str | Path) -> Baseline:
    """Read a named baseline or a file. A name wins over a file of that name in this folder."""
    text = str(name_or_file)
    if isinstance(name_or_file, str) and text in _names():
        return _read(baselines_folder() / f"{text}.json")
    path = Path(text).expanduser()
    if not os.path.isfile(path):
        raise _unknown(text, f"There is no baseline or file named {text!r}.")
    return _read(path)


def list_baselines() -> list[SavedBaseline]:
    return [summarise_file(baselines_folder() / f"{name}.json") for name in _names()]


def summarise_file(path: Path) -> SavedBaseline:
    try:
        baseline = _read(path)
    except LogmineError as error:
        return SavedBaseline(name=path.stem, path=str(path), problem=error.message)
    report = baseline.side.report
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


def delete_baseline(name: str) -> Path:
    """Delete a named baseline, and never any other file."""
    if name not in _names():
        raise _unknown(name, f"There is no baseline named {name!r}.")
    path = baselines_folder() / f"{name}.json"
    try:
        path.unlink()
    except OSError as error:
        message = f"Cannot delete {path}: {error.strerror}."
        raise LogmineError(ErrorKind.OUTPUT, "undeletable_baseline", message, _LIST) from error
    return path


def _names() -> list[str]:
    return sorted(path.stem for path in baselines_folder().glob("*.json"))


def _file_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise LogmineError(
            ErrorKind.USAGE,
            "bad_baseline_name",
            f"{name!r} cannot name a baseline: use up to 80 letters, digits, spaces and . _ - + @, "
            "starting with a letter or digit. To choose the file, use --output.",
            _SAVE,
        )
    return f"{name}.json"


def _unknown(name: str, message: str) -> LogmineError:
    names = _names()
    message += did_you_mean(nearest(name, names))
    return LogmineError(ErrorKind.INPUT, "unknown_baseline", message, _LIST if names else _SAVE)


def _encode(baseline: Baseline) -> bytes:
    return f"{_lay_out(msgspec.to_builtins(baseline))}\n".encode()


def _lay_out(value: object, margin: str = "") -> str:
    """JSON with a line for each record, which keeps the file short and its diffs readable."""
    inner = f"{margin}  "
    if isinstance(value, dict) and _has_records(value.values()):
        lines = (
            f"{inner}{json.dumps(key)}: {_lay_out(item, inner)}" for key, item in value.items()
        )
        return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
    if isinstance(value, list | tuple) and _has_records(value):
        return "[\n" + ",\n".join(inner + _lay_out(item, inner) for item in value) + f"\n{margin}]"
    return json.dumps(value)


def _has_records(values: Iterable[object]) -> bool:
    return any(
        isinstance(each, dict) or (isinstance(each, list | tuple) and _has_records(each))
        for each in values
    )


def _read(path: Path) -> Baseline:
    try:
        document = json.loads(path.read_bytes())
        version = msgspec.convert(document, _Header).format
        if version > FORMAT:
            raise LogmineError(
                ErrorKind.INPUT,
                "newer_baseline",
                f"{path} has format {version}, from a newer logmine. This one reads {FORMAT}. "
                "Upgrade logmine, or save the baseline again.",
                _SAVE,
            )
        baseline = msgspec.convert(document, Baseline)
        live_side(baseline)  # this also checks the names of its categories and periods
        return baseline
    except OSError as error:
        message = f"Cannot read {path}: {error.strerror}."
        raise LogmineError(ErrorKind.INPUT, "unreadable_baseline", message, _LIST) from error
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        message = f"{path} is damaged, or is not a baseline: {error}. Restore it or save it again."
        raise LogmineError(ErrorKind.INPUT, "damaged_baseline", message, _SAVE) from error
