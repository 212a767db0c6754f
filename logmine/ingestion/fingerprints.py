"""Digests of the code and rules behind stored results. A new digest makes those results stale."""

from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path

from msgspec.structs import replace

from logmine.failure import ErrorKind, LogmineError
from logmine.store.snapshot import Stamp

_PACKAGE = Path(__file__).parent.parent
_SOURCES = (".py", ".toml", ".json", ".sql")
_HASH_BYTES = 6

# A reader asks the redactor which arguments to pass on whole.
READING_SOURCES = (
    "readers", "redact", "records/arguments.py", "records/call.py", "records/merge.py",
)  # fmt: skip
_CLASSIFIER = ("shell", "grammar", "classify")
VERDICT_SOURCES = (
    *_CLASSIFIER, "records", "recovery", "ingestion/judging.py", "store/rows.py",
    "store/sql/create_verdicts.sql", "store/sql/correct_subcommands.sql",
)  # fmt: skip


def archive_stamp() -> Stamp:
    """What a store must have for work that needs no verdict."""
    return Stamp(fingerprint="", redactor=_digest("redact"))


def current_stamp(rules: Path | None) -> Stamp:
    return replace(archive_stamp(), fingerprint=verdicts_fingerprint(rules))


def readers_fingerprint() -> str:
    return _digest(*READING_SOURCES)


def verdicts_fingerprint(rules: Path | None) -> str:
    """It is quick, since every command takes it. Any edit changes it, even to a comment."""
    built_in = _digest(*VERDICT_SOURCES)
    return built_in if rules is None else built_in + _hash([_read_rules(rules)])


def differ_only_in_rules(one: str, other: str) -> bool:
    """Whether the same code and built-in rules are behind two fingerprints of verdicts."""
    return one[: 2 * _HASH_BYTES] == other[: 2 * _HASH_BYTES]


def rules_meaning(rules: Path | None) -> str:
    """A slower digest of what gives the verdicts, which leaves out comments and layout."""
    texts = [(file.suffix, file.read_text(encoding="utf-8")) for file in _files(_CLASSIFIER)]
    texts += [(".toml", _read_rules(rules))] if rules else []
    return _hash([_without_comments(suffix, text) for suffix, text in texts])


@cache
def _without_comments(suffix: str, text: str) -> str:
    import ast
    import tomllib

    if suffix == ".toml":
        return "".join(map(repr, tomllib.loads(text).items()))
    if suffix != ".py":
        return text
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""  # a docstring
    return ast.unparse(tree)


def _read_rules(rules: Path) -> str:
    try:
        return rules.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise LogmineError(
            ErrorKind.INPUT,
            "unreadable_rules",
            f"Cannot read the rules file {rules}: {error.strerror}.",
            "logmine rules check --help",
        ) from error


@cache
def _digest(*names: str) -> str:
    return _hash([file.read_text(encoding="utf-8") for file in _files(names)])


def _files(names: Iterable[str]) -> Iterator[Path]:
    for top in (_PACKAGE / name for name in names):
        files = sorted(top.rglob("*"), key=Path.as_posix) if top.is_dir() else [top]
        yield from (file for file in files if file.suffix in _SOURCES)


def _hash(texts: Iterable[str]) -> str:
    return blake2b("".join(texts).encode(), digest_size=_HASH_BYTES).hexdigest()
