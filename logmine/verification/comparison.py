"""Hold a build's answer to each form against how that form fared before."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import takewhile

from msgspec import Struct

from logmine.records.forms import CallGroup
from logmine.verification.checks import Answer, Name, Standing
from logmine.verification.results import Form, FormStatus, GroupsByForm

_FEWEST_FOR_GLOBAL = 3  # subcommands that lose one flag together


class Past(Enum):
    SAVED = auto()  # the saved build accepted it
    WORKED = auto()  # in the logs
    UNPROVEN = auto()
    REJECTED = auto()


class Seen(Struct, frozen=True):
    """A form in a group of logged calls, or in a file."""

    name: Name
    past: Past
    answer: Answer
    calls: int
    kind: str | None = None  # of its failure in the logs
    group: CallGroup | None = None


def compare(seen: Sequence[Seen], *, trust_help: bool) -> tuple[list[Form], int, GroupsByForm]:
    """The forms to list, the number of others that are accepted, and the calls behind each."""
    statuses = [(each, status) for each in seen if (status := _status(each, trust_help))]
    shared = _global_flags(statuses, {each.name.token for each in seen if each.answer.accepts})
    rows: dict[tuple[str, str, FormStatus], list[Seen]] = defaultdict(list)
    for each, status in statuses:
        path, token = each.name
        if token in shared and each.past is not Past.REJECTED and each.answer.refuses:
            path, status = shared[token], FormStatus.BROKEN
        rows[path, token, status].append(each)
    broken = {each.name for key, row in rows.items() if FormStatus.BROKEN is key[2] for each in row}
    forms = [
        _form(*key, row)
        for key, row in rows.items()
        if key[2] is FormStatus.BROKEN or key[:2] not in broken
    ]
    forms.sort(key=lambda f: (list(FormStatus).index(f.status), -f.calls, f.subcommand, f.token))
    others = {each.name for each in seen} - {each.name for each, _ in statuses}
    groups = {key: [each.group for each in _once(row) if each.group] for key, row in rows.items()}
    return forms, len(others), groups


def _status(seen: Seen, trust_help: bool) -> FormStatus | None:
    answer = seen.answer
    if seen.past is Past.REJECTED:
        if answer.standing is Standing.ACCEPTED:
            return FormStatus.FIXED
        return FormStatus.STILL_REJECTED if answer.refuses else FormStatus.UNDECIDED
    if answer.accepts:
        return None
    is_sure = answer.standing is Standing.REFUSED and not answer.excuse
    is_broken = seen.past is not Past.UNPROVEN and (is_sure or (answer.refuses and trust_help))
    return FormStatus.BROKEN if is_broken else FormStatus.UNDECIDED


def _fails_gate(seen: Seen) -> bool:
    """Whatever the saved build accepted must be accepted again. Logs are less sure than that."""
    if seen.past is Past.SAVED:
        return seen.answer.standing is not Standing.UNASKED
    return seen.past is Past.WORKED and seen.answer.standing is Standing.REFUSED


def _global_flags(statuses: Iterable[tuple[Seen, FormStatus]], kept: set[str]) -> dict[str, str]:
    """Each flag that several commands lost and none has, with the group that they are in."""
    paths = defaultdict(set)
    for each, status in statuses:
        if status is FormStatus.BROKEN and each.name.is_flag and each.name.token not in kept:
            paths[each.name.token].add(each.name.subcommand)
    groups = {}
    for flag, lost in paths.items():
        levels = zip(*map(str.split, lost), strict=False)
        group = " ".join(words[0] for words in takewhile(lambda w: len(set(w)) == 1, levels))
        if len(lost) >= (2 if group in lost else _FEWEST_FOR_GLOBAL):
            groups[flag] = group
    return groups


def _form(subcommand: str, token: str, status: FormStatus, row: Sequence[Seen]) -> Form:
    first = max(row, key=_fails_gate)
    reason = first.answer.reason
    if status is FormStatus.UNDECIDED and first.past is not Past.REJECTED:
        reason = first.answer.excuse or reason
    return Form(
        subcommand=subcommand,
        token=token,
        status=status,
        calls=sum(each.calls for each in _once(row)),
        basis=None if status is FormStatus.UNDECIDED else first.answer.basis,
        kind=first.kind,
        reason=reason,
        example=first.group.examples[0].id if first.group else None,
        fails_gate=status is FormStatus.BROKEN or _fails_gate(first),
        subcommands=sorted({each.name.subcommand for each in row}),
    )


def _once(row: Sequence[Seen]) -> Iterable[Seen]:
    """A call may have a form several times."""
    return {id(each.group or each): each for each in row}.values()
