"""Tell a failure that the exit status hides from healthy output that only shows error text."""

from __future__ import annotations

import re

from logmine.classify.plan import Actor, Plan
from logmine.classify.scene import Scene
from logmine.classify.schema import Tier
from logmine.classify.signs import ECHOED, MENTIONED, SUITED, TIED
from logmine.classify.tokens import BARE_USAGE, as_typed
from logmine.classify.transcript import Hit, is_aside
from logmine.records.verdict import Category
from logmine.shell.flow import DIVERTED, FED, SILENCED
from logmine.shell.paths import SUCCEEDS

_ALARM_REACH = 1000  # further into its line than this, a match is part of some data
_TERSE_OUTPUT_BYTES = 300
_SHORT_OUTPUT_BYTES = 2000
_SHORT_OUTPUT_LINES = 12
_ALARM = re.compile(
    r"(?i)\W{0,6}(?:[\w./-]{1,40}:? )?(?:error|fatal|err!|failed|failure|panic)\b"
    r"|(?:[\w:]{1,20} ){1,3}error:|.*\(HTTP [45]\d\d\)$"
    r"|[\u2716\u2717\u2718\u274c\u00d7]|(?:could not|couldn't|cannot|can't|unable to) "
)
_EMPTY_ANSWER = re.compile(r"(?i)\W{0,6}(?:no|nothing|0) ")
_QUOTATION = re.compile(rb"[\t\d+-]|  ")
_ERROR_BOX = "╭─ Error ".encode()
_SIGNATURES = (b"sh:", b"sh.exe:", b"(eval)", b"bfs:", b"\nerror: ", b"sage:", b"CategoryInfo")
_HELP = frozenset(("--help", "-h", "help", "-help", "--usage"))


def may_hide_failure(plan: Plan, data: bytes, ending: int) -> bool:
    """A quick look at a successful line, which spares half of all output the search for rules.

    It errs towards True: `shows_failure` would accept no message in the output that it clears.
    """
    workers = [actor for actor in plan.actors if not actor.has("@utility")]
    if _is_short(data):
        return bool(workers) or b":" in data
    stops_the_line = len(plan.flow.commands) + 1
    is_certain = ending == SUCCEEDS and not plan.flow.relays_status
    if any(
        not is_certain
        or plan.flow.on_failure[actor.step] != stops_the_line
        or actor.has("@fetcher")
        for actor in workers
    ):
        return True
    names = {f"{actor.identity.program}:".encode(errors="replace") for actor in plan.actors}
    return data.startswith(b"error") or any(sign in data for sign in (*_SIGNATURES, *names))


