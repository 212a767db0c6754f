"""The calls behind a figure."""

from logmine.advice.causes import ErrorGroup
from logmine.analysis.reports.errors import ErrorList, FailedCall
from logmine.phrasing import command_for, plural
from logmine.records.scope import Scope
from logmine.records.verdict import Category, Outcome
from logmine.render.document import (
    Block,
    Document,
    Entries,
    Entry,
    Heading,
    Note,
    Paragraph,
    Top,
    code,
    muted,
    to_paste,
)
from logmine.render.text import around, one_line
from logmine.render.views.evidence import Evidence, typed
from logmine.render.views.phrases import (
    dotted,
    kind_in_words,
    short_id,
    show_call,
    subtitle,
    time_of,
    times,
    typed_and_got,
)

_LATEST = 10  # so few calls need no grouping
_LATEST_AFTER_GROUPS = 3
_TOP_MESSAGES = 10
_LONGEST_LINE = 132
_LONGEST_MESSAGE = 74
_LONGEST_EXAMPLE = 58


def errors_document(errors: ErrorList) -> Document:
    chosen = {
        "category": errors.category,
        "kind": errors.kind,
        "subcommand": errors.subcommand,
        "token": errors.token,
        "outcome": errors.outcome,
        "text": errors.grep,
    }
    blocks: list[Block] = []
    is_grouped = errors.errors > _LATEST and bool(errors.messages)
    if is_grouped:
        entries = list(map(_group, errors.messages))
        top = Top(_TOP_MESSAGES, "--limit N")
        blocks += [Heading("By message"), Entries(entries, top, unfolded=True), Heading("Latest")]
    if errors.calls:
        entries = [_call(call, errors.scope) for call in errors.calls]
        top = Top(_LATEST_AFTER_GROUPS if is_grouped else _LATEST, "--format csv")
        look = to_paste(command_for("show", None, short_id(errors.calls[0].id)))
        blocks += [Entries(entries, top, unfolded=True), Paragraph(("One call in full: ", look))]
    else:
        blocks.append(Paragraph("No call matches."))
    if errors.unclassified:
        entries = [
            message_entry(group, Evidence((), errors.scope)) for group in errors.unclassified
        ]
        top = Top(_TOP_MESSAGES)
        blocks += [Heading("Messages that no rule explains"), Entries(entries, top)]
    conditions = [
        f"{name} {value or '(none)'}" for name, value in chosen.items() if value is not None
    ]
    conditions += ["masked"] if errors.masked else []
    about = subtitle(errors.scope, *conditions, unfiltered="" if conditions else "no filters")
    return Document(blocks, _title(errors), about)


def message_entry(group: ErrorGroup, evidence: Evidence) -> Entry:
    places = [name for name in group.subcommands if name]
    place = f"{one_line(places[0], 24)}: " if len(places) == len(group.subcommands) == 1 else ""
    line = one_line(group.message, _LONGEST_MESSAGE - len(place))
    summary = muted(place), code(line) if line else muted("(no message)")
    where = f"in {one_line(', '.join(places), _LONGEST_LINE)}" if places else ""
    use, calls = evidence.use(group.example_id), evidence.message(group)
    proof = [
        Note(dotted(_facts(group), where)),
        *typed_and_got(typed(use) if use else group.example, group.example_message),
        show_call(group.example_id),
    ]
    return Entry(times(group.errors), summary, "", [*proof, calls] if calls else proof)


def _group(group: ErrorGroup) -> Entry:
    typed = code(one_line(group.example, _LONGEST_EXAMPLE))
    example = Paragraph((muted(f"{short_id(group.example_id)} "), typed))
    message = one_line(group.message, _LONGEST_LINE) or muted("(no message)")
    return Entry(times(group.errors), message, _facts(group), [example])


def _facts(group: ErrorGroup) -> str:
    return dotted(group.category, kind_in_words(group.kind), plural(group.sessions, "session"))


def _title(errors: ErrorList) -> str:
    are_errors = all(
        call.outcome is Outcome.ERROR and call.category is not Category.WORKLOAD
        for call in errors.calls
    )
    count = plural(errors.errors, "error" if are_errors else "call")
    return (
        f"{count} of {errors.tool or 'any tool'}{', latest first' * (1 < errors.errors <= _LATEST)}"
    )


def _call(call: FailedCall, scope: Scope) -> Entry:
    facts = [
        time_of(call.started_at, scope) if call.started_at else "",
        call.category or kind_in_words(call.outcome),
        kind_in_words(call.kind),
        "masked" if call.masked else "",
    ]
    evidence: list[Block] = [Paragraph(code(_typed(call)))]
    if call.evidence:
        evidence.append(Paragraph(one_line(call.evidence, _LONGEST_LINE)))
    return Entry(muted(short_id(call.id)), muted(dotted(*facts)), "", evidence)


def _typed(call: FailedCall) -> str:
    """A line too long to show is shown from the command to blame, or that could be cut off."""
    line = call.command or f"{call.tool} {call.target or ''}"
    blamed = f"{call.program or ''} {call.subcommand}"
    return one_line(around(line, blamed, _LONGEST_LINE), _LONGEST_LINE)
