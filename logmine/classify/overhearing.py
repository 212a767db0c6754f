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
from logmine.classify.wording.arguments import is_path
from logmine.classify.wording.message import Message, find_message
from logmine.classify.wording.reading import Reading, read_message
from logmine.records.verdict import Category
from logmine.shell.flow import BACKGROUND, DIVERTED, SILENCED

_HEALTHY = 0.1  # the chance that all is well must be lower than this
_TERSE_LINES = 6
_ANSWERING = ("@utility", "@display", "@report", "@fetcher", "@relay", "@interpreter")
_RELAYING_VERBS = ("run", "exec", "get")
_DATA = re.compile(r'\s*+[\[{]\s*+["{]|(?:[A-Za-z]+-|#)\d+ ')  # JSON, or a record with its ID
_ALARM = re.compile(r"(?:[\w.-]{1,40}: )?(?:[Ee]rror|ERROR|[Ff]atal|FATAL): ")
_SUCCESS = re.compile(
    r"(?m)^\W{0,3}(?:[\u2713\u2714\u2705]|(?!Fail|Expect|Un|Abort|Need|Requir|Malform|Miss)"
    r"[A-Z][a-z]+ed )|(?i:\b(?:done|success(?:ful(?:ly)?)?)\W*$)"
)
_OBJECTION = r"""
(?i)\b(?:no|not|cannot|unable|un(?:known|recogni[sz]ed|supported|expected|defined)|invalid)\b
(?i)\b(?:illegal|bad|wrong|missing|requires?d?|must|should|need(?:s|ed)?|only|already|neither)\b
(?i)\b(?:too|fail(?:ed|ure|s)?|fatal|denied|refused|expected|error?)\b|n't\b|Error|Exception
"""
_ANY_SIGN = _OBJECTION + r"(?i:\bfail|error|violation|problem)|: [A-Z]+\d+ "
_FAILED_CHECK = re.compile(
    r"(?i)(?<!\b0 )(?<!\bno )(?:error|\bfail|violation|problems?$)|^(?-i:[A-Z]+\d+) "
)
_FINDING = re.compile(r"[\w./-]{1,300}\.\w{1,8}:\d++:(?:\d++:)? (?! |warning|note)")


def may_be_overheard(plan: Plan, data: bytes, book: RuleBook) -> bool:
    """A quick look at a successful line. It errs towards True."""
    return (
        not plan.flow.relays_status
        and any(
            plan.flow.goes_on_after_failure(actor.step) and _is_audible(actor, book)
            for actor in plan.actors
        )
        and compiled(_ANY_SIGN).occurs_in(data)
    )


def overhear(actor: Actor, scene: Scene, book: RuleBook) -> Cause | None:
    is_status_lost = actor.step in scene.may_fail and actor.step not in scene.landmarks.statuses
    text = is_status_lost and _is_audible(actor, book) and sole_speech(actor, scene)
    if not text or _DATA.match(text) or speaks_for_its_subject(actor, text):
        return None
    message = _complaint(text)
    if message is None:
        return None
    reading = read_message(message, actor, book.weights)
    if reading.health >= _HEALTHY or not _objects(reading):
        return None
    if _SUCCESS.search(text) and not _ALARM.match(reading.line):
        return None
    if reading.is_sure:
        return cause_of_reading(reading)
    return Cause(Category.OTHER, "unclassified", "wording.other", reading.line)


def _is_audible(actor: Actor, book: RuleBook) -> bool:
    """Whether its complaint would be in the output, and could not be taken for an answer."""
    setting = actor.command.setting
    return (
        actor.identity.names.isdisjoint(_ANSWERING)
        and actor.identity.program not in book.well_known  # rules know how these complain
        and not setting & BACKGROUND
        and (not setting & SILENCED or bool(setting & DIVERTED))
        and not actor.identity.subcommand.endswith(_RELAYING_VERBS)
        and not asks_for_help(actor)
    )


def _objects(reading: Reading) -> bool:
    """Whether the line has a word of objection, and not only in a name such as `errors.py`."""
    prose = " ".join(word for word in reading.line.split() if not _is_name(word))
    if reading.category is Category.WORKLOAD:  # a checker also prints warnings when it passes
        return bool(_FAILED_CHECK.search(prose))
    return compiled(_OBJECTION).occurs_in(prose.encode())


def _is_name(word: str) -> bool:
    return is_path(word.strip("'\"`.,:")) and not word.endswith(("Error:", "Exception:"))


def _complaint(text: str) -> Message | None:
    """A few lines, a stack trace, a list of findings, or a last line that announces an error."""
    message = find_message(text)
    if not message.lines or "asides" in message.shapes:
        return None
    if message.length <= _TERSE_LINES or "trace" in message.shapes or _FINDING.match(text):
        return message
    last = text.rstrip().rpartition("\n")[2]
    return find_message(last) if _ALARM.match(last) else None
