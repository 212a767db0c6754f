"""Check logged MCP calls against a server's answer to `tools/list`. Nothing is started."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from logmine.failure import ErrorKind, LogmineError, trying_to
from logmine.records.forms import Typed
from logmine.records.verdict import Misuse
from logmine.verification.checks import Answer, Checked, FormCheck, Name
from logmine.verification.results import HINT, Basis
from logmine.verification.schemas import answer_for_name, faults_in

_VALID = Answer.accepted("The arguments fit the schema.", Basis.SCHEMA)
_LISTED = Answer.accepted("The server lists this tool.", Basis.SCHEMA)
_GONE = Answer.refused("The server does not list this tool.", Basis.SCHEMA)
_ON_ANOTHER_PAGE = Answer.unknown("The file lacks this tool, but is only one page of the list.")
_MAY_HAVE_BEEN_DOWN = Answer.unknown("It worked in other calls, so the server may have been down.")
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
        self._by_plain_name = {plain_name(name): each for name, each in self._schemas.items()}
        self._is_whole = listing.next_cursor is None

    def check(self, invocations: Sequence[Typed]) -> dict[Typed, Checked]:
        # The server's own spelling wins, and then one with `-`, which sorts before `_`.
        logged = sorted((typed.subcommand for typed in invocations), reverse=True)
        spellings = {plain_name(name): name for name in (*logged, *self._schemas)}
        tools = {n: n if n in self._schemas else spellings[plain_name(n)] for n in logged}
        existed = {tools[typed.subcommand] for typed in invocations if typed.worked}
        return {
            typed: self._check(typed, tools[typed.subcommand], existed) for typed in invocations
        }

    def answer(self, names: Sequence[Name]) -> dict[Name, Answer]:
        return {name: self._answer(*name) for name in names}

    def _answer(self, tool: str, token: str) -> Answer:
        name = tool or token
        if (schema := self._schemas.get(name, self._by_plain_name.get(plain_name(name)))) is None:
            return _GONE if self._is_whole else _ON_ANOTHER_PAGE
        return answer_for_name(token, schema) if tool else _LISTED

    def _check(self, typed: Typed, tool: str, existed: set[str]) -> Checked:
        listed, schema = self._answer("", tool), self._schemas.get(tool)
        found = [] if schema is None else faults_in(typed, schema)

        def check(token: str, answer: Answer) -> FormCheck:
            return FormCheck(Name(tool, token), answer, token in typed.parameters)

        faults = tuple(check(*fault) for fault in found)
        if not typed.rejected:
            fine = [check(n, _VALID) for n in typed.parameters if listed.accepts and not faults]
            return Checked(None, (FormCheck(Name("", tool), listed), *faults, *fine))
        if typed.kind == Misuse.UNKNOWN_SUBCOMMAND:
            if tool in existed and listed.accepts:
                listed = _MAY_HAVE_BEEN_DOWN
            return Checked(FormCheck(Name("", tool), listed), faults)
        token = typed.token or ""
        if schema is None:
            return Checked(check(token, listed))
        own = [each for each in faults if _last_part(each.form.token) == _last_part(token)]
        blamed = next(iter(own if token else faults), None)
        answer = blamed.answer if blamed else _without_fault(typed, schema, faults)
        return Checked(check(token, answer), tuple(each for each in faults if each is not blamed))


def plain_name(name: str) -> str:
    """Clients log `_` for what a model may not use in a name. Codex and pi do so for `-` too."""
    return re.sub(r"\W", "_", name)


def _without_fault(typed: Typed, schema: dict[str, Any], faults: Sequence[FormCheck]) -> Answer:
    """The schema finds nothing wrong with a parameter that the server rejected in the logs."""
    token = typed.token or ""
    if typed.kind == Misuse.UNKNOWN_FLAG:
        return answer_for_name(_last_part(token), schema)
    if _BY_A_SCHEMA.search(typed.message):
        # The server may have named another part of a value than the schema does.
        inner = (check.answer for check in faults if token in check.form.token.split("."))
        return next(inner, _VALID)
    return Answer.unknown(
        "It fits the schema, but the server's own code rejected it, and may again."
    )


def _last_part(name: str) -> str:
    return name.rpartition(".")[2]


def _read(path: Path) -> _Listing:
    """The file holds the JSON-RPC response, its result, or only the list of tools."""
    with trying_to(f"read {path}", ErrorKind.INPUT, "unreadable_spec", HINT):
        content = path.read_bytes()
    try:
        document = json.loads(content)
        if isinstance(document, dict):
            document = document.get("result", document)
        listing = {"tools": document} if isinstance(document, list) else document
        return msgspec.convert(listing, _Listing)
    except (ValueError, RecursionError) as error:
        message = f"{path} is not a server's answer to tools/list: {error}."
        raise LogmineError(ErrorKind.INPUT, "bad_spec", message, HINT) from error
