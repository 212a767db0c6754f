"""Find a masked failure that no rule shows, by the wording of all that the command printed.

Most output is healthy, so the weights alone would raise many false alarms. The output must also
have the shape of a complaint, and come from a command that does not print other people's text.
"""

from __future__ import annotations

import re

from logmine.classify.causes import Cause, cause_of_reading
from logmine.classify.masking import asks_for_help
from logmine.classify.patterns import compiled
from logmine.classify.plan import Actor, Plan
from logmine.classify.rulebook import RuleBook
from logmine.classify.scene import Scene
from logmine.classify.speech import sole_speech, speaks_for_its_subject
from logmine.classify.wording.message import Message, find_message
from logmine.classify.wording.reading import read_message
from logmine.records.verdict import Category
from logmine.shell.flow import BACKGROUND, DIVERTED, SILENCED

_HEALTHY = 0.1  # the chance that all is well must be lower than this
_TERSE_LINES = 6
_ANSWERING = ("@utility", "@display", "@report", "@fetcher", "@relay", "@interpreter")
_RELAYING_VERBS = ("run", "exec", "get")
_JSON = re.compile(r'\s*+[\[{]\s*+["{]')
_ALARM = re.compile(r"(?:[\w.-]{1,40}: )?(?:[Ee]rror|ERROR|[Ff]atal|FATAL): ")
_OBJECTION = r"""
(?i)\b(?:no|not|cannot|unable|un(?:known|recogni[sz]ed|supported|expected|defined)|invalid)\b
(?i)\b(?:illegal|bad|wrong|missing|requires?d?|must|should|need(?:s|ed)?|only|already|neither)\b
(?i)\b(?:too|fail(?:ed|ure|s)?|fatal|denied|refused|expected)\b|n't\b|erro|exception
"""
_ANY_SIGN = _OBJECTION + r"(?i:\bfail|violation|problem)|: [A-Z]+\d+ "
_FAILED_CHECK = re.compile(
    r"(?i)(?<!\b0 )(?<!\bno )(?:error|\bfail|violation|problems?$)|: (?-i:[A-Z]+\d+) "
)
_FINDING = re.compile(r"[\w./-]{1,300}\.\w{1,8}:\d++:(?:\d++:)? (?!warning|note)")


def may_be_overheard(plan: Plan, data: bytes) -> bool:
    """A quick look at a successful line. It errs towards True."""
    stops_the_line = len(plan.flow.commands) + 1
    return any(
        plan.flow.on_failure[actor.step] != stops_the_line and _is_audible(actor)
        for actor in plan.actors
    ) and compiled(_ANY_SIGN).occurs_in(data)


def overhear(actor: Actor, scene: Scene, book: RuleBook) -> Cause | None:
    text = actor.step in scene.may_fail and _is_audible(actor) and sole_speech(actor, scene)
    if not text or _JSON.match(text) or speaks_for_its_subject(actor, text):
        return None
    message = _complaint(text)
    if message is None or not compiled(_ANY_SIGN).occurs_in("\n".join(message.lines).encode()):
        return None
    reading = read_message(message, actor, book.weights)
    if reading.category is Category.WORKLOAD:  # a checker also prints warnings when it passes
        has_sign = bool(_FAILED_CHECK.search(reading.line))
    else:
        has_sign = compiled(_OBJECTION).occurs_in(reading.line.encode())
    if reading.health >= _HEALTHY or not has_sign:
        return None
    if reading.is_sure:
        return cause_of_reading(reading)
    return Cause(Category.OTHER, "unclassified", "wording.other", reading.line)


def _is_audible(actor: Actor) -> bool:
    """Whether its complaint would be in the output, and could not be taken for an answer."""
    setting = actor.command.setting
    return (
        actor.identity.names.isdisjoint(_ANSWERING)
        and not setting & BACKGROUND
        and (not setting & SILENCED or bool(setting & DIVERTED))
        and not actor.identity.subcommand.endswith(_RELAYING_VERBS)
        and not asks_for_help(actor)
    )


def _complaint(text: str) -> Message | None:
    """A few lines, a stack trace, a list of findings, or a last line that announces an error."""
    message = find_message(text)
    if not message.lines or "asides" in message.shapes:
        return None
    if message.length <= _TERSE_LINES or "trace" in message.shapes or _FINDING.match(text):
        return message
    last = text.rstrip().rpartition("\n")[2]
    return find_message(last) if _ALARM.match(last) else None
