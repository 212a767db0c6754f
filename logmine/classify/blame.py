"""Decide which command of a line printed each message, and whether it shows a failure.

Where a command may have given the line its failing status, any message can be its own. Every other
command is presumed healthy, and error text near it is taken for content until it is tied to it.
"""

from __future__ import annotations

import re

from msgspec import Struct

from logmine.classify.landmarks import Landmarks
from logmine.classify.plan import Actor, Identity, Plan
from logmine.classify.schema import Tier
from logmine.classify.tokens import as_typed
from logmine.classify.transcript import Hit
from logmine.records.verdict import Category
from logmine.shell.flow import DIVERTED, FED, SILENCED
from logmine.shell.wrappers import Argv, base_name

# How much each sign says that a message is a command's own.
NAMED = 16  # the message, or the usage text beside it, names the program
TYPED = 8  # the rejected token is among its arguments
SUITED = 4  # the rule is for this program, or a runner is what prints such results
MENTIONED = 3  # the message quotes one of its arguments
PLACED = 2  # the message lies between the landmarks around the command
SUSPECTED = 1  # it may have given the line its status
TIED = TYPED

_USAGE_REACH = 400
_SHORT_OUTPUT = 12  # lines
_SPEAKER = re.compile(r"([\w./+\\-]{1,200})(?: [\w()-]{1,30})?: ")
_USAGE = re.compile(
    rb"(?i)(?:usage:\s{1,9}|(?:try|see|run|for) ['\"`])(?:\S{1,99} -m )?([\w./+-]{1,99})([ a-z-]*+)"
)
_ALARM = re.compile(
    r"(?i)\W{0,6}(?:[\w./-]{1,40}:? )?(?:error|fatal|err!|failed|failure|panic)\b"
    r"|[\u2716\u2717\u2718\u274c\u00d7]|(?:could not|couldn't|cannot|can't|unable to) "
)
_HELP = frozenset(("--help", "-h", "help", "-help", "--usage"))
# Programs that stand in for another, and sign with their own name.
_STAND_INS = {"ugrep": "grep", "bfs": "find", "gawk": "awk", "mawk": "awk", "ggrep": "grep"}


class Charge(Struct, frozen=True, gc=False):
    """A message laid at the door of the commands that fit it best, usually one."""

    hit: Hit
    actors: tuple[Actor, ...]
    layer: int  # which of the first command's layers complained; -1 is the program itself
    score: int


class Scene(Struct, frozen=True, gc=False):
    plan: Plan
    data: bytes
    landmarks: Landmarks
    suspects: frozenset[int]  # the steps that may have given the line a failing status
    hidden: frozenset[int]  # the steps whose failure would not show in the line's status


def lay_charges(hits: list[Hit], scene: Scene) -> list[Charge]:
    """One charge for each line that shows a failure, the most telling first."""
    charges = [charge for hit in hits if (charge := _charge(hit, scene))]
    charges.sort(key=lambda charge: (charge.hit.rank, -charge.score))
    by_line: dict[int, Charge] = {}
    for charge in charges:
        by_line.setdefault(charge.hit.offset, charge)
    return sorted(by_line.values(), key=_weight)


def _weight(charge: Charge) -> tuple[int, int]:
    hit = charge.hit
    never_started = hit.rule.category is Category.SHELL and charge.score >= NAMED
    return -1 if never_started else hit.rank, hit.offset


def _charge(hit: Hit, scene: Scene) -> Charge | None:
    speakers = _speakers(hit, scene.data)
    fits: list[tuple[int, int, Actor]] = []
    for actor in scene.plan.actors:
        layers = actor.command.layers
        score, layer = _score(hit, speakers, actor.identity, layers[-1], actor), -1
        for index, wrapper in enumerate(actor.wrappers):
            own = layers[index][: len(layers[index]) - len(layers[index + 1])]
            complained = _score(hit, speakers, wrapper, own, actor)
            is_its_rule = hit.rule.programs and score < 0 <= complained
            if complained > score and (complained >= TIED or is_its_rule):
                score, layer = complained, index
        if score < 0:
            continue
        start, end = scene.landmarks.region(actor.step, len(scene.data))
        suspected = actor.step in scene.suspects
        if suspected or _shows_failure(hit, score, actor, scene):
            score += PLACED * (start <= hit.offset < end) + SUSPECTED * suspected
            fits.append((score, layer, actor))
    if not fits:
        return None
    best, layer, _ = max(fits, key=lambda fit: fit[0])
    return Charge(hit, tuple(actor for score, _, actor in fits if score == best), layer, best)


def _speakers(hit: Hit, data: bytes) -> dict[str, str]:
    """The programs that the message names, each with the words that follow the name."""
    if "program" in hit.captures:
        return {base_name(hit.captures["program"]): ""}
    speakers = {}
    if signed := _SPEAKER.match(hit.line):
        name = base_name(signed[1])
        speakers[_STAND_INS.get(name, name)] = ""
    if hit.rule.category is Category.INTERFACE:
        usages = _USAGE.finditer(data, max(0, hit.offset - _USAGE_REACH), hit.offset + _USAGE_REACH)
        nearest = min(usages, key=lambda usage: abs(usage.start() - hit.offset), default=None)
        if nearest:
            speakers[base_name(nearest[1].decode())] = nearest[2].decode().strip()
    return speakers


