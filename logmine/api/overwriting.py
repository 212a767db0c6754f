"""Write the file that a user names. A slip in that name must not cost the only copy of anything.

A file is told by its content, and gives way only to a new one that leaves nothing to miss.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from enum import StrEnum
from pathlib import Path

from logmine.failure import OWN_HELP, ErrorKind, LogmineError, trying_to
from logmine.files import is_stream, replacing, write_whole
from logmine.phrasing import plural
from logmine.readers import export
from logmine.readers.detect import READERS
from logmine.readers.jsonl import HEAD_BYTES, read_head
from logmine.readers.loose import outlines
from logmine.readers.reading import Unreadable
from logmine.records.call import EXPORT_FORMAT, FORMAT_KEY, Origin
from logmine.store.snapshot import is_duckdb_file

# Only its name tells such a file from a result in Markdown.
_INSTRUCTIONS = re.compile(r"(?i)(?:agents|claude|gemini|skill|copilot-instructions)(?:\.\w+)?\.md")
_JSON_LINES = re.compile(rb'\s*\{".*\n\s*\{"')


class Content(StrEnum):
    RESULT = "a text file"  # in CSV or Markdown, nothing tells a result from other text
    TOML = "a TOML file"
    EXPORT = "an export"
    BASELINE = "a baseline"
    LOG = "a log"
    STORE = "a store or another DuckDB database"
    INSTRUCTIONS = "an agent's instructions"
    PARQUET = "a Parquet file that logmine cannot read as an export"
    BINARY = "an archive or other data that is not text"


def write_file(path: Path, data: bytes, content: Content, *, force: bool) -> None:
    with _reporting_failure(path, content):
        if content is not Content.RESULT:  # a file to keep, as against one to look at
            path.parent.mkdir(parents=True, exist_ok=True)
        if not force and not is_stream(path):
            _refuse_loss(path, content)
        write_whole(path, data)


@contextmanager
def writing_export(path: Path, *, force: bool) -> Iterator[Path]:
    """Yield a draft, since only the finished export shows whether it lacks any call."""
    with _reporting_failure(path, Content.EXPORT), replacing(path, private=True) as draft:
        yield draft
        if not force:
            _refuse_loss(path, Content.EXPORT, draft)


def _reporting_failure(path: Path, content: Content) -> AbstractContextManager[None]:
    reason = "unwritable_baseline" if content is Content.BASELINE else "unwritable_output"
    return trying_to(f"write {path}", ErrorKind.OUTPUT, reason, OWN_HELP)


def _refuse_loss(path: Path, new: Content, export_draft: Path | None = None) -> None:
    if not (path.exists() and path.stat().st_size):
        return
    old = _content_of(path)
    reason, what = "output_exists", str(old)
    if old is new is Content.BASELINE:  # the calls that it measured may be gone
        reason = "baseline_exists"
    elif old is new and export_draft and (lost := _only_in(path, export_draft)):
        what += f" with {lost} that the new one lacks"
    elif old is new:
        return
    message = (
        f"{path} holds {what}, and was left untouched. "
        "Choose another name, or replace it with --force."
    )
    raise LogmineError(ErrorKind.OUTPUT, reason, message, OWN_HELP)


def _content_of(path: Path) -> Content:
    try:
        head = read_head(path, HEAD_BYTES)
    except Unreadable:
        return Content.BINARY
    if is_duckdb_file(path):
        return Content.STORE
    if export.recognises(head):
        return Content.EXPORT if _is_export(path) else Content.PARQUET
    if _is_log(head):
        return Content.LOG
    if b"\0" in head:
        return Content.BINARY
    if any(keys.keys() >= {b"format", b"saved_at", b"tool"} for keys in outlines(head)):
        return Content.BASELINE
    if any(_INSTRUCTIONS.fullmatch(each.name) for each in (path, path.resolve())):
        return Content.INSTRUCTIONS
    with suppress(ValueError):
        if tomllib.loads(path.read_text(encoding="utf-8-sig")):
            return Content.TOML
    return Content.RESULT


def _is_log(head: bytes) -> bool:
    """JSON Lines of an unknown kind count too, unless they are logmine's regression cases."""
    if _JSON_LINES.match(head):
        return not any(keys.keys() >= {b"failed", b"worked"} for keys in outlines(head))
    return any(reader.recognises(head) for reader in READERS)


def _is_export(path: Path) -> bool:
    import polars as pl

    try:
        version = pl.read_parquet_metadata(path).get(FORMAT_KEY, "")
    except pl.exceptions.PolarsError:
        return False
    return version.isdecimal() and int(version) <= EXPORT_FORMAT


def _only_in(old: Path, new: Path) -> str:
    """What the old export has and the new one has not, in words. Empty if there is nothing."""
    import polars as pl

    had, has = (pl.scan_parquet(each, glob=False) for each in (old, new))
    if "origin" in had.collect_schema():  # such a copy gives way to a better file of its session
        best = has.group_by("agent", "session_id").agg(best=pl.col("origin").min())
        is_replaced = (pl.col("origin") > int(Origin.COPY)) & (pl.col("best") < pl.col("origin"))
        had = had.join(best, on=["agent", "session_id"], how="left").remove(is_replaced)
    had = had.filter(pl.col("tool").is_not_null())
    for what, rows in (("", pl.lit(True)), ("the output of ", pl.col("output") != "")):
        lost = had.filter(rows).join(has.filter(rows), on="id", how="anti")
        if count := lost.select(pl.len()).collect().item():
            return what + plural(count, "call")
    return ""
