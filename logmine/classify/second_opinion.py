"""Let the wording of a failure explain it, or correct a rule that goes by a few common words."""

from __future__ import annotations

import re

from msgspec.structs import replace

from logmine.classify.causes import Cause, cause_of_reading
from logmine.classify.plan import Actor
from logmine.classify.rulebook import RuleBook
from logmine.classify.scene import Scene
from logmine.classify.schema import Rule, Tier
from logmine.classify.speech import sole_speech, speaks_for_its_subject, speech_around
from logmine.classify.wording.message import find_message
from logmine.classify.wording.reading import Reading, read_message
from logmine.records.verdict import Category

_REFUTED = 0.05  # a loose rule yields if its category is less likely than this
_NO_EXPLANATION = (None, "stack.own-code")
_BUG = re.compile(
    r"(?m)^(?:(?:Key|Index|Attribute|Type|Reference|Recursion|UnboundLocal|ZeroDivision)Error\b"
    r"|panic: runtime error|.*Segmentation fault)"
)


def reconsider(cause: Cause, actor: Actor, scene: Scene, book: RuleBook) -> Cause:
    """The same cause, unless the wording tells more. A user's rule always stands."""
    rule = book.built_in.get(cause.rule or "")
    is_unexplained = cause.rule in _NO_EXPLANATION or bool(rule and rule.kind == "unclassified")
    is_loose = (
        _is_loose(rule) and not actor.has("@utility") if rule else cause.rule == "exit.runner"
    )
    wants_a_token = bool(rule and _wants_a_token(rule, cause))
    if not cause.evidence or not (is_unexplained or is_loose or wants_a_token):
        return cause
    text = speech_around(cause.evidence, actor, scene)
    message = find_message(text)
    if not message.lines:
        return cause
    reading = read_message(message, actor, book.weights)
    if reading.category is cause.category:
        return _with_best_token(cause, rule, reading, actor) if rule else cause
    is_refuted = cause.category is Category.OTHER or reading.chances[cause.category] < _REFUTED
    yields = is_unexplained or (is_loose and is_refuted)
    if yields and reading.is_sure and _fits(reading, cause, actor, text, scene, book):
        return cause_of_reading(reading)
    return cause


def _is_loose(rule: Rule) -> bool:
    """Whether it goes by a few common words, so that the rest of a message may overrule it."""
    is_general = rule.source == "general.toml" and rule.tier in (Tier.GENERAL, Tier.VAGUE)
    return is_general and rule.kind != "timeout"


def _wants_a_token(rule: Rule, cause: Cause) -> bool:
    return rule.category is Category.INTERFACE and (rule.tier is Tier.VAGUE or not cause.token)


def _fits(
    reading: Reading, cause: Cause, actor: Actor, text: str, scene: Scene, book: RuleBook
) -> bool:
    """Whether the structure of the call leaves room for what the words suggest."""
    is_workload = reading.category is Category.WORKLOAD
    if cause.kind == "crash":  # its frames have told whose code threw
        return not is_workload and not _BUG.search(text)
    if actor.has("@utility"):
        is_signed = reading.line.startswith(f"{actor.identity.program}: ")
        is_systems_reason = "': " in reading.line  # as in `cannot remove 'a': I/O error`
        return is_signed and not is_workload and not is_systems_reason
    if is_workload:  # a neighbour such as `grep -n` prints what looks like findings
        return bool(sole_speech(actor, scene))
    is_well_known = actor.identity.program in book.well_known
    if reading.category is Category.INTERFACE and is_well_known and not reading.token:
        return False  # its parser's complaints have rules
    is_telling = reading.category is not Category.OTHER or cause.category is Category.OTHER
    return is_telling and not speaks_for_its_subject(actor, text)


def _with_best_token(cause: Cause, rule: Rule, reading: Reading, actor: Actor) -> Cause:
    """A rule often knows that an argument was rejected, but not which."""
    if not reading.kind or not reading.token:
        return cause
    if rule.tier is Tier.VAGUE:
        is_better = True
    elif cause.token is None:
        is_any_misuse = cause.kind == "invalid_value" and reading.kind != "unknown_flag"
        is_better = is_any_misuse or reading.kind == cause.kind
    else:
        is_typed = cause.kind == "missing_argument" or cause.token in " ".join(actor.argv)
        is_better = not is_typed or (cause.kind, reading.kind) == ("unknown_flag", "invalid_value")
    if not is_better:
        return cause
    return replace(cause, kind=reading.kind, token=reading.token, evidence=reading.line)