def shows_failure(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    """Whether a message proves that a command failed, though it gave the line no failing status."""
    rule = hit.rule
    if rule.category is Category.INTERFACE and not _is_about_this_call(hit, actor):
        return False
    if rule.category is Category.SHELL or "word" in hit.captures:
        return score >= TIED or (
            actor.step in scene.may_fail and not any(map(_shows_content, scene.plan.actors))
        )
    return (
        not _is_quoted(hit, actor, scene)
        and _is_its_own_failure(hit, score, actor, scene)
        and not _is_echo(hit, scene)
    )


def _is_its_own_failure(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    rule = hit.rule
    if actor.has("@utility"):
        return score >= TIED and not actor.command.setting & SILENCED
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


def _is_about_this_call(hit: Hit, actor: Actor) -> bool:
    """Help texts and quoted usage errors speak of arguments that the command was not given."""
    asks_for_help = not _HELP.isdisjoint(actor.argv)
    if hit.rule.id == BARE_USAGE:
        return len(actor.argv) > 1 and not asks_for_help
    if "token" not in hit.captures or hit.rule.kind == "missing_argument":
        return not asks_for_help
    if not asks_for_help and not _displays(actor):
        return True
    return "$" in actor.command.source.text or as_typed(hit, actor.command.layers[0]) is not None


def _is_echo(hit: Hit, scene: Scene) -> bool:
    """Whether the words come from the line itself, as the title of a new issue or commit does."""
    return any(
        " " in word and hit.matched in word
        for actor in scene.plan.actors
        if not actor.command.setting & FED
        for word in actor.argv
    )


def _belies_success(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    """For a command that exited 0, it takes a short output that is plainly a complaint."""
    if not _is_short(scene.data) or not _opens_output(hit, actor, scene):
        return False
    if hit.rule.tier is Tier.USER:
        return not _displays(actor) or bool(hit.rule.programs)
    if actor.has("@runner") or _displays(actor) or hit.rule.tier is Tier.VAGUE:
        return False
    return score >= TIED or _is_alarm(hit, scene)


def _is_complaint(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    """For a command whose exit status is lost, as before a pipe."""
    rule = hit.rule
    is_known = _is_known(hit)
    is_own = is_known and (bool(rule.programs) or rule.tier is Tier.USER)
    opens = _opens_output(hit, actor, scene)
    short = _is_short(scene.data)
    alarm = _is_alarm(hit, scene)
    near_content = not opens and _others_show_content(actor, scene, at=hit.offset)
    if rule.category is Category.INTERFACE and score >= TIED:
        relays_text = actor.has("@runner") or _displays(actor) or near_content
        if is_known or opens or (not relays_text and rule.tier is not Tier.VAGUE):
            return True
    if actor.has("@runner"):
        never_began = opens and alarm and short and b"passed" not in scene.data
        return is_own or (never_began and not _is_inline(actor))
    if _displays(actor):
        is_about_it = short or score >= SUITED + MENTIONED
        if _shows_a_log(actor) and score < MENTIONED:
            return opens and is_known
        is_all_it_said = len(scene.data) < _TERSE_OUTPUT_BYTES and _is_refusal(hit, score)
        misses_its_subject = alarm and rule.kind == "not_found" and score >= MENTIONED
        return (
            (opens and (is_known or alarm or is_all_it_said))
            or (is_own and is_about_it)
            or misses_its_subject
        )
    if near_content:
        return is_known and score >= ECHOED
    if is_known or (opens and short and _is_refusal(hit, score)):
        return True
    return alarm and (opens or short or score >= MENTIONED)


def _is_refusal(hit: Hit, score: int) -> bool:
    """For a line without a word such as `error`. `No issues found` is an answer, not a refusal."""
    if hit.rule.category is Category.LOGIC:
        is_about_an_argument = hit.rule.kind == "not_found" and score >= MENTIONED
        return is_about_an_argument and not _EMPTY_ANSWER.match(hit.line)
    return score >= MENTIONED or hit.column == 0


def _is_known(hit: Hit) -> bool:
    """In a known program's words, and not merely in the usual wording of errors."""
    return hit.rule.tier in (Tier.USER, Tier.VERDICT, Tier.EXACT)


def _is_alarm(hit: Hit, scene: Scene) -> bool:
    is_boxed = scene.data.rfind(_ERROR_BOX, max(0, hit.offset - 400), hit.offset) >= 0
    return is_boxed or (bool(_ALARM.match(hit.line)) and hit.column < _ALARM_REACH)


def _is_short(data: bytes) -> bool:
    return len(data) < _SHORT_OUTPUT_BYTES and data.count(b"\n") < _SHORT_OUTPUT_LINES


def _is_quoted(hit: Hit, actor: Actor, scene: Scene) -> bool:
    """Indented, numbered or marked as in a diff, in the output of a command that shows content."""
    return _displays(actor) and bool(_QUOTATION.match(scene.data, hit.offset))


def _opens_output(hit: Hit, actor: Actor, scene: Scene) -> bool:
    """Whether the message is the first thing, but for warnings, that the command printed."""
    region = scene.regions[actor.step]
    if hit.offset not in region:
        # Some clients put all error output last, after the lines of later `echo` commands.
        end = max((span[1] for span in scene.landmarks.seen.values()), default=0)
        later = (other for other in scene.plan.actors if other.step > actor.step)
        if hit.offset < end or not all(other.has("@plumbing") for other in later):
            return False
        region = range(end, len(scene.data))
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
        other is not actor
        and _shows_content(other)
        and (at is None or at in scene.regions[other.step])
        for other in scene.plan.actors
    )


def _shows_content(actor: Actor) -> bool:
    """Whether it brings in text from elsewhere, such as a file or a log. A filter does not."""
    return (_displays(actor) and not actor.command.setting & FED) or _is_inline(actor)


def _displays(actor: Actor) -> bool:
    return actor.has("@display") and not actor.command.setting & DIVERTED


def _shows_a_log(actor: Actor) -> bool:
    return any(word.startswith(("log", "--log")) for word in actor.argv)


def _is_inline(actor: Actor) -> bool:
    """A script written on the spot, which often prints logs and files."""
    return actor.has("@interpreter") and (
        len(actor.argv) == 1 or not {"-c", "-e", "-"}.isdisjoint(actor.argv[1:3])
    )
