"""Tell a failure that the exit status hides from healthy output that only shows error text."""

from __future__ import annotations

import re

from logmine.classify.plan import Actor
from logmine.classify.scene import Scene
from logmine.classify.schema import Tier
from logmine.classify.signs import MENTIONED, SUITED, TIED
from logmine.classify.tokens import BARE_USAGE
from logmine.classify.transcript import Hit, is_aside
from logmine.records.verdict import Category
from logmine.shell.flow import DIVERTED, FED, SILENCED

_TERSE_OUTPUT_LINES = 3
_SHORT_OUTPUT_LINES = 12
_ALARM = re.compile(
    r"(?i)\W{0,6}(?:[\w./-]{1,40}:? )?(?:error|fatal|err!|failed|failure|panic)\b"
    r"|[\u2716\u2717\u2718\u274c\u00d7]|(?:could not|couldn't|cannot|can't|unable to) "
)
_ERROR_BOX = "╭─ Error ".encode()
_HELP = frozenset(("--help", "-h", "help", "-help", "--usage"))


def shows_failure(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    """Whether a message proves that a command failed, though it gave the line no failing status."""
    rule = hit.rule
    if rule.id == BARE_USAGE and (len(actor.argv) == 1 or not _HELP.isdisjoint(actor.argv)):
        return False
    if rule.category is Category.SHELL or "word" in hit.captures:
        return score >= TIED or (
            actor.step in scene.may_fail and not any(map(_shows_content, scene.plan.actors))
        )
    if actor.has("@utility"):
        is_silenced = actor.command.setting & SILENCED
        return score >= TIED and not is_silenced and not _is_quoted(hit, actor, scene)
    if actor.has("@fetcher") and rule.programs and not actor.has("@display"):
        return True
    if actor.step not in scene.may_fail:
        return _belies_success(hit, score, actor, scene)
    if rule.category is Category.WORKLOAD:
        is_relayed = _displays(actor) or (_is_inline(actor) and rule.kind != "traceback")
        if is_relayed or not _is_known(hit):
            return False
        return actor.has("@runner") or not _others_show_content(actor, scene)
    if actor.command.setting & SILENCED and not actor.command.setting & DIVERTED:
        return False
    return _is_complaint(hit, score, actor, scene)


def _belies_success(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    """For a command that exited 0, it takes a short output that is plainly a complaint."""
    if actor.has("@runner") or _displays(actor) or not _opens_output(hit, actor, scene):
        return False
    if hit.rule.tier is Tier.USER:
        return True
    is_plain = score >= TIED or _is_alarm(hit, scene)
    return is_plain and _is_short(scene) and hit.rule.tier is not Tier.VAGUE


def _is_complaint(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    """For a command whose exit status is lost, as before a pipe."""
    rule = hit.rule
    is_known = _is_known(hit)
    is_own = is_known and (bool(rule.programs) or rule.tier is Tier.USER)
    opens, short, alarm = _opens_output(hit, actor, scene), _is_short(scene), _is_alarm(hit, scene)
    near_content = not opens and _others_show_content(actor, scene, at=hit.offset)
    if rule.category is Category.INTERFACE and score >= TIED:
        relays_text = actor.has("@runner") or _displays(actor) or near_content
        if is_known or opens or (not relays_text and rule.tier is not Tier.VAGUE):
            return not _is_quoted(hit, actor, scene)
    if actor.has("@runner"):
        return is_own or (opens and alarm and short and not _is_inline(actor))
    if _displays(actor):
        is_about_it = short or score >= SUITED + MENTIONED
        is_all_it_said = scene.data.count(b"\n") < _TERSE_OUTPUT_LINES and score >= MENTIONED
        return (opens and (is_known or alarm or is_all_it_said)) or (is_own and is_about_it)
    if near_content:
        return is_known and score >= MENTIONED
    if is_known or (opens and short and (score >= MENTIONED or hit.column == 0)):
        return True
    return alarm and (opens or short or score >= MENTIONED)


def _is_known(hit: Hit) -> bool:
    """In a known program's words, and not merely in the usual wording of errors."""
    return hit.rule.tier in (Tier.USER, Tier.VERDICT, Tier.EXACT)


def _is_alarm(hit: Hit, scene: Scene) -> bool:
    return bool(_ALARM.match(hit.line)) or _ERROR_BOX in scene.data[: hit.offset][-400:]


def _is_short(scene: Scene) -> bool:
    return scene.data.count(b"\n") < _SHORT_OUTPUT_LINES


def _is_quoted(hit: Hit, actor: Actor, scene: Scene) -> bool:
    """Indented, numbered or marked as in a diff, in the output of a command that shows content."""
    first = scene.data[hit.offset : hit.offset + 1]
    return _displays(actor) and (first in (b"\t", b"+", b"-") or first.isdigit() or (
        scene.data.startswith(b"  ", hit.offset)
    ))  # fmt: skip


def _opens_output(hit: Hit, actor: Actor, scene: Scene) -> bool:
    """Whether the message is the first thing, but for warnings, that the command printed."""
    region = scene.region(actor)
    if hit.offset not in region:
        return False
    before = scene.data[region.start : hit.offset].split(b"\n", _SHORT_OUTPUT_LINES)
    if not all(_is_preamble(line.strip()) for line in before):
        return False
    after = max((step for step in scene.landmarks.seen if step < actor.step), default=-1)
    earlier = (other for other in scene.plan.actors if after < other.step < actor.step)
    return not any(_displays(other) and not other.command.setting & FED for other in earlier)


def _is_preamble(line: bytes) -> bool:
    return not line or line.startswith(_ERROR_BOX) or is_aside(line[:40].decode(errors="ignore"))


def _others_show_content(actor: Actor, scene: Scene, at: int | None = None) -> bool:
    return any(
        other is not actor and _shows_content(other) and (at is None or at in scene.region(other))
        for other in scene.plan.actors
    )


def _shows_content(actor: Actor) -> bool:
    """Whether it brings in text from elsewhere, such as a file or a log. A filter does not."""
    return (_displays(actor) and not actor.command.setting & FED) or _is_inline(actor)


def _displays(actor: Actor) -> bool:
    return actor.has("@display") and not actor.command.setting & DIVERTED


def _is_inline(actor: Actor) -> bool:
    """A script written on the spot, which often prints logs and files."""
    return actor.has("@interpreter") and (
        len(actor.argv) == 1 or not {"-c", "-e", "-"}.isdisjoint(actor.argv[1:3])
    )
