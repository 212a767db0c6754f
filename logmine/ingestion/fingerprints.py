"""Digests of the code and rules behind stored results. A new digest makes those results stale."""

from __future__ import annotations

from functools import cache
from hashlib import blake2b
from pathlib import Path

from logmine.failure import ErrorKind, LogmineError

_PACKAGE = Path(__file__).parent.parent
_SOURCES = (".py", ".toml", ".json", ".sql")
VERDICT_SOURCES = (
    "records/call.py", "records/verdict.py", "shell", "grammar", "classify", "store/rows.py",
    "store/sql/create_verdicts.sql",
)  # fmt: skip


def readers_fingerprint() -> str:
    return _digest("readers")


def verdicts_fingerprint(rules: Path | None) -> str:
    built_in = _digest(*VERDICT_SOURCES)
    if rules is None:
        return built_in
    try:
        text = rules.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise LogmineError(
            ErrorKind.INPUT,
            "unreadable_rules",
            f"Cannot read the rules file {rules}: {error.strerror}.",
            "logmine rules check --help",
        ) from error
    return blake2b(f"{built_in}{text}".encode(), digest_size=6).hexdigest()


@cache
def _digest(*names: str) -> str:
    digest = blake2b(digest_size=6)
    for name in names:
        top = _PACKAGE / name
        for file in sorted(top.rglob("*"), key=Path.as_posix) if top.is_dir() else [top]:
            if file.suffix in _SOURCES:
                digest.update(file.read_text(encoding="utf-8").encode())
    return digest.hexdigest()
