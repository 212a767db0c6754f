"""Find a masked failure that no rule shows, by the wording of all that the command printed.

Most output is healthy, so the weights alone would raise many false alarms. The output must also
have the shape of a complaint, and come from a command that does not print other people's text.
"""

import re

from msgspec.structs import replace

from logmine.classify.causes.by_wording import shows_the_codes_output
from logmine.classify.causes.cause import StatedCause, cause_of_guess
from logmine.classify.line.commands import Command, Line
from logmine.classify.line.run import Run
from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.patterns import compiled
from logmine.classify.wording.guess import Guess, guess_meaning
from logmine.classify.wording.message import Message, find_message
from logmine.classify.wording.terms import is_path
from logmine.grammar.words import asks_for_help
from logmine.records.verdict import Category
from logmine.shell.flow import BACKGROUND, DIVERTED, SILENCED
from logmine.shell.paths import RUNS

_HEALTHY = 0.1  # the chance that all is well must be lower than this
_TERSE_LINES = 6
_ANSWERING = ("@utility", "@display", "@report", "@fetcher", "@relay", "@interpreter")
_RELAYING_VERBS = ("run", "exec", "get")
_DATA = re.compile(r'\s*+[\[{]\s*+["{]|(?:[A-Za-z]+-|#)\d+ ')  # JSON, or a record with its ID
_ANNOUNCES_ERROR = re.compile(r"(?:[\w.-]{1,40}: )?(?:[Ee]rror|ERROR|[Ff]atal|FATAL): ")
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


def wording_may_show_failure(line: Line, data: bytes, ending: int) -> bool:
    """A quick test. It returns False only where `masked_cause` would find nothing."""
    return (
        not line.flow.relays_status
        and any(
            (ending == RUNS or line.flow.goes_on_after_failure(command.step))
            and _can_complain(command, line.book)
            for command in line.commands
        )
        and compiled(_ANY_SIGN).occurs_in(data)
    )


def masked_cause(command: Command, run: Run) -> StatedCause | None:
    book = run.line.book
    is_status_lost = command.step in run.may_fail and command.step not in run.statuses
    text = is_status_lost and _can_complain(command, book) and run.own_output(command)
    if not text or _DATA.match(text) or shows_the_codes_output(command, text):
        return None
    message = _complaint(text, book)
    if message is None:
        return None
    guess = guess_meaning(message, command)
    if guess.health >= _HEALTHY or not _shows_failure(guess):
        return None
    if _SUCCESS.search(text) and not _ANNOUNCES_ERROR.match(guess.line):
        return None
    unsure = replace(guess, category=Category.OTHER, kind=None, token=None)
    return cause_of_guess(guess if guess.is_sure else unsure)


def _can_complain(command: Command, book: RuleBook) -> bool:
    """Whether its complaint would be in the output, and could not be taken for an answer."""
    setting = command.setting
    return (
        command.identity.names.isdisjoint(_ANSWERING)
        and command.program not in book.well_known  # rules know how these complain
        and not setting & BACKGROUND
        and (not setting & SILENCED or bool(setting & DIVERTED))
        and not command.identity.subcommand.endswith(_RELAYING_VERBS)
        and not asks_for_help(command.argv)
    )


def _shows_failure(guess: Guess) -> bool:
    """Whether the line has a word of objection, and not only in a name such as `errors.py`."""
    prose = " ".join(word for word in guess.line.split() if not _is_name(word))
    if guess.category is Category.WORKLOAD:  # a checker also prints warnings when it passes
        return bool(_FAILED_CHECK.search(prose))
    return objects(prose)


def objects(text: str) -> bool:
    return compiled(_OBJECTION).occurs_in(text.encode())


def _is_name(word: str) -> bool:
    return is_path(word.strip("'\"`.,:")) and not word.endswith(("Error:", "Exception:"))


def _complaint(text: str, book: RuleBook) -> Message | None:
    """A complaint is a few lines, a stack trace, a list of findings, or a last `Error:` line."""
    message = find_message(text, book)
    if not message.lines or "asides" in message.shapes:
        return None
    if message.length <= _TERSE_LINES or "trace" in message.shapes or _FINDING.match(text):
        return message
    last = text.rstrip().rpartition("\n")[2]
    return find_message(last, book) if _ANNOUNCES_ERROR.match(last) else None
