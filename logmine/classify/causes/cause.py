"""The cause of a failure: from a message that a rule matched, or else from the exit status."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from logmine.classify.causes.evidence import Origin, origin_of_trace, telling_line
from logmine.classify.causes.tokens import kind_and_token, suggestion_near
from logmine.classify.line.commands import Command
from logmine.classify.line.run import Run
from logmine.classify.rules.hits import Hit
from logmine.classify.rules.output import line_at
from logmine.classify.rules.schema import ANY_PROGRAM, Rule, Tier
from logmine.classify.wording.guess import Guess
from logmine.records.verdict import Category, Certainty, Kind, Misuse

_REASON_REACH = 300
_NO_REASON = (Category.WORKLOAD, Category.OTHER)


class StatedCause(Struct, frozen=True, gc=False):
    category: Category
    kind: str
    rule: str | None = None
    evidence: str | None = None
    token: str | None = None
    did_you_mean: str | None = None
    certainty: Certainty = Certainty.RULE


def cause_of_rule(rule: Rule, evidence: str | None = None) -> StatedCause:
    return StatedCause(rule.category, rule.kind, rule.id, evidence)


def cause_of_hit(
    hit: Hit, run: Run, command: Command | None = None, others: Sequence[Hit] = ()
) -> StatedCause:
    """`others` are the output's other hits. One of them may name the token."""
    rule = hit.rule
    if rule.category is not Category.INTERFACE:
        return cause_of_rule(rule, hit.line)
    telling = hit
    if rule.kind == Misuse.INVALID_VALUE and not hit.captures:  # often no more than "a usage error"
        fitting = (other for other in others if other.rule.category is Category.INTERFACE)
        telling = next((other for other in fitting if "token" in other.captures), hit)
    kind, token = kind_and_token(telling, command, run.data)
    proposed = suggestion_near(hit, run.data, command.program if command else "", run.line.book)
    return StatedCause(rule.category, kind, rule.id, hit.line, token, proposed)


def cause_of_status(command: Command | None, code: int | None, run: Run) -> StatedCause:
    """The cause of a failure whose output no rule explains."""
    book, data = run.line.book, run.printed()
    signature = command and f"{command.program}: ".encode(errors="replace")
    signed = line_at(data, 0) if signature and data.startswith(signature) else None
    if command and (start := run.content_end(command)):
        data = run.data[start : run.regions[command.step].stop]
    paths = command.identity.paths if command else ()
    if meaning := book.exit_meaning((*paths, ANY_PROGRAM), code):
        return cause_of_rule(meaning, signed or telling_line(data, book, or_last=False))
    own = run.own_output(command).encode() if command else b""
    complaint = signed or telling_line(own, book, or_last=False)
    is_answer = (
        command and command.has("@predicate") and not (complaint and command.has("@matcher"))
    )
    if is_answer and code in (1, None):
        return StatedCause(Category.WORKLOAD, Kind.NEGATIVE_ANSWER, "exit.predicate")
    if command and command.has("@utility") and command.fails_quietly and code in (1, 2):
        return StatedCause(
            Category.LOGIC, Kind.NOT_FOUND, "exit.silenced"
        )  # as `2>/dev/null` expects
    evidence = complaint or telling_line(data, book)
    if command and command.has("@runner") and evidence:
        return StatedCause(Category.WORKLOAD, Kind.SCRIPT_FAILED, "exit.runner", evidence)
    return unexplained(evidence)


def cause_of_guess(guess: Guess) -> StatedCause:
    category = guess.category
    kind = guess.kind or (Kind.UNCLASSIFIED if category is Category.OTHER else Kind.UNSPECIFIED)
    return StatedCause(
        category, kind, f"wording.{category}", guess.line, guess.token, None, Certainty.GUESS
    )


def reason_behind(hit: Hit, hits: Sequence[Hit], command: Command, data: bytes) -> Hit:
    """The lines after a bare `Error:`, or those of a stack trace, often give the cause."""
    kind = hit.rule.kind
    nearby = [other for other in hits if 0 < other.offset - hit.offset < _REASON_REACH]
    reasons = []
    if kind == Kind.UNCLASSIFIED:
        reasons = [other for other in nearby if other.rule.tier is Tier.CAUSE]
        reasons += [other for other in nearby if other.rule.category is Category.LOGIC]
    elif kind == Kind.CONNECTION:  # `Unable to connect` also opens a refusal
        reasons = [other for other in nearby if other.rule.category is Category.AUTH]
    elif kind == Kind.CRASH and hit.rule.tier is Tier.VAGUE:
        reasons = [other for other in hits if other.rule.tier is Tier.CAUSE]
    elif kind == Kind.TRACEBACK and origin_of_trace(data, command.program) is Origin.PROGRAM:
        told = [other for other in hits if other.rule.category not in _NO_REASON]
        reasons = sorted(told, key=attrgetter("rank"))
    return reasons[0] if reasons else hit


def cause_by_frames(hit: Hit, command: Command, data: bytes) -> StatedCause | None:
    """A trace in the program's own code is a crash. One in the user's code is workload."""
    kind = hit.rule.kind
    whose = origin_of_trace(data, command.program) if kind in (Kind.CRASH, Kind.TRACEBACK) else None
    if kind == Kind.CRASH and hit.rule.loose and whose is Origin.GIVEN_CODE:
        return StatedCause(Category.WORKLOAD, Kind.TRACEBACK, "stack.given-code", hit.line)
    if kind == Kind.TRACEBACK and whose is Origin.PROGRAM:
        return StatedCause(Category.OTHER, Kind.CRASH, "stack.own-code", hit.line)
    return None


def cause_by_exit_code(
    hit: Hit, command: Command, code: int | None, run: Run
) -> StatedCause | None:
    """The meaning of the exit status, if it says more than the message does."""
    rule, book = hit.rule, run.line.book
    meaning = book.exit_meaning(command.identity.paths, code)
    if meaning and meaning.category is not rule.category:
        is_weak = rule.tier in (Tier.GENERAL, Tier.VAGUE)
        yields_to_user = rule.tier is not Tier.USER and rule.category is not Category.SHELL
        if is_weak or (meaning.tier is Tier.USER and yields_to_user):
            return cause_of_rule(meaning, hit.line)
    if rule.kind == Kind.UNCLASSIFIED and (usual := book.exit_meaning([ANY_PROGRAM], code)):
        return cause_of_rule(usual, hit.line)
    if rule.kind == Kind.UNCLASSIFIED and command.has("@runner"):
        return StatedCause(Category.WORKLOAD, Kind.SCRIPT_FAILED, "exit.runner", hit.line)
    return None


def unexplained(evidence: str | None) -> StatedCause:
    return StatedCause(
        Category.OTHER, Kind.UNCLASSIFIED if evidence else Kind.NO_MESSAGE, None, evidence
    )
