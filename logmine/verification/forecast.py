"""Turn the checks of every invocation into the status of each form, and into a forecast."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from logmine.classify.rules.book import RuleBook
from logmine.records.forms import CallGroup, Typed
from logmine.records.verdict import Misuse
from logmine.verification.checks import Check, Checked, Standing
from logmine.verification.results import Basis, Form, GroupsByForm, Status
from logmine.verification.successes import proves_success

Name = tuple[str, str]  # a subcommand path, and a token after it


class CheckedGroup(Struct, frozen=True):
    group: CallGroup
    checks: Sequence[Checked]  # one for each invocation

    @property
    def invocations(self) -> Iterator[tuple[Typed, Checked]]:
        return zip(self.group.invocations, self.checks, strict=True)


class Tally(Struct, frozen=True):
    forms: list[Form]
    fixed: int  # calls
    broken: int  # calls
    still_accepted: int  # forms
    groups: GroupsByForm


def tally(groups: Sequence[CheckedGroup], book: RuleBook, *, trust_help: bool) -> Tally:
    evidence = _Evidence(groups, book, trust_help)
    forms: dict[tuple[str, str, Status], Form] = {}
    behind = defaultdict(list)
    fixed = broken = 0
    for each in groups:
        found = {(f.subcommand, f.token, f.status): f for f in _forms_of(each, evidence)}
        for key, form in found.items():
            behind[key].append(each.group)
            first = forms.get(key)
            forms[key] = replace(first, calls=first.calls + form.calls) if first else form
        if each.group.failed:
            fixed += each.group.calls * _is_fixed(each)
        else:
            broken += each.group.calls * any(status is Status.BROKEN for _, _, status in found)
    listed = [
        form
        for (path, token, status), form in forms.items()
        if status is Status.BROKEN or (path, token, Status.BROKEN) not in forms
    ]
    listed.sort(key=lambda f: (list(Status).index(f.status), -f.calls, f.subcommand, f.token))
    still_accepted = evidence.accepted - {(form.subcommand, form.token) for form in listed}
    return Tally(listed, fixed, broken, len(still_accepted), behind)


class _Evidence:
    """What all calls together show of each form."""

    def __init__(self, groups: Sequence[CheckedGroup], book: RuleBook, trust_help: bool) -> None:
        self._trust_help = trust_help
        self.accepted: set[Name] = set()  # it worked, and does now
        self.proven: set[Name] = set()  # it is in doubt or refused now, and surely worked
        self.rejected: set[Name] = set()  # it failed as an unknown name
        self._strict: set[str] = set()  # the commands that refused an unknown flag
        self._gone_from_help: dict[str, set[str]] = defaultdict(set)
        for each in groups:
            for typed, checked in each.invocations:
                if checked.blamed and typed.kind in (
                    Misuse.UNKNOWN_FLAG,
                    Misuse.UNKNOWN_SUBCOMMAND,
                ):
                    self.rejected.add(checked.blamed.form)
                if checked.blamed and typed.kind == Misuse.UNKNOWN_FLAG:
                    self._strict.add(checked.blamed.subcommand)
        for each in groups:
            for position, (typed, checked) in enumerate(each.invocations):
                for check in checked.others if typed.worked else ():
                    self._add_success(check, each.group, position, book)

    def _add_success(self, check: Check, group: CallGroup, position: int, book: RuleBook) -> None:
        if check.answer.accepts:
            self.accepted.add(check.form)
        elif check.form not in self.proven and any(
            proves_success(
                each, position, check, book, failed_elsewhere=check.form in self.rejected
            )
            for each in group.examples
        ):
            self.proven.add(check.form)
            if check.answer.standing is Standing.REFUSED and check.answer.basis is Basis.HELP:
                self._gone_from_help[check.subcommand].add(check.token)

    def doubt(self, check: Check) -> str | None:
        """Why a form that worked, and that the build does not accept, is not called broken."""
        answer = check.answer
        if not (answer.standing is Standing.REFUSED or (answer.refuses and self._trust_help)):
            return answer.reason
        if check.form not in self.proven:
            return "The build refuses it, but no logged call proves that it ever worked."
        if answer.basis is Basis.HELP and not self._trust_help and self._lets_flags_pass(check):
            return "The help lacks most flags that worked here, so the command may take any flag."
        return None

    def _lets_flags_pass(self, check: Check) -> bool:
        """`parse_known_args` cannot be seen through `--help`, but leaves this trace in logs."""
        path = check.subcommand
        kept = sum(name[0] == path and name[1].startswith("-") for name in self.accepted)
        return path not in self._strict and len(self._gone_from_help[path]) > 2 * kept + 1


def _forms_of(each: CheckedGroup, evidence: _Evidence) -> Iterator[Form]:
    def form(check: Check, status: Status, kind: str | None, reason: str | None = None) -> Form:
        return Form(
            subcommand=check.subcommand,
            token=check.token,
            status=status,
            calls=each.group.calls,
            basis=None if status is Status.UNDECIDED else check.answer.basis,
            kind=kind,
            reason=reason or check.answer.reason,
            example=each.group.examples[0].id,
        )

    for typed, checked in each.invocations:
        if checked.blamed:
            status = _status_of_failure(checked.blamed)
            yield form(checked.blamed, status, typed.kind)
            # A parser names only the first fault, so the next may show once that is mended.
            for check in checked.others if status is Status.FIXED else ():
                if not check.answer.accepts:
                    is_flag = check.token.startswith("-")
                    kind = Misuse.UNKNOWN_FLAG if is_flag else Misuse.UNKNOWN_SUBCOMMAND
                    yield form(check, _status_of_failure(check), kind)
        for check in checked.others if typed.worked else ():
            never_worked = check.form in evidence.rejected and check.form not in evidence.proven
            if not check.answer.accepts and not never_worked:
                doubt = evidence.doubt(check)
                yield form(check, Status.UNDECIDED if doubt else Status.BROKEN, None, doubt)


def _status_of_failure(check: Check) -> Status:
    if check.answer.standing is Standing.ACCEPTED:
        return Status.FIXED
    return Status.STILL_REJECTED if check.answer.refuses else Status.UNDECIDED


def _is_fixed(each: CheckedGroup) -> bool:
    """Whether every failure in the call is fixed, and nothing else in it stands in the way."""
    for typed, checked in each.invocations:
        if typed.failed and not (
            checked.blamed and _status_of_failure(checked.blamed) is Status.FIXED
        ):
            return False
        for check in checked.others:
            if check.answer.refuses or not (check.answer.accepts or typed.worked):
                return False
    return True
