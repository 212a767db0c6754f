"""Tell a failure that the exit status hides from healthy output that only shows error text."""

import re

from logmine.classify.blame.scores import ECHOED, MENTIONED, NAMED, SUITED, TIED
from logmine.classify.causes.evidence import word_after_group
from logmine.classify.causes.tokens import BARE_USAGE, POINTS_TO_HELP, as_typed
from logmine.classify.line.commands import Command, Line
from logmine.classify.line.run import Run
from logmine.classify.rules.hits import Hit
from logmine.classify.rules.patterns import compiled
from logmine.classify.rules.schema import Tier
from logmine.grammar.words import asks_for_help, mentions
from logmine.records.verdict import Category, Kind, Misuse
from logmine.shell.flow import DIVERTED, FED, SILENCED
from logmine.shell.paths import SUCCEEDS

_ANNOUNCES_ERROR_REACH = 1000  # further into its line than this, a match is part of some data
_TERSE_OUTPUT_BYTES = 300
_SHORT_OUTPUT_BYTES = 2000
_SHORT_OUTPUT_LINES = 12
_BANNER_LINES = 5
_ANNOUNCES_ERROR = re.compile(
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
# A record in JSON with no key for an error, a row of a table, or a line of source code.
_DATA = re.compile(
    r'\[?\{"(?!(?i:.*(?:err|fail|message"|msg"|detail"|reason")))|[A-Z]+-\d+  '
    r"|(?!.*(?:ERROR|FATAL)).*\t.*\t"
    r"|(?:if|return|case|throw|raise|//) .*[\"'{;]"
)
_PASSED = re.compile(rb"pass(?:ed|ing)")
_A_LOG = re.compile(r"(?:^|^--|[\s/.])log|journalctl")
_EMPTY_ANSWER = re.compile(r"(?i)\W{0,6}(?:no|nothing|0) ")
_QUOTATION = re.compile(rb"[\t\d+-]|  ")
_ERROR_BOX = "╭─ Error ".encode()
_NO_FILE = "No such file or directory"
_SIGNS = r"\A(?i:error|unknown|unrecog|invalid)|sh(?:\.exe)?:|\(eval\)|\nerror: |sage:|CategoryInfo"


def may_hide_failure(line: Line, data: bytes, ending: int) -> bool:
    """A quick test that spares half of all successful output the search for rules.

    It returns False only where `shows_failure` would accept no message anyway.
    """
    workers = [command for command in line.commands if not command.has("@utility")]
    if _is_short(data) and (workers or b"rror" in data):
        return True
    is_certain = ending == SUCCEEDS and not line.flow.relays_status
    if any(
        not is_certain or line.flow.goes_on_after_failure(command.step) or command.has("@fetcher")
        for command in workers
    ):
        return True
    signatures = {name for command in line.commands for name in command.identity.signatures}
    is_signed = any(f"{name}:".encode(errors="replace") in data for name in signatures)
    return is_signed or compiled(_SIGNS).occurs_in(data)


def shows_failure(hit: Hit, score: int, command: Command, run: Run) -> bool:
    """Whether a message proves that a command failed, although the line's exit status hides it."""
    rule = hit.rule
    if rule.category is Category.INTERFACE and not _is_about_this_call(hit, command, run):
        return False
    if not _is_known(hit) and _DATA.match(hit.line):
        return False
    if rule.category is Category.SHELL or "word" in hit.captures:
        is_no_quotation = not any(each.shows_content for each in run.line.commands)
        signs = (score >= TIED, command.step in run.may_fail, is_no_quotation)
        return sum(signs) >= 2  # one alone also fits a file that quotes the shell
    return (
        not _is_quoted(hit, command, run)
        and _is_its_own_failure(hit, score, command, run)
        and not _is_echo(hit, run)
    )


def is_earlier_content(hit: Hit, command: Command, run: Run) -> bool:
    """Whether a few common words are likelier those of a file that an earlier command showed."""
    is_placed = not _is_known(hit) and hit.offset < run.content_end(command)
    return is_placed and (
        bool(_QUOTATION.match(run.data, hit.offset)) or not _announces_error(hit, run)
    )


def _is_its_own_failure(hit: Hit, score: int, command: Command, run: Run) -> bool:
    rule = hit.rule
    if command.has("@utility"):
        is_its_own = score >= TIED or (hit.offset == 0 and command.program in rule.programs)
        return is_its_own and not command.setting & SILENCED
    if command.has("@fetcher") and rule.programs:  # a server's answer is no error output
        placed = run.placed_at(hit.offset)
        is_shared = any(c.shows_content and c.program != command.program for c in placed)
        if not command.has("@display") or (command.step in run.may_fail and not is_shared):
            return True
    if command.step not in run.may_fail:
        return _contradicts_exit_zero(hit, score, command, run)
    if rule.category is Category.WORKLOAD:
        is_relayed = command.displays or (command.is_inline and rule.kind != Kind.TRACEBACK)
        if is_relayed or not _is_known(hit):
            return False
        return command.has("@runner") or not _others_show_content(command, run)
    if command.setting & SILENCED and not command.setting & DIVERTED:
        return False
    return _is_complaint(hit, score, command, run)


def _is_about_this_call(hit: Hit, command: Command, run: Run) -> bool:
    """Help texts and quoted usage errors speak of arguments that the command was not given."""
    wants_help = asks_for_help(command.argv)
    if hit.rule.id in (BARE_USAGE, POINTS_TO_HELP) and not _announces_error(hit, run):
        placed = run.placed_at(hit.offset)
        if any(asks_for_help(c.argv) or word_after_group(c, run.data) == "" for c in placed):
            return False
    if hit.rule.id == BARE_USAGE:
        return len(command.argv) > 1 and not wants_help
    if hit.line.count("\t") > 1:  # a row of a log that it fetched
        return False
    if "token" not in hit.captures or hit.rule.kind == Misuse.MISSING_ARGUMENT:
        return not wants_help
    may_relay = wants_help or command.displays or command.has("@report")
    if not may_relay and hit.rule.kind != Misuse.UNKNOWN_FLAG:
        return True
    words = command.layers[0]
    return any("$" in word for word in words) or as_typed(hit, words) is not None


def _is_echo(hit: Hit, run: Run) -> bool:
    """Whether the words come from the line itself, as the title of a new issue or commit does."""
    return any(
        " " in word and hit.matched in word
        for command in run.line.commands
        if not command.setting & FED
        for word in command.argv
    )


def _contradicts_exit_zero(hit: Hit, score: int, command: Command, run: Run) -> bool:
    """A command that exited 0 has failed only if a short output is plainly a complaint."""
    if not _opens_output(hit, command, run):
        return False
    is_first = hit.offset == 0 and hit.rule.kind in (Misuse.UNKNOWN_FLAG, Misuse.UNKNOWN_SUBCOMMAND)
    is_parsers = hit.rule.tier is Tier.EXACT and hit.rule.kind == Misuse.UNKNOWN_FLAG
    if score >= TIED and (is_parsers or (is_first and as_typed(hit, command.argv))):
        return not command.shows_content  # it rejects a typed word, and yet it exits 0
    if not _is_short(run.data):
        return False
    if hit.rule.tier is Tier.USER:
        return not command.displays or bool(hit.rule.programs)
    if command.has("@runner") or command.displays or hit.rule.tier is Tier.VAGUE:
        return False
    reads_a_file = any(each.startswith("<") for each in command.source.redirections)
    is_filter = command.setting & FED or reads_a_file  # it may be passing its input on
    may_be_content = is_filter or _others_show_content(command, run, at=hit.offset)
    is_plain = _announces_error(hit, run) or _lacks_a_typed_file(hit, command, run)
    return score >= TIED or (is_plain and not may_be_content)


def _lacks_a_typed_file(hit: Hit, command: Command, run: Run) -> bool:
    return (
        _NO_FILE in hit.line
        and _names_an_operand(hit, command)
        and not run.line.book.is_aside(hit.line)
        and _is_all_it_said(hit, command, run)
    )


def _is_complaint(hit: Hit, score: int, command: Command, run: Run) -> bool:
    """Whether the message shows a failure of a command whose status is lost, as before a pipe."""
    opens = _opens_output(hit, command, run)
    near_content = not opens and _others_show_content(command, run, at=hit.offset)
    if hit.rule.category is Category.INTERFACE and score >= TIED:
        relays_text = command.has("@runner") or command.displays or near_content
        if _is_known(hit) or opens or (not relays_text and hit.rule.tier is not Tier.VAGUE):
            return True
        is_plain = _announces_error(hit, run) or (_is_short(run.data) and not command.displays)
        if is_plain and (as_typed(hit, command.argv) or "").startswith("--"):
            return True  # mere content would not reject the very flag that was typed
    if hit.rule.id == BARE_USAGE and score >= NAMED and _follows_a_banner(hit, command, run):
        return not (near_content or command.has("@runner") or command.displays)
    if score >= NAMED and not near_content and _is_signed_refusal(hit, command, run):
        return True
    if command.has("@report") and not opens and score < MENTIONED:
        return False  # it seldom fails, so the message is likelier a neighbour's
    if command.has("@runner"):
        is_plain = _is_in_own_words(hit) or (_is_known(hit) and hit.rule.kind == Kind.CRASH)
        return is_plain or _never_began(hit, score, command, run, opens=opens)
    if command.displays:
        return _could_not_display(hit, score, command, run, opens=opens)
    if near_content:
        return _is_known(hit) and score >= ECHOED
    if _is_known(hit) or hit.rule.kind == Kind.CRASH:
        return True
    short = _is_short(run.data)
    if short and _is_closing_objection(hit, command, run):
        return True
    if opens and short and _is_refusal(hit, score, command, run):
        return True
    return _announces_error(hit, run) and (opens or short or score >= MENTIONED)


def _follows_a_banner(hit: Hit, command: Command, run: Run) -> bool:
    start = run.regions[command.step].start
    return start < hit.offset and run.data.count(b"\n", start, hit.offset) <= _BANNER_LINES


def _is_signed_refusal(hit: Hit, command: Command, run: Run) -> bool:
    """A program also starts progress notes with its name, but more output follows those."""
    if command.is_inline or command.displays:
        return False
    return _is_known(hit) or _announces_error(hit, run) or _is_all_it_said(hit, command, run)


def _never_began(hit: Hit, score: int, command: Command, run: Run, *, opens: bool) -> bool:
    """Whether a runner stopped before it ran anything. If not, the message is from the code."""
    if command.is_inline or _PASSED.search(run.data):
        return False
    if not _is_short(run.data):
        # After `tail` or `grep`, the line that opens the output may be any line of the run.
        is_whole = "@selector" not in run.line.names
        return opens and is_whole and not command.has("@interpreter") and _announces_error(hit, run)
    if _announces_error(hit, run):
        return opens or (score >= MENTIONED and hit.rule.kind == Kind.NOT_FOUND)
    return opens and (_is_known(hit) or (score >= MENTIONED and hit.rule.kind == Kind.NOT_FOUND))


def _could_not_display(hit: Hit, score: int, command: Command, run: Run, *, opens: bool) -> bool:
    """Whether the command printed the message instead of the content that it was to show."""
    if score < MENTIONED and any(map(_A_LOG.search, command.argv)):
        return opens and _is_known(hit)
    alarm = _announces_error(hit, run)
    if opens and (alarm or _is_known(hit)):
        return True
    if opens and _is_all_it_said(hit, command, run) and _is_refusal(hit, score, command, run):
        return True
    if _is_in_own_words(hit) and (_is_short(run.data) or score >= SUITED + MENTIONED):
        return True
    return alarm and hit.rule.kind == Kind.NOT_FOUND and score >= MENTIONED


def _is_refusal(hit: Hit, score: int, command: Command, run: Run) -> bool:
    """Whether a line without a word such as `error` is a refusal. `No issues found` is not."""
    may_be_content = score < NAMED and (command.displays or _RECORD.search(hit.line))
    is_last_word = not may_be_content and _is_all_it_said(hit, command, run)
    if hit.rule.category is not Category.LOGIC:
        return is_last_word or score >= MENTIONED or hit.column == 0
    if hit.rule.kind != Kind.NOT_FOUND or _EMPTY_ANSWER.match(hit.line):
        return False
    return is_last_word or _names_an_operand(hit, command)


def _names_an_operand(hit: Hit, command: Command) -> bool:
    path = command.identity.subcommand.split()
    return any(mentions(hit.line, word) for word in command.argv[1:] if word not in path)


def _is_all_it_said(hit: Hit, command: Command, run: Run) -> bool:
    """Whether no more than advice follows the message. A record would go on with its fields."""
    if len(run.data) >= _TERSE_OUTPUT_BYTES:
        return False
    rest = run.data[hit.offset : run.regions[command.step].stop].splitlines()[1:]
    first = run.data[hit.offset :].partition(b"\n")[0]
    is_usage = hit.rule.category is Category.INTERFACE
    return is_usage or all(not line or line == first or _ADVICE.match(line) for line in rest)


def _is_in_own_words(hit: Hit) -> bool:
    """Whether the rule was written for this very program."""
    return _is_known(hit) and (bool(hit.rule.programs) or hit.rule.tier is Tier.USER)


def _is_known(hit: Hit) -> bool:
    """Whether the rule knows the exact message, and not merely the usual wording of errors."""
    return hit.rule.tier in (Tier.USER, Tier.VERDICT, Tier.EXACT)


def _announces_error(hit: Hit, run: Run) -> bool:
    is_boxed = run.data.rfind(_ERROR_BOX, max(0, hit.offset - 400), hit.offset) >= 0
    return is_boxed or (
        bool(_ANNOUNCES_ERROR.match(hit.line)) and hit.column < _ANNOUNCES_ERROR_REACH
    )


def _is_short(data: bytes) -> bool:
    return len(data) < _SHORT_OUTPUT_BYTES and data.count(b"\n") < _SHORT_OUTPUT_LINES


def _is_quoted(hit: Hit, command: Command, run: Run) -> bool:
    """Whether a command that shows content printed the line indented, numbered or as a diff."""
    return command.displays and bool(_QUOTATION.match(run.data, hit.offset))


def _opens_output(hit: Hit, command: Command, run: Run) -> bool:
    """Whether the message is the first thing, but for warnings, that the command printed."""
    region = run.regions[command.step]
    if hit.offset not in region:
        # Some clients put all error output last, after the lines of later `echo` commands.
        end = max(run.echoed.values(), default=0)
        later = (other for other in run.line.commands if other.step > command.step)
        if hit.offset < end or not all(other.has("@plumbing") for other in later):
            return False
        region = range(end, len(run.data))
    before = run.data[region.start : hit.offset].split(b"\n", _SHORT_OUTPUT_LINES)
    if not all(_is_preamble(line.strip(), run) for line in before):
        return False
    earlier = run.just_before(command)
    return not any(other.displays and not other.setting & FED for other in earlier)


def _is_closing_objection(hit: Hit, command: Command, run: Run) -> bool:
    """Whether its last line objects to the call, as after a help text that `tail` has cut."""
    if hit.rule.category is not Category.INTERFACE or _RECORD.search(hit.line):
        return False
    region = run.regions[command.step]
    return hit.offset in region and b"\n" not in run.data[hit.offset : region.stop].rstrip()


def _is_preamble(line: bytes, run: Run) -> bool:
    start = line[:40].decode(errors="ignore")
    return not line or line.startswith(_ERROR_BOX) or run.line.book.is_aside(start)


def _others_show_content(command: Command, run: Run, at: int | None = None) -> bool:
    commands = run.line.commands if at is None else run.placed_at(at)
    return any(other is not command and other.shows_content for other in commands)
