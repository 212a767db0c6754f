"""Let the wording of a failure explain it, or correct a rule that goes by a few common words."""

import re

from msgspec.structs import replace

from logmine.classify.causes.cause import StatedCause, cause_of_guess, unexplained
from logmine.classify.causes.evidence import GROUP_HELP, Origin, origin_of_trace, telling_line
from logmine.classify.causes.tokens import BARE_USAGE, POINTS_TO_HELP, departs_from_usage
from logmine.classify.line.commands import Command
from logmine.classify.line.run import Run
from logmine.classify.rules.schema import Rule, Tier
from logmine.classify.wording.guess import Guess, guess_meaning
from logmine.classify.wording.message import Message, find_message
from logmine.classify.wording.misuse import Support, is_about_state, support_for_misuse
from logmine.classify.wording.terms import read_arguments
from logmine.grammar.words import flags_in
from logmine.records.verdict import Category, Kind, Misuse

_REFUTED = 0.1  # a loose rule yields if its category is less likely than this
_ANNOUNCES_ERROR = re.compile(r"(?i)(?:\S+ ){0,3}\W*(?:error|fatal|failed)\b")
_RUNNERS_OWN_LINES = 6
_NO_EXPLANATION = (None, "stack.own-code")
_BUG = re.compile(
    r"(?m)^(?:(?:Key|Index|Attribute|Type|Reference|Recursion|UnboundLocal|ZeroDivision)Error\b"
    r"|panic: runtime error|.*Segmentation fault)"
)


def refine_by_wording(cause: StatedCause, command: Command, run: Run) -> StatedCause:
    """Refine a vague cause by the message's wording. A user's rule is never overruled."""
    book = run.line.book
    rule = book.built_in.get(cause.rule or "")
    if rule and not _has_evidence(rule, cause, command, run):
        cause, rule = unexplained(telling_line(run.printed(command, cause.evidence), book)), None
    is_unexplained = cause.rule in _NO_EXPLANATION or bool(rule and rule.kind == Kind.UNCLASSIFIED)
    is_loose = rule.loose and not command.has("@utility") if rule else cause.rule == "exit.runner"
    wants_a_token = bool(rule and _wants_a_token(rule, cause))
    if not cause.evidence or not (is_unexplained or is_loose or wants_a_token):
        return cause
    text = run.output_around(cause.evidence, command)
    message = find_message(text, book)
    if not message.lines:
        return cause
    guess = guess_meaning(message, command, is_backed=cause.category is Category.INTERFACE)
    if guess.category is cause.category:
        return _with_best_token(cause, rule, guess, command) if rule else cause
    is_refuted = cause.category is Category.OTHER or guess.chances[cause.category] < _REFUTED
    yields = is_unexplained or (is_loose and is_refuted)
    if yields and guess.is_sure and _fits(guess, cause, command, text, message, run):
        return cause_of_guess(guess)
    return cause


def shows_the_codes_output(command: Command, text: str) -> bool:
    """A runner's output is about the code that it ran, unless it stopped at once or crashed."""
    if not command.has("@runner"):
        return False
    if command.has("@interpreter") or command.identity.subcommand == "run":
        return True
    if origin_of_trace(text.encode(), command.program) is Origin.PROGRAM:
        return False
    return text.count("\n") >= _RUNNERS_OWN_LINES or text.startswith((">", "$", "FAIL"))


