"""What a new build fixes and breaks."""

import os
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from logmine.phrasing import plural
from logmine.records.forms import CallGroup
from logmine.render.document import (
    Block,
    Calls,
    Document,
    Entries,
    Entry,
    Heading,
    Note,
    Paragraph,
    ShownCall,
    Span,
    Style,
    Top,
    Verbatim,
    code,
)
from logmine.render.text import around, one_line, percent, shareable
from logmine.render.views.evidence import LONGEST_COMMAND, LONGEST_MESSAGE
from logmine.render.views.phrases import (
    filters,
    joined,
    kind_in_words,
    operation,
    short_id,
    show_call,
    typed_and_got,
)
from logmine.verification.results import Basis, Form, FormStatus, GroupsByForm, Verification

_LONGEST_REASON = 160
_MOST_NAMED = 3
_TOP = {
    FormStatus.BROKEN: 30,
    FormStatus.FIXED: 10,
    FormStatus.STILL_REJECTED: 6,
    FormStatus.UNDECIDED: 6,
}
_REMOVED = "Removed: worked before, refused now"
_HEADINGS = {
    FormStatus.BROKEN: "Broken: worked before, refused now",
    FormStatus.FIXED: "Fixed: rejected before, accepted now",
    FormStatus.STILL_REJECTED: "Still rejected",
    FormStatus.UNDECIDED: "Undecided",
}


def verification_document(found: Verification, groups: GroupsByForm) -> Document:
    blocks = _probes(found) if found.dry_run else [*_summary(found), *_forms(found, groups)]
    about = [*map(_without_folders, found.asked), *(filters(found.scope) if found.scope else ())]
    past = _without_folders(found.file) if found.file else "the logged calls"
    return Document(blocks, f"{one_line(found.tool, 200)} against {past}", " · ".join(about))


def _without_folders(asked: str) -> str:
    """A page is for sharing, and the folder of a build may be private."""
    return one_line(os.path.basename(asked), 200)


def _summary(found: Verification) -> list[Block]:
    if found.stopped:
        opening = Span("The verification was stopped before it finished.", Style.WARNING)
        return [Paragraph(opening), Note(shareable(found.stopped), warning=True)]
    if found.calls == 0:
        return [Paragraph("No call ran, so there is nothing to verify.")]
    facts = f"Forms that are still accepted: {found.still_accepted:,}."
    if (forecast := found.forecast) and found.error_rate is not None:
        calls = plural(found.calls or 0, "call")
        facts += (
            f" Of the same {calls}, {percent(forecast.error_rate or 0)} would fail, "
            f"against {percent(found.error_rate)} in the logs: {plural(found.errors or 0, 'error')}"
            f" - {forecast.fixed:,} fixed + {forecast.broken:,} broken = {forecast.errors:,}."
        )
    blocks: list[Block] = [Paragraph(_opening(found)), Paragraph(facts)]
    if saved := found.saved:
        what = f"{plural(saved.forms, 'form')} ({saved.added:,} new, {saved.changed:,} changed)"
        text = f"Saved {what} to {one_line(saved.path, 200)}. The build accepts {saved.accepted:,}."
        blocks.insert(0, Paragraph(text))
    return blocks


def _opening(found: Verification) -> tuple[str | Span, ...]:
    """What a maintainer must know, even if they read no further."""
    broken = [form for form in found.forms if form.status is FormStatus.BROKEN]
    doubtful = [form for form in found.forms if form.fails_gate and form not in broken]
    fixed = sum(form.status is FormStatus.FIXED for form in found.forms)
    undecided = sum(form.status is FormStatus.UNDECIDED for form in found.forms) - len(doubtful)
    # To save the answers is to accept a removal.
    verb, style = ("remove", Style.WARNING) if found.saved else ("break", Style.BAD)
    harms = [
        (Span(words, style), " ", *_named(found.tool, forms))
        for words, forms in ((f"{verb}s", broken), (f"may {verb}", doubtful))
        if forms
    ]
    return (
        "This build ",
        *(joined(", ", harms) or [Span("breaks no form", Style.GOOD)]),
        "," if len(broken + doubtful) > 1 else "",
        f" and fixes {plural(fixed, 'form') if fixed else 'none'}.",
        f" It leaves {undecided:,} undecided." if undecided else "",
    )


def _named(tool: str, forms: Sequence[Form]) -> tuple[str | Span, ...]:
    named = [
        (operation(tool, form.subcommand, "", form.token), f" ({plural(form.calls, 'call')})")
        for form in forms[:_MOST_NAMED]
    ]
    more = f" and {len(forms) - _MOST_NAMED:,} more" if forms[_MOST_NAMED:] else ""
    return *joined(", ", named), more


def _forms(found: Verification, groups: GroupsByForm) -> Iterator[Block]:
    for status, each in groupby(found.forms, lambda form: form.status):
        forms, is_undecided = list(each), status is FormStatus.UNDECIDED
        heading = _REMOVED if found.saved and status is FormStatus.BROKEN else _HEADINGS[status]
        yield Heading(f"{heading} ({len(forms):,})")
        if is_undecided:  # those that worked come first, since any of them may be broken
            forms.sort(key=lambda form: (not form.fails_gate, form.kind is not None))
        by_reason = defaultdict(list)
        for form in forms:
            reason = one_line(form.reason, _LONGEST_REASON) if is_undecided else ""
            behind = groups[form.subcommand, form.token, status]
            by_reason[reason].append(_entry(found.tool, form, behind))
        for reason, entries in by_reason.items():
            yield from [Paragraph(reason)] if reason else []
            yield Entries(entries, Top(_TOP[status]))


def _entry(tool: str, form: Form, groups: Sequence[CallGroup]) -> Entry:
    def find() -> Iterator[ShownCall]:
        return (call for group in groups for call in _shown(tool, group))

    argv = groups[0].invocations[0].argv if groups else ()
    name = operation(tool, form.subcommand, form.kind or "", form.token, argv)
    if form.example is None:
        return Entry(plural(form.calls, "call"), name, _remark(form))
    example = next(find())
    proof = typed_and_got(example.command, example.message)
    if form.status in (FormStatus.FIXED, FormStatus.STILL_REJECTED):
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
    if form.status is FormStatus.BROKEN:
        under = ", ".join(filter(None, form.subcommands)) if form.subcommands[1:] else ""
        return one_line(f"{form.reason} {f'(with {under})' * bool(under)}", _LONGEST_REASON)
    if form.status is FormStatus.UNDECIDED:
        return f"{kind_in_words(form.kind) or 'worked'} in the logs" if form.example else ""
    return "by the help text" if form.basis is Basis.HELP else ""


def _probes(found: Verification) -> list[Block]:
    if not found.probes:
        return [Paragraph("Nothing was started. Only --build is probed.")]
    lines = "\n".join(shlex.join([found.tool, *probe]) for probe in found.probes)
    return [
        Paragraph(f"Nothing was started. The forms call for {plural(len(found.probes), 'probe')}:"),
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
