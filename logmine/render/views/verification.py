"""What a new build fixes and breaks."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence

from logmine.grammar.excerpts import around
from logmine.records.forms import CallGroup
from logmine.render.document import (
    Block,
    Calls,
    Document,
    Entries,
    Entry,
    Heading,
    Headline,
    Note,
    Paragraph,
    ShownCall,
    Span,
    Style,
    Top,
    Verbatim,
    code,
    strong,
)
from logmine.render.text import one_line, percent, plural, shareable
from logmine.render.views.evidence import LONGEST_COMMAND, LONGEST_MESSAGE
from logmine.render.views.phrases import (
    excerpt,
    filters,
    kind_in_words,
    operation,
    short_id,
    show_call,
)
from logmine.verification.results import Basis, Form, GroupsByForm, Status, Verification

_LONGEST_REASON = 160
_TOP = {Status.BROKEN: 30, Status.FIXED: 10, Status.STILL_REJECTED: 6, Status.UNDECIDED: 6}
_HEADINGS = {
    Status.BROKEN: "Broken: worked in the logs, refused now",
    Status.FIXED: "Fixed: failed in the logs, accepted now",
    Status.STILL_REJECTED: "Still rejected",
    Status.UNDECIDED: "Undecided: counted as in the logs",
}


def verification_document(found: Verification, groups: GroupsByForm) -> Document:
    blocks = _probes(found) if found.dry_run else [*_summary(found), *_forms(found, groups)]
    about = [*(_without_folders(name) for name in found.asked), *filters(found.scope)]
    return Document(blocks, f"{found.tool} against the logged calls", " · ".join(about))


def _without_folders(asked: str) -> str:
    """A page is for sharing, and the folder of a build may be private."""
    return one_line(os.path.basename(asked), 200)


def _summary(found: Verification) -> list[Block]:
    forecast = found.forecast
    if found.error_rate is None or forecast.error_rate is None:
        return [Paragraph("No call ran, so there is nothing to verify.")]
    if any(form.status is Status.BROKEN for form in found.forms):
        style = Style.BAD
    else:
        style = Style.GOOD if forecast.fixed and not found.stopped else Style.STRONG
    headline = Headline(
        Span(percent(forecast.error_rate), style),
        (
            f"of the same {plural(found.calls, 'call')} would fail, against ",
            strong(percent(found.error_rate)),
            " in the logs",
        ),
    )
    sums = (
        f"{plural(found.errors, 'error')} - {forecast.fixed:,} fixed + {forecast.broken:,} broken "
        f"= {forecast.errors:,}. Forms that worked and still do: {found.still_accepted:,}."
    )
    warning = [Note(shareable(found.stopped), warning=True)] if found.stopped else []
    return [headline, Paragraph(sums), *warning]


def _forms(found: Verification, groups: GroupsByForm) -> list[Block]:
    blocks: list[Block] = []
    for status in Status:
        if forms := [form for form in found.forms if form.status is status]:
            blocks.append(Heading(f"{_HEADINGS[status]} ({len(forms):,})"))
            is_undecided = status is Status.UNDECIDED
            blocks += (
                _by_reason(found, forms, groups) if is_undecided else [_list(found, forms, groups)]
            )
    return blocks


def _by_reason(found: Verification, forms: Sequence[Form], groups: GroupsByForm) -> list[Block]:
    """The forms that worked come first, since any of them may be broken."""
    alike: dict[str, list[Form]] = {}
    for form in sorted(forms, key=lambda form: form.kind is not None):
        alike.setdefault(one_line(form.reason, _LONGEST_REASON), []).append(form)
    blocks: list[Block] = []
    for reason, members in alike.items():
        blocks += [Paragraph(reason), _list(found, members, groups)]
    return blocks


def _list(found: Verification, forms: Sequence[Form], groups: GroupsByForm) -> Entries:
    entries = [
        _entry(found.tool, form, groups[form.subcommand, form.token, form.status]) for form in forms
    ]
    return Entries(entries, Top(_TOP[forms[0].status]))


def _entry(tool: str, form: Form, groups: Sequence[CallGroup]) -> Entry:
    def find() -> Iterator[ShownCall]:
        return (call for group in groups for call in _shown(tool, group))

    name = operation(
        tool, form.subcommand, form.kind or "", form.token, groups[0].invocations[0].argv
    )
    example = next(find())
    proof: list[Block] = [Note("The agent typed"), excerpt(example.command)]
    proof += [Note("and got"), excerpt(example.message)] if example.message else []
    if form.status in (Status.FIXED, Status.STILL_REJECTED):
        proof.append(Note(f"Now: {one_line(form.reason, _LONGEST_REASON)}"))
    calls = Calls(name.text, form.calls, find, order="a few of each shape")
    proof += [show_call(form.example), calls]
    return Entry(plural(form.calls, "call"), name, _remark(form), proof)


def _shown(tool: str, group: CallGroup) -> Iterator[ShownCall]:
    typed = group.invocations[0]
    for example in group.examples:
        line = example.command or f"{typed.subcommand} {typed.arguments or ''}"
        yield ShownCall(
            short_id(example.id),
            "failed in the logs" if group.failed else "worked in the logs",
            around(shareable(line), f"{tool} {typed.subcommand}", LONGEST_COMMAND),
            one_line(example.evidence or "", LONGEST_MESSAGE) if group.failed else "",
        )


def _remark(form: Form) -> str:
    if form.status is Status.BROKEN:
        return one_line(form.reason, _LONGEST_REASON)
    if form.status is Status.UNDECIDED:
        return f"{kind_in_words(form.kind) or 'worked'} in the logs"
    return "by the help text" if form.basis is Basis.HELP else ""


def _probes(found: Verification) -> list[Block]:
    if not found.probes:
        return [Paragraph("Nothing was started. Only --build is probed.")]
    lines = "\n".join(shlex.join([found.tool, *probe]) for probe in found.probes)
    return [
        Paragraph(f"Nothing was started. The logs call for {plural(len(found.probes), 'probe')}:"),
        Verbatim(lines),
        Note(
            (
                "A real run follows the build's help. It leaves out the words that may be data, "
                "and adds subcommands that the help lists. If a parser prints help too early, "
                "a flag is sent as ",
                code("FLAG --help --help"),
                ", ",
                code("FLAG= --help"),
                " or ",
                code("--help FLAG"),
                " instead.",
            )
        ),
    ]