def _score(hit: Hit, speakers: dict[str, str], who: Identity, argv: Argv, actor: Actor) -> int:
    """How well a message fits a program; negative if it cannot be its own."""
    rule, names = hit.rule, who.names
    if rule.programs and names.isdisjoint(rule.programs):
        return -1
    score = 0
    for speaker, path in speakers.items():
        if speaker in names or speaker == who.program.rpartition(".")[0]:
            score = NAMED + bool(who.subcommand and path.startswith(who.subcommand))
    if "word" in hit.captures:
        return _holds(hit.captures["word"], actor) or (0 if "@runner" in names else -1)
    if rule.category is Category.INTERFACE:
        typed = as_typed(hit, argv)
        if typed and ("@utility" not in names or score or typed.startswith("-")):
            score += TYPED
        elif "@runner" in names and "token" in hit.captures and rule.kind != "missing_argument":
            return score or -1  # about a command inside the script
    if "@utility" in names and not score and not rule.programs:
        return -1  # these sign their messages
    if rule.programs or (rule.category is Category.WORKLOAD and "@runner" in names):
        score += SUITED
    return score + MENTIONED * any(_mentions(hit.line, word) for word in argv[1:40])


def _holds(word: str, actor: Actor) -> int:
    """For the shell's complaint about a word, in which it has expanded `~` and variables."""
    source = actor.command.source
    if source.words[:1] == (word,):
        return TYPED  # less than a rule about the program itself gets
    if word in source.words or f"={word}" in source.words:
        return NAMED + TYPED
    if word.strip("=") and word in source.text:
        return NAMED
    return TYPED if "/" in word and f"/{word.rpartition('/')[2]}" in source.text else 0


def _mentions(line: str, word: str) -> bool:
    word = word.removeprefix("~")
    start = line.find(word) if len(word) > 1 else -1
    end = start + len(word)
    return start >= 0 and not (line[start - 1 : start].isalnum() or line[end : end + 1].isalnum())


def _shows_failure(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    """Whether a message proves a failure that the line's status does not show."""
    rule, setting = hit.rule, actor.command.setting
    if rule.id == "general.usage" and (len(actor.argv) == 1 or not _HELP.isdisjoint(actor.argv)):
        return False
    if rule.category is Category.SHELL or "word" in hit.captures:
        return score >= TIED or (actor.step in scene.hidden and not _others_display(actor, scene))
    if actor.has("@utility"):
        return score >= TIED and not setting & SILENCED and _starts_as_message(hit, actor, scene)
    opens = _opens_output(hit, actor, scene)
    if actor.has("@fetcher") and rule.programs:
        return True
    if actor.step not in scene.hidden:
        # It exited 0, so it takes a short output that is plainly a complaint.
        if not opens or actor.has("@runner") or actor.has("@display"):
            return False
        return rule.tier is Tier.USER or (
            _is_short(scene) and (score >= TIED or _is_alarm(hit)) and rule.tier is not Tier.VAGUE
        )
    if rule.category is Category.WORKLOAD:
        if actor.has("@display") or (_is_inline(actor) and rule.kind != "traceback"):
            return False
        return actor.has("@runner") or not _others_display(actor, scene)
    if setting & SILENCED and not setting & DIVERTED:
        return False
    conclusive = rule.tier in (Tier.USER, Tier.EXACT)
    if rule.category is Category.INTERFACE and score >= TIED and (conclusive or opens):
        return _starts_as_message(hit, actor, scene)
    if actor.has("@runner"):
        return conclusive and bool(rule.programs)
    if actor.has("@display"):
        own_words = conclusive and bool(rule.programs)
        return (opens and (conclusive or _is_alarm(hit))) or (
            own_words and (_is_short(scene) or score >= SUITED + MENTIONED)
        )
    if _others_display(actor, scene, at=hit.offset) and not opens:
        return conclusive and score >= MENTIONED
    if conclusive or (opens and _is_short(scene) and score >= MENTIONED):
        return True
    return _is_alarm(hit) and (opens or _is_short(scene) or score >= MENTIONED)


def _is_alarm(hit: Hit) -> bool:
    return bool(_ALARM.match(hit.line))


def _is_short(scene: Scene) -> bool:
    return scene.data.count(b"\n") < _SHORT_OUTPUT


def _is_inline(actor: Actor) -> bool:
    """A script written on the spot, which often prints logs and files."""
    return actor.has("@interpreter") and (
        len(actor.argv) == 1 or not {"-c", "-e", "-"}.isdisjoint(actor.argv[1:3])
    )


def _starts_as_message(hit: Hit, actor: Actor, scene: Scene) -> bool:
    """Not indented or numbered, as a quoted message is."""
    first = scene.data[hit.offset : hit.offset + 1]
    return not (actor.has("@display") and (first.isspace() or first.isdigit() or first in b"+-"))


def _opens_output(hit: Hit, actor: Actor, scene: Scene) -> bool:
    """Whether the message is the first thing that the command can have printed."""
    start, end = scene.landmarks.region(actor.step, len(scene.data))
    if not start <= hit.offset < end or scene.data[start : hit.offset].strip():
        return False
    after = max((step for step in scene.landmarks.seen if step < actor.step), default=-1)
    return not any(
        _displays(other) for other in scene.plan.actors if after < other.step < actor.step
    )


def _others_display(actor: Actor, scene: Scene, at: int | None = None) -> bool:
    """Whether another command prints content, such as a file or a log, that may hold the text."""
    for other in scene.plan.actors:
        if other is not actor and (_displays(other) or _is_inline(other)):
            start, end = scene.landmarks.region(other.step, len(scene.data))
            if at is None or start <= at < end:
                return True
    return False


def _displays(actor: Actor) -> bool:
    setting = actor.command.setting
    return actor.has("@display") and not setting & (FED | DIVERTED)
