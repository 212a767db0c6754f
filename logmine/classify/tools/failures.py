"""The cause of a tool's failure, and whether its caller or the tool itself is at fault."""

import re
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from logmine.classify.causes.cause import StatedCause, cause_of_guess, cause_of_rule, unexplained
from logmine.classify.causes.evidence import cause_line, telling_line
from logmine.classify.causes.tokens import captured_token, suggestion_near
from logmine.classify.line.commands import read_line
from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.hits import Hit, Output
from logmine.classify.rules.output import MAX_EVIDENCE, clean, line_at
from logmine.classify.rules.schema import Tier
from logmine.classify.tools.parameters import (
    Sent,
    fits_the_call,
    is_confirmed,
    is_refuted,
    kind_and_parameter,
    named_path,
    read_sent,
)
from logmine.classify.wording.guess import guess_meaning
from logmine.classify.wording.message import find_message
from logmine.classify.wording.misuse import is_about_state
from logmine.grammar.vocabulary import words_in
from logmine.records.call import Call, Reason, Status
from logmine.records.verdict import Category, Kind, Misuse

# The rules for a validator's report that does not say what was checked.
_LATE_CHECK = "mcp.late-check"  # the SDK has most likely passed the arguments already
_UNNAMED_CHECK = "mcp.unnamed-check"
_EXCEPTION = "mcp.exception"
# It is the same for every complaint, and would fill the line of a list.
_PREAMBLE = re.compile(r"\A.{0,80}Invalid arguments for tool [\w.-]+: (?=\w)")
_GUESSED = (Category.LOGIC, Category.API, Category.AUTH)

_MESSAGE_KEYS = ("error", "errors", "message", "msg", "errormessage", "detail", "details", "reason")
_WRAPPING_KEYS = ("result", "content", "text")
_DEEPEST = 5


def cause_of_failure(call: Call, output: Output, book: RuleBook) -> StatedCause:
    if call.status is Status.TIMED_OUT:
        return StatedCause(Category.OTHER, Kind.TIMEOUT, "status.timed_out")
    data, sent = output.data, read_sent(call)
    hits = sorted((hit for hit in output.hits if _is_believed(hit, sent, book)), key=_precedence)
    hit = next((hit for hit in hits if not _yields(hit, hits, sent)), None)
    cause = _cause_of(hit, sent, data, book) if hit else unexplained(telling_line(data, book))
    if hit and cause.kind == Kind.TOOL_FAULT:
        detail = next(filter(None, map(_complaint, hits)), "")
        in_full = f"{hit.line.rstrip('[: ')}: {detail}".strip(": ")
        cause = replace(cause, evidence=in_full[:MAX_EVIDENCE] or hit.line)
    if call.reason is Reason.MALFORMED and cause.category is Category.OTHER:
        cause = StatedCause(
            Category.INTERFACE, Misuse.INVALID_VALUE, "status.malformed", cause.evidence
        )
    if cause.kind == Kind.UNCLASSIFIED and (not hit or hit.rule.id in book.built_in):
        cause = _guessed(cause.evidence or "", book) or cause
    is_in_json = (cause.evidence or "").startswith(("{", '"')) and call.output.startswith("{")
    evidence = line_at(data, 0) if is_in_json else cause.evidence
    return replace(cause, evidence=cause_line(evidence, data, book))


def _is_believed(hit: Hit, sent: Sent, book: RuleBook) -> bool:
    """A tool also passes on the complaints of programs and services that it calls."""
    rule = hit.rule
    if rule.category is not Category.INTERFACE or rule.id not in book.built_in:
        return True
    if rule.loose and is_about_state(hit.line):
        return False
    return bool(rule.programs and not rule.loose) or fits_the_call(hit, sent)


