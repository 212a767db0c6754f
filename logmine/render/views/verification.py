"""What a new build fixes and breaks."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from logmine.render.document import (
    Block,
    Document,
    Entries,
    Entry,
    Heading,
    Headline,
    Note,
    Paragraph,
    Span,
    Style,
    Top,
    Verbatim,
    code,
    strong,
)
from logmine.render.text import one_line, percent, plural, shareable
from logmine.render.views.phrases import filters, kind_in_words, operation, show_call
from logmine.verification.results import Basis, Form, Status, Verification

_LONGEST_REASON = 160
_TOP = {Status.BROKEN: 30, Status.FIXED: 10, Status.STILL_REJECTED: 6, Status.UNDECIDED: 6}
_HEADINGS = {
    Status.BROKEN: "Broken: worked in the logs, refused now",
    Status.FIXED: "Fixed: failed in the logs, accepted now",
    Status.STILL_REJECTED: "Still rejected",
    Status.UNDECIDED: "Undecided: counted as in the logs",
}


def verification_document(found: Verification) -> Document:
    blocks = _probes(found) if found.dry_run else [*_summary(found), *_forms(found)]
    about = [*(one_line(name, 200) for name in found.asked), *filters(found.scope)]
    return Document(blocks, f"{found.tool} against the logged calls", " · ".join(about))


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


def _forms(found: Verification) -> list[Block]:
    blocks: list[Block] = []
    for status in Status:
        if forms := [form for form in found.forms if form.status is status]:
            blocks.append(Heading(f"{_HEADINGS[status]} ({len(forms):,})"))
            is_undecided = status is Status.UNDECIDED
            blocks += _by_reason(found, forms) if is_undecided else [_list(found, forms)]
    return blocks


def _by_reason(found: Verification, forms: Sequence[Form]) -> list[Block]:
    """The forms that worked come first, since any of them may be broken."""
    alike: dict[str, list[Form]] = {}
    for form in sorted(forms, key=lambda form: form.kind is not None):
        alike.setdefault(one_line(form.reason, _LONGEST_REASON), []).append(form)
    blocks: list[Block] = []
    for reason, members in alike.items():
        blocks += [Paragraph(reason), _list(found, members)]
    return blocks


def _list(found: Verification, forms: Sequence[Form]) -> Entries:
    entries = [
        Entry(
            plural(form.calls, "call"),
            operation(found.tool, form.subcommand, form.kind or "", form.token),
            _remark(form),
            [show_call(form.example)],
        )
        for form in forms
    ]
    return Entries(entries, Top(_TOP[forms[0].status]))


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
