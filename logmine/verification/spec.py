"""Check logged MCP calls against a server's answer to `tools/list`. Nothing is started."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from logmine.failure import ErrorKind, LogmineError
from logmine.records.forms import Typed
from logmine.records.verdict import Misuse
from logmine.verification.checks import Answer, Check, Checked, accepted, refused, unknown
from logmine.verification.results import Basis
from logmine.verification.schemas import faults_in

_VALID = accepted(Basis.SCHEMA, "The arguments fit the schema.")
_LISTED = accepted(Basis.SCHEMA, "The server lists this tool.")
# How the MCP libraries, and the agents' clients, say that arguments did not fit a schema.
_BY_A_SCHEMA = re.compile(
    r"(?i)-32602|validat|invalid (?:arguments|param|input)|deserializ|invalid_(?:type|enum|value)"
    r"|params\b.* must|unexpected parameter|required (?:parameter|property)"
)


class _Tool(Struct, rename="camel"):
    name: str
    input_schema: dict[str, Any]


class _Listing(Struct, rename="camel"):
    tools: list[_Tool]
    next_cursor: str | None = None


class Spec:
    def __init__(self, path: Path) -> None:
        self.path = str(path)
        listing = _read(path)
        self._schemas = {tool.name: tool.input_schema for tool in listing.tools}
        # Clients log a name with `_` for the characters that a model may not use.
        for name, schema in list(self._schemas.items()):
            self._schemas.setdefault(re.sub(r"[^\w-]", "_", name), schema)
        self._is_whole = not listing.next_cursor

    def check_all(self, calls: Sequence[Typed]) -> dict[Typed, Checked]:
        existed = {typed.subcommand for typed in calls if typed.worked}
        return {typed: self._check(typed, typed.subcommand in existed) for typed in calls}

    def _check(self, typed: Typed, existed: bool) -> Checked:
        tool = typed.subcommand
        if (schema := self._schemas.get(tool)) is None:
            listed = refused(Basis.SCHEMA, "The server does not list this tool.")
            if not self._is_whole:
                listed = unknown("The file lacks this tool, but is only one page of the list.")
            faults = []
        else:
            listed = _LISTED
            faults = [Check(tool, name, answer) for name, answer in faults_in(typed, schema)]
        if not typed.rejected:
            fine = typed.parameters if listed.accepts and not faults else ()
            checks = (Check("", tool, listed), *faults, *(Check(tool, n, _VALID) for n in fine))
            return Checked(None, checks)
        if typed.kind == Misuse.UNKNOWN_SUBCOMMAND:
            if existed and listed.accepts:
                listed = unknown("It worked in other calls, so the server may have been down.")
            return Checked(Check("", tool, listed), tuple(faults))
        token = typed.token or ""
        if schema is None:
            return Checked(Check(tool, token, listed))
        own = [check for check in faults if _last_part(check.token) == _last_part(token)]
        if blamed := next(iter(own if token else faults), None):
            others = tuple(check for check in faults if check is not blamed)
            return Checked(Check(tool, token, blamed.answer), others)
        return Checked(Check(tool, token, _without_fault(typed, schema, faults)), tuple(faults))


def _without_fault(typed: Typed, schema: dict[str, Any], faults: Sequence[Check]) -> Answer:
    """The schema finds nothing wrong with a parameter that the server rejected in the logs."""
    token = typed.token or ""
    if typed.kind == Misuse.UNKNOWN_FLAG:
        if _declares(schema, _last_part(token)):
            return _VALID
        return unknown("The schema neither has this parameter nor forbids it.")
    if _BY_A_SCHEMA.search(typed.message):
        # The server may have named another part of a value than the schema does.
        inner = (check.answer for check in faults if token in check.token.split("."))
        return next(inner, _VALID)
    return unknown("It fits the schema, but the server's own code rejected it, and may again.")


def _declares(schema: object, name: str) -> bool:
    """Whether an object at any depth has a property of that name."""
    if isinstance(schema, list):
        return any(_declares(part, name) for part in schema)
    if not isinstance(schema, dict):
        return False
    properties = schema.get("properties")
    is_here = isinstance(properties, dict) and name in properties
    return is_here or _declares(list(schema.values()), name)


def _last_part(name: str) -> str:
    return name.rpartition(".")[2]


def _read(path: Path) -> _Listing:
    """The file holds the JSON-RPC response, its result, or only the list of tools."""
    try:
        document = json.loads(path.read_bytes())
        if isinstance(document, dict):
            document = document.get("result", document)
        return msgspec.convert(
            {"tools": document} if isinstance(document, list) else document, _Listing
        )
    except OSError as error:
        message, reason = f"Cannot read {path}: {error.strerror}.", "unreadable_spec"
    except (ValueError, RecursionError) as error:
        message, reason = f"{path} is not a server's answer to tools/list: {error}.", "bad_spec"
    raise LogmineError(ErrorKind.INPUT, reason, message, "logmine verify --help")
