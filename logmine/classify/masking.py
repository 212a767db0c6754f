"""Tell a failure that the exit status hides from healthy output that only shows error text."""

from __future__ import annotations

import re

from logmine.classify.plan import Actor, Plan
from logmine.classify.scene import Scene
from logmine.classify.schema import Tier
from logmine.classify.signs import ECHOED, MENTIONED, NAMED, SUITED, TIED, mentions
from logmine.classify.tokens import BARE_USAGE, as_typed
from logmine.classify.transcript import Hit, is_aside
from logmine.records.verdict import Category
from logmine.shell.flow import DIVERTED, FED, SILENCED
from logmine.shell.paths import SUCCEEDS

_ALARM_REACH = 1000  # further into its line than this, a match is part of some data
_TERSE_OUTPUT_BYTES = 300
_SHORT_OUTPUT_BYTES = 2000
_SHORT_OUTPUT_LINES = 12
_BANNER_LINES = 5
_ALARM = re.compile(
    r"(?i)\W{0,6}(?:[\w./-]{1,40}[:\]]? )?(?:error|fatal|err!|failed|failure|panic)\b"
    r"|(?:[\w:]{1,20} ){1,3}error:|(?-i:ERR(?:_[A-Z]|! )|E: |An error )"
    r"|(?-i:[\w.]{1,80}(?:Error|Exception|NotFound): )"
    r"|[\w.-]{1,40}: (?-i:E\d{3,6}): "
    r"|.*\(HTTP [45]\d\d\)$|[\d /:-]{20}(?-i:ERROR|FATAL|CRITICAL)\b"
    r"|(?:\[[\w.-]{1,40}\] |\w{1,20} > )?"
    r"(?:[\u2716\u2717\u2718\u274c\u00d7]|(?:could not|couldn't|cannot|can't|unable to|failed to) )"
)
_ADVICE = re.compile(rb"(?i)\W{0,6}(?:run|try|use|see|please|did you mean|hint|tip)\b")
_RECORD = re.compile(r'^[\[{]["{]|^\W{0,2}[\w-]{0,40}\d\b|\t|  ')  # JSON, an ID first, or columns
_PASSED = re.compile(rb"pass(?:ed|ing)")
_SHOWS_CONTENT = re.compile(r"(?:^|\s)(?:cat|head|tail|grep|journalctl|logs)(?:\s|$)")
_A_LOG = re.compile(r"(?:^|^--|[\s/.])log|journalctl")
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
    is_certain = ending == SUCCEEDS and not plan.flow.relays_status
    if any(
        not is_certain or plan.flow.goes_on_after_failure(actor.step) or actor.has("@fetcher")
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
            actor.step in scene.may_fail and not any(map(shows_content, scene.plan.actors))
        )
    return (
        not _is_quoted(hit, actor, scene)
        and _is_its_own_failure(hit, score, actor, scene)
        and not _is_echo(hit, scene)
    )


