"""Tell whether a tool's result shows a failure that its server or client did not flag."""

import re
from typing import Any

from logmine.readers.loose import LENIENT, as_json, mapping, mappings, text
from logmine.records.call import Call

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_READS = frozenset(("read", "cat", "view", "open"))
_FETCHES = _READS | {"get", "load", "show", "download", "fetch", "head", "tail"}
_FILES = frozenset(("file", "files", "blob"))
_LOGS = frozenset(("log", "logs", "console", "stdout", "stderr", "output"))

_DECORATION = r"(?:[\s#*_\[<❌✗✖⚠️🚫⛔]|Result\n)*+"
_LABELLED = re.compile(
    _DECORATION + r"(?:(?i:(?:(?:api|http|mcp|tool|server|internal|unexpected|validation|input"
    r"|execution|authentication|authorization|auth|connection|network|request|database|query"
    r"|operation|fatal) ){0,3}(?:error|exception)(?: \(?-?\d{1,6}\)?)?|fatal|failed|failure"
    r"|(?:(?:tool|execution|validation|authentication|request|query|operation|connection) ){1,2}"
    r"failed)|(?:[\w.]{1,60}(?:Error|Exception)))"
    r"(?:[*_]*+ ?[:\uff1a>\]!]| - | *\n)"
    r"(?![ *_]*+(?i:none|null|false|no|0|\d+ ?/ ?\d+)\s*(?:[\n,]|\Z))"
)
# A document can open with such words too, so they count only in a short result.
_SENTENCE = re.compile(
    _DECORATION + r"(?:Error (?!handling|reporting|tracking|logging|monitoring)"
    r"(?:\w+ing|in|while|during|from|on)\b.{0,200}:"
    r"|An? (?:\w+ )?(?:error|exception) (?:has )?occurred"
    r"|(?:Failed to|Unable to|Could not|Couldn't|Cannot) (?!find any)\w"
    r"|Unknown (?:tool|parameter|argument)|Invalid (?:param|argument|input|request)"
    r"|Missing required|Traceback \(most recent call last\))"
)
_LONGEST_SENTENCE_RESULT = 2_000
_LONGEST_JSON = 100_000

_FAILURE_KEY = re.compile(r'"(?i:success\w*|succeeded|is_?success|ok|is_?error|errors?|status)"')
_SUCCESS_FLAGS = ("success", "ok", "succeeded", "successful", "issuccess")
_GOOD_STATUSES = ("ok", "success", "succeeded", "completed", "done", 200)
_BAD_STATUSES = ("error", "fail", "failed", "failure")
# What a failure says about itself, unlike the fields of a record that the tool looked up.
_ABOUT_FAILURE = re.compile(
    r"errors?\w*|(?:http)?status(?:code)?|message|msg|code|type|details?|reason|hints?|help"
    r"|suggestions?|tool|requestid|timestamp|jsonrpc|retry\w*|trace\w*|stack"
)
_PAYLOADS = frozenset(("data", "result", "results", "items", "rows"))
_RECORD_KEYS = frozenset(("id", "name", "title", "status", "state"))


def message_of(result: dict[str, Any]) -> str:
    """What a result in the protocol's own form says: its text, or else its structured content."""
    content = result.get("content")
    said = text(content) or "\n".join(
        filter(None, (text(b.get("text")) for b in mappings(content)))
    )
    structured = mapping(result.get("structuredContent") or result.get("structured_content"))
    is_told = result.get("isError") or _says_failure(said)
    if structured and (not said.strip() or (not is_told and _is_failure(structured))):
        return as_json(structured)
    return said


def shows_failure(call: Call, result: str) -> bool:
    """Whether a tool's result is a failure's message, and not data."""
    if not _says_failure(result):
        return False
    name = (call.tool or "").rpartition("__")[2]
    words = {word.lower() for word in _WORD.findall(name)}
    # A file or a log that was read can hold any text.
    if (words & _FETCHES and words & _FILES) or (words & _READS and call.target):
        return False
    return not words & _LOGS or result.lstrip().startswith("{")


def _says_failure(result: str) -> bool:
    start = result[:300].lstrip()
    if not start.startswith("{"):
        is_short = len(result) <= _LONGEST_SENTENCE_RESULT
        return bool(_LABELLED.match(start) or (is_short and _SENTENCE.match(start)))
    if len(result) > _LONGEST_JSON or not (_FAILURE_KEY.search(result) or '"result"' in start):
        return False
    try:
        return _is_failure(LENIENT.raw_decode(result.lstrip())[0])
    except (ValueError, RecursionError):
        return False


def _is_failure(result: dict[str, Any]) -> bool:
    if result.keys() == {"result"}:  # how the Python SDKs wrap a function's return value
        inner = result["result"]
        return _says_failure(inner) if isinstance(inner, str) else _has_failed(mapping(inner))
    return _has_failed(result)


def _has_failed(result: dict[str, Any]) -> bool:
    fields = {key.lower().replace("_", ""): value for key, value in result.items()}
    if any(mapping(fields.get(key)).get("isError") is True for key in ("result", "response")):
        return True  # it passes on another server's result
    for flag in _SUCCESS_FLAGS:
        if isinstance(fields.get(flag), bool):
            return not fields[flag]
    if isinstance(fields.get("iserror"), bool):
        return bool(fields["iserror"])
    status = text(fields.get("status")).lower() or fields.get("status")
    if status in _GOOD_STATUSES:
        return False
    others = {key for key, value in fields.items() if value and not _ABOUT_FAILURE.fullmatch(key)}
    error = fields.get("error")
    if not (error is True or (error and isinstance(error, str | dict | list))):
        errors = fields.get("errors")
        return not others and (status in _BAD_STATUSES or bool(mappings(errors)))
    opens_as_record = next(iter(fields)) in others and fields.keys() & _RECORD_KEYS
    return len(others) < 3 and not others & _PAYLOADS and not opens_as_record