def _precedence(hit: Hit) -> tuple[bool, bool, bool, bool, int, bool]:
    """A tool's first line is its message. What follows often quotes the caller's own text."""
    rule = hit.rule
    own_words = rule.tier in (Tier.VERDICT, Tier.EXACT) and bool(rule.programs)
    is_later = hit.offset > 0 and not (own_words and rule.tier is Tier.VERDICT)
    says_nothing = rule.kind == Kind.UNCLASSIFIED
    is_built_in = rule.tier is not Tier.USER
    return is_built_in, not own_words, says_nothing, is_later, hit.rank, not rule.programs


def _yields(hit: Hit, hits: list[Hit], sent: Sent) -> bool:
    """A failed check is the tool's own fault, unless it was a check of the arguments."""
    if hit.rule.id not in (_LATE_CHECK, _UNNAMED_CHECK):
        return False
    complaints: dict[int, Hit] = {}
    for other in hits:
        if other.rule.category is Category.INTERFACE and other.rule.tier is Tier.EXACT:
            complaints.setdefault(other.offset, other)
    if any(is_refuted(each, sent) for each in complaints.values()):
        return False
    return hit.rule.id == _UNNAMED_CHECK or any(is_confirmed(c, sent) for c in complaints.values())


def _cause_of(hit: Hit, sent: Sent, data: bytes, book: RuleBook) -> StatedCause:
    rule = hit.rule
    if rule.id == _EXCEPTION and any(map(sent.has_name, words_in("scripts"))):
        return StatedCause(Category.WORKLOAD, Kind.SCRIPT_FAILED, rule.id, hit.line)
    if rule.category is not Category.INTERFACE:
        return cause_of_rule(rule, hit.line)
    if rule.id in book.built_in:
        kind, token = kind_and_parameter(hit, sent)
    else:
        kind, token = rule.kind, captured_token(hit)
    proposed = suggestion_near(hit, data, "", book)
    evidence = _complaint(hit) or _PREAMBLE.sub("", hit.line)
    return StatedCause(rule.category, kind, rule.id, evidence, token, proposed)


def _complaint(hit: Hit) -> str | None:
    """On one line, what a validator's report spreads over several."""
    if "keep" not in hit.captures:
        return None
    complaint = hit.captures["keep"].replace('\\"', '"')
    return f"{'.'.join(named_path(hit))}: {complaint}".lstrip(": ")[:MAX_EVIDENCE]


def _guessed(evidence: str, book: RuleBook) -> StatedCause | None:
    """The weights know command lines, so they are not asked about the shape of a tool's call."""
    message, command = find_message(evidence, book), read_line("tool", "bash", book).main
    guess = guess_meaning(message, command) if command and message.lines else None
    return cause_of_guess(guess) if guess and guess.is_sure and guess.category in _GUESSED else None


def tool_output(output: str) -> bytes:
    """The output for the rules. JSON gets its message put before it, on lines of its own."""
    if not output.lstrip().startswith("{"):
        return clean(output)
    message = ": ".join(dict.fromkeys(_messages(output, 0)))
    message = message or " ".join(output[:MAX_EVIDENCE].split())
    return clean(output) if message == output else (clean(f"{message}\n") + clean(output)).lstrip()


def _messages(value: object, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        value = _object_in(value) or value
    if isinstance(value, str) and value.strip():
        yield value
    elif isinstance(value, list) and value and depth < _DEEPEST:
        yield from _messages(value[0], depth + 1)
    elif isinstance(value, dict) and depth < _DEEPEST:
        fields = {key.lower().replace("_", ""): inner for key, inner in value.items()}
        keys = [key for key in _MESSAGE_KEYS if fields.get(key)] or _WRAPPING_KEYS
        for key in keys:
            yield from _messages(fields.get(key), depth + 1)


def _object_in(text: str) -> dict[str, object] | None:
    """The JSON object that the text opens with. Advice may follow it."""
    try:
        return msgspec.json.decode(text[: text.rfind("}") + 1], type=dict[str, object])
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None
