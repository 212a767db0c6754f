"""How each form fared in the logs, and how the logged calls would fare with the new build."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from logmine.classify.rules.book import RuleBook
from logmine.grammar.words import asks_for_help
from logmine.records.forms import CallGroup, ExampleCall, Typed
from logmine.records.verdict import Misuse
from logmine.shell.flow import DIVERTED, PIPED, SILENCED, Flow, compile_flow
from logmine.verification.checks import Checked, FormCheck, Name, Standing
from logmine.verification.comparison import Past, Seen
from logmine.verification.help_text import is_help
from logmine.verification.replies import rejects
from logmine.verification.results import Basis, Forecast, FormStatus, GroupsByForm

Checks = Mapping[Typed, Checked]

_UNPROVEN = "The build refuses it, but no logged call proves that it ever worked."
_TAKES_ANY = "The help lacks most flags that worked here, so the command may take any flag."
_KEEP_THE_START = ("head", "cat", "tee")
_LOGGED_WHOLE = 2000  # characters; of a longer output, the log may have only the start


def seen_in_logs(groups: Sequence[CallGroup], checks: Checks, book: RuleBook) -> list[Seen]:
    failures = [seen for group in groups for seen in _failures(group, checks)]
    rejected = {
        checked.blamed.form
        for typed, checked in checks.items()
        if checked.blamed and typed.kind in (Misuse.UNKNOWN_FLAG, Misuse.UNKNOWN_SUBCOMMAND)
    }
    successes = [
        (group, position, check)
        for group in groups
        for position, typed in enumerate(group.invocations)
        for check in (checks[typed].others if typed.worked else ())
    ]
    proven: dict[Name, FormCheck] = {}
    for group, position, check in successes:
        proofs = (_proves(e, position, check, book, check.form in rejected) for e in group.examples)
        if check.form not in proven and (check.answer.accepts or any(proofs)):
            proven[check.form] = check
    lax = _lax_commands(proven) - {name.subcommand for name in rejected if name.is_flag}
    seen = []
    for group, _, check in successes:
        answer, past = check.answer, Past.WORKED if check.form in proven else Past.UNPROVEN
        if answer.standing is Standing.REFUSED and past is Past.UNPROVEN:
            answer = replace(answer, excuse=_UNPROVEN)
        elif _is_gone_from_help(check) and check.form.subcommand in lax:
            answer = replace(answer, excuse=_TAKES_ANY)
        if past is Past.WORKED or check.form not in rejected:
            seen.append(Seen(check.form, past, answer, group.calls, group=group))
    return failures + seen


def forecast(groups: Sequence[CallGroup], checks: Checks, behind: GroupsByForm) -> Forecast:
    breaking = {id(g) for key, each in behind.items() if key[2] is FormStatus.BROKEN for g in each}
    broken = sum(group.calls for group in groups if not group.failed and id(group) in breaking)
    fixed = sum(group.calls for group in groups if group.failed and _is_fixed(group, checks))
    errors = sum(group.calls for group in groups if group.failed) - fixed + broken
    calls = sum(group.calls for group in groups)
    rate = errors / calls if calls else None
    return Forecast(errors=errors, error_rate=rate, fixed=fixed, broken=broken)


def _failures(group: CallGroup, checks: Checks) -> Iterator[Seen]:
    for typed in filter(lambda typed: typed.rejected, group.invocations):
        if blamed := checks[typed].blamed:
            yield Seen(blamed.form, Past.REJECTED, blamed.answer, group.calls, typed.kind, group)
        # A parser names only the first fault, so the next may show once that is mended.
        for check in checks[typed].others if _is_mended(checks[typed]) else ():
            if not check.answer.accepts:
                kind = Misuse.UNKNOWN_FLAG if check.form.is_flag else Misuse.UNKNOWN_SUBCOMMAND
                yield Seen(check.form, Past.REJECTED, check.answer, group.calls, kind, group)


def _is_mended(checked: Checked) -> bool:
    return checked.blamed is not None and checked.blamed.answer.standing is Standing.ACCEPTED


def _is_fixed(group: CallGroup, checks: Checks) -> bool:
    """Whether every failure in the call is fixed, and nothing else in it stands in the way."""
    for typed in group.invocations:
        checked = checks.get(typed, Checked())
        if typed.failed and not _is_mended(checked):
            return False
        if any(c.answer.refuses or not (c.answer.accepts or typed.worked) for c in checked.others):
            return False
    return True


def _is_gone_from_help(check: FormCheck) -> bool:
    return check.answer.standing is Standing.REFUSED and check.answer.basis is Basis.HELP


def _lax_commands(proven: Mapping[Name, FormCheck]) -> set[str]:
    """`parse_known_args` cannot be seen through `--help`, but leaves this trace in logs."""
    flags = [check for check in proven.values() if check.form.is_flag]
    kept = Counter(check.form.subcommand for check in flags if check.answer.accepts)
    gone = Counter(check.form.subcommand for check in flags if _is_gone_from_help(check))
    return {path for path, count in gone.items() if count > 2 * kept[path] + 1}


def _proves(
    example: ExampleCall, position: int, check: FormCheck, book: RuleBook, failed_elsewhere: bool
) -> bool:
    """Whether the call shows that the tool accepted its invocation at this position.

    The exit status is proof if a failure would have decided it. The lack of a complaint is
    weaker, and does not count for a form that the tool rejected in other calls.
    """
    if example.command is None:
        return True
    argv = example.argvs[position]
    if asks_for_help(argv) or _may_be_a_refusal(example, check):
        return False
    flow = compile_flow(example.command, example.shell or "bash", book.wrappers)
    return any(
        not flow.goes_on_after_failure(step)
        or (not failed_elsewhere and _would_show_a_complaint(flow, step, example))
        for step, command in enumerate(flow.commands)
        if command and command.layers[-1] == argv
    )


def _may_be_a_refusal(example: ExampleCall, check: FormCheck) -> bool:
    """Some programs answer an unknown word with their help or a complaint, and exit 0."""
    if not example.output:  # an export may have only its size
        return 0 < check.answer.help_chars / 2 < example.output_chars < check.answer.help_chars * 2
    return is_help(example.output) or rejects(example.output, check.form.token)


def _would_show_a_complaint(flow: Flow, step: int, example: ExampleCall) -> bool:
    command = flow.commands[step]
    assert command
    if command.setting & SILENCED or (step > 0 and example.output_chars > _LOGGED_WHOLE):
        return False
    if not command.setting & (PIPED | DIVERTED):
        return True
    after = flow.commands[step + 1] if step + 1 < len(flow.commands) else None
    if command.setting & PIPED and after and after.layers[-1][0] in _KEEP_THE_START:
        return not after.setting & (PIPED | DIVERTED)
    return re.search(r"2>&1|\|&", example.command or "") is None