def _has_evidence(rule: Rule, cause: StatedCause, command: Command, run: Run) -> bool:
    """Whether a rule's message is about this call. A few words or a usage text need backing."""
    is_settled = cause.kind == Misuse.NEEDS_TERMINAL or rule.id in GROUP_HELP
    if rule.category is not Category.INTERFACE or is_settled:
        return True
    if "xargs" in run.line.names or any("$" in word for word in command.argv):
        return True  # the line does not show all that the program was given
    if cause.kind == Misuse.UNKNOWN_FLAG and cause.token and not _is_typed(cause.token, command):
        return False  # the flag is from an alias, a file, or a call that the program made
    if not (rule.loose or rule.tier is Tier.VAGUE):
        return True
    message = find_message(run.output_around(cause.evidence or "", command), run.line.book)
    complaint = message.lines[0] if message.is_troubled else ""
    if rule.id == BARE_USAGE and not _ANNOUNCES_ERROR.match(complaint):
        return bool(cause.token) or departs_from_usage(command.argv, run.data)
    if rule.tier is Tier.VAGUE and is_about_state(complaint):
        return False
    rejected = flags_in(" ".join(message.lines).partition("unrecognized")[2])
    if rejected and not _is_typed(rejected[0], command):
        return False
    lines = message.lines if rule.tier is Tier.VAGUE else [cause.evidence or ""]
    typed = read_arguments(command)
    support = max((support_for_misuse(line, cause.kind, typed) for line in lines), default=0)
    if support == Support.PARTIAL and message.lines:
        if cause.token and cause.kind != Misuse.MISSING_ARGUMENT:
            return True
        guess = guess_meaning(message, command)
        return guess.category is Category.INTERFACE and (guess.is_sure or rule.id != POINTS_TO_HELP)
    return support == Support.FULL


def _is_typed(flag: str, command: Command) -> bool:
    name = flag.lstrip("-").removeprefix("no-").lower()
    return any(name in word.lower() and word.startswith("-") for word in command.layers[0][1:])


def _wants_a_token(rule: Rule, cause: StatedCause) -> bool:
    is_vague = rule.tier is Tier.VAGUE and rule.id not in GROUP_HELP
    return rule.category is Category.INTERFACE and (is_vague or not cause.token)


def _fits(
    guess: Guess, cause: StatedCause, command: Command, text: str, message: Message, run: Run
) -> bool:
    """Whether the call's own arguments could have the fault that the wording suggests."""
    is_workload = guess.category is Category.WORKLOAD
    if cause.kind == Kind.CRASH:  # the stack trace has already shown whose code threw
        return not is_workload and not _BUG.search(text)
    if command.has("@utility"):
        is_signed = guess.line.startswith(f"{command.program}: ")
        is_systems_reason = "': " in guess.line  # as in `cannot remove 'a': I/O error`
        return is_signed and not is_workload and not is_systems_reason
    if is_workload:  # a neighbour such as `grep -n` prints what looks like findings
        return bool(run.own_output(command))
    is_well_known = command.program in run.line.book.well_known
    if guess.category is Category.INTERFACE and is_well_known and not guess.token:
        # Short of a usage text, a rule would have matched a complaint of its parser.
        return "usage" in message.shapes
    is_telling = guess.category is not Category.OTHER or cause.category is Category.OTHER
    return is_telling and not shows_the_codes_output(command, text)


def _with_best_token(cause: StatedCause, rule: Rule, guess: Guess, command: Command) -> StatedCause:
    """A rule often knows that an argument was rejected, but not which."""
    if not guess.kind or not guess.token:
        return cause
    if rule.tier is Tier.VAGUE:
        is_better = True
    elif cause.token is None:
        is_any_misuse = cause.kind == Misuse.INVALID_VALUE and guess.kind != Misuse.UNKNOWN_FLAG
        is_better = is_any_misuse or guess.kind == cause.kind
    else:
        is_typed = cause.kind == Misuse.MISSING_ARGUMENT or cause.token in " ".join(command.argv)
        is_better = not is_typed or (cause.kind, guess.kind) == (
            Misuse.UNKNOWN_FLAG,
            Misuse.INVALID_VALUE,
        )
    if not is_better:
        return cause
    evidence = guess.line if rule.tier is Tier.VAGUE else cause.evidence
    return replace(cause, kind=guess.kind, token=guess.token, evidence=evidence)