def _is_its_own_failure(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    rule = hit.rule
    if actor.has("@utility"):
        is_its_own = score >= TIED or (hit.offset == 0 and actor.identity.program in rule.programs)
        return is_its_own and not actor.command.setting & SILENCED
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
    wants_help = asks_for_help(actor)
    if hit.rule.id == BARE_USAGE:
        return len(actor.argv) > 1 and not wants_help
    if "token" not in hit.captures or hit.rule.kind == "missing_argument":
        return not wants_help
    may_relay = wants_help or _displays(actor) or actor.has("@report")
    if not may_relay and hit.rule.kind != "unknown_flag":
        return True
    words = actor.command.layers[0]
    return any("$" in word for word in words) or as_typed(hit, words) is not None


def asks_for_help(actor: Actor) -> bool:
    return not _HELP.isdisjoint(actor.argv)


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
    if not _opens_output(hit, actor, scene):
        return False
    if hit.rule.tier is Tier.EXACT and hit.rule.kind == "unknown_flag" and score >= TIED:
        return not shows_content(actor)  # its parser rejects a typed flag, and yet it exits 0
    if not _is_short(scene.data):
        return False
    if hit.rule.tier is Tier.USER:
        return not _displays(actor) or bool(hit.rule.programs)
    if actor.has("@runner") or _displays(actor) or hit.rule.tier is Tier.VAGUE:
        return False
    reads_a_file = any(each.startswith("<") for each in actor.command.source.redirections)
    is_filter = actor.command.setting & FED or reads_a_file  # it may be passing its input on
    may_be_content = is_filter or _others_show_content(actor, scene, at=hit.offset)
    return score >= TIED or (_is_alarm(hit, scene) and not may_be_content)


def _is_complaint(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    """For a command whose exit status is lost, as before a pipe."""
    opens = _opens_output(hit, actor, scene)
    near_content = not opens and _others_show_content(actor, scene, at=hit.offset)
    if hit.rule.category is Category.INTERFACE and score >= TIED:
        relays_text = actor.has("@runner") or _displays(actor) or near_content
        if _is_known(hit) or opens or (not relays_text and hit.rule.tier is not Tier.VAGUE):
            return True
        is_plain = _is_alarm(hit, scene) or (_is_short(scene.data) and not _displays(actor))
        if is_plain and (as_typed(hit, actor.argv) or "").startswith("--"):
            return True  # no content happens to reject the very flag that was typed
    if hit.rule.id == BARE_USAGE and score >= NAMED and _follows_a_banner(hit, actor, scene):
        return not (near_content or actor.has("@runner") or _displays(actor))
    if score >= NAMED and not near_content and _is_signed_refusal(hit, actor, scene):
        return True
    if actor.has("@report") and not opens and score < MENTIONED:
        return False  # it seldom fails, so the message is likelier a neighbour's
    if actor.has("@runner"):
        return _is_in_own_words(hit) or _never_began(hit, score, actor, scene, opens=opens)
    if _displays(actor):
        return _could_not_display(hit, score, actor, scene, opens=opens)
    if near_content:
        return _is_known(hit) and score >= ECHOED
    if _is_known(hit) or hit.rule.kind == "crash":
        return True
    short = _is_short(scene.data)
    if short and _is_closing_objection(hit, actor, scene):
        return True
    if opens and short and _is_refusal(hit, score, actor, scene):
        return True
    return _is_alarm(hit, scene) and (opens or short or score >= MENTIONED)


def _follows_a_banner(hit: Hit, actor: Actor, scene: Scene) -> bool:
    start = scene.regions[actor.step].start
    return start < hit.offset and scene.data.count(b"\n", start, hit.offset) <= _BANNER_LINES


def _is_signed_refusal(hit: Hit, actor: Actor, scene: Scene) -> bool:
    """A program also signs its progress notes, but it goes on after those."""
    if _is_inline(actor) or _displays(actor):
        return False
    return _is_known(hit) or _is_alarm(hit, scene) or _is_all_it_said(hit, actor, scene)


def _never_began(hit: Hit, score: int, actor: Actor, scene: Scene, *, opens: bool) -> bool:
    """What a runner prints is its subject's, unless it stopped before running anything."""
    if _is_inline(actor) or _PASSED.search(scene.data):
        return False
    if not _is_short(scene.data):
        # After `tail` or `grep`, the line that opens the output may be any line of the run.
        is_whole = scene.plan.names.isdisjoint(("tail", "grep", "rg", "sed", "awk"))
        return opens and is_whole and not actor.has("@interpreter") and _is_alarm(hit, scene)
    if _is_alarm(hit, scene):
        return opens or (score >= MENTIONED and hit.rule.kind == "not_found")
    return opens and (_is_known(hit) or (score >= MENTIONED and hit.rule.kind == "not_found"))


def _could_not_display(hit: Hit, score: int, actor: Actor, scene: Scene, *, opens: bool) -> bool:
    """Whether the message stands in place of the content that the command was to show."""
    if score < MENTIONED and any(map(_A_LOG.search, actor.argv)):
        return opens and _is_known(hit)
    alarm = _is_alarm(hit, scene)
    if opens and (alarm or _is_known(hit)):
        return True
    if opens and _is_all_it_said(hit, actor, scene) and _is_refusal(hit, score, actor, scene):
        return True
    if _is_in_own_words(hit) and (_is_short(scene.data) or score >= SUITED + MENTIONED):
        return True
    return alarm and hit.rule.kind == "not_found" and score >= MENTIONED


def _is_refusal(hit: Hit, score: int, actor: Actor, scene: Scene) -> bool:
    """For a line without a word such as `error`. `No issues found` is an answer, not a refusal."""
    may_be_content = score < NAMED and (_displays(actor) or _RECORD.search(hit.line))
    is_last_word = not may_be_content and _is_all_it_said(hit, actor, scene)
    if hit.rule.category is not Category.LOGIC:
        return is_last_word or score >= MENTIONED or hit.column == 0
    if hit.rule.kind != "not_found" or _EMPTY_ANSWER.match(hit.line):
        return False
    return is_last_word or any(mentions(hit.line, word) for word in _operands(actor))


def _operands(actor: Actor) -> list[str]:
    return [word for word in actor.argv[1:] if word not in actor.identity.subcommand.split()]


def _is_all_it_said(hit: Hit, actor: Actor, scene: Scene) -> bool:
    """Whether no more than advice follows the message. A record would go on with its fields."""
    if len(scene.data) >= _TERSE_OUTPUT_BYTES:
        return False
    rest = scene.data[hit.offset : scene.regions[actor.step].stop].splitlines()[1:]
    first = scene.data[hit.offset :].partition(b"\n")[0]
    is_usage = hit.rule.category is Category.INTERFACE
    return is_usage or all(not line or line == first or _ADVICE.match(line) for line in rest)


def _is_in_own_words(hit: Hit) -> bool:
    """By a rule that was written for this very program."""
    return _is_known(hit) and (bool(hit.rule.programs) or hit.rule.tier is Tier.USER)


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
    earlier = scene.just_before(actor)
    return not any(_displays(other) and not other.command.setting & FED for other in earlier)


def _is_closing_objection(hit: Hit, actor: Actor, scene: Scene) -> bool:
    """Whether its last line objects to the call, as after a help text that `tail` has cut."""
    rule = hit.rule
    if (
        rule.category is not Category.INTERFACE
        or rule.tier is Tier.VAGUE
        or _RECORD.search(hit.line)
    ):
        return False
    region = scene.regions[actor.step]
    return hit.offset in region and b"\n" not in scene.data[hit.offset : region.stop].rstrip()


def _is_preamble(line: bytes) -> bool:
    return not line or line.startswith(_ERROR_BOX) or is_aside(line[:40].decode(errors="ignore"))


def _others_show_content(actor: Actor, scene: Scene, at: int | None = None) -> bool:
    return any(
        other is not actor
        and shows_content(other)
        and (at is None or at in scene.regions[other.step])
        for other in scene.plan.actors
    )


def shows_content(actor: Actor) -> bool:
    """Whether it brings in text from elsewhere, such as a file or a log. A filter does not."""
    return (_displays(actor) and not actor.command.setting & FED) or _is_inline(actor)


def _displays(actor: Actor) -> bool:
    if actor.command.setting & DIVERTED:
        return False
    return actor.has("@display") or (
        actor.has("@relay") and any(map(_SHOWS_CONTENT.search, actor.argv))
    )


def _is_inline(actor: Actor) -> bool:
    """A script written on the spot, which often prints logs and files."""
    return actor.has("@interpreter") and (
        len(actor.argv) == 1 or not {"-c", "-e", "-"}.isdisjoint(actor.argv[1:3])
    )
