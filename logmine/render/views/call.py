"""One call in full."""

from __future__ import annotations

from typing import TYPE_CHECKING

from logmine.analysis.reports.report import WHO_ACTS
from logmine.records.verdict import Category, Judgement, Outcome
from logmine.render.document import (
    Block,
    Column,
    Document,
    Facts,
    Heading,
    Paragraph,
    Span,
    Style,
    Table,
    Text,
    Verbatim,
    code,
    muted,
    strong,
)
from logmine.render.text import one_line, zoned_time
from logmine.render.views.phrases import dotted, kind_in_words, short_id

if TYPE_CHECKING:
    from logmine.store.detail import CallDetail, Neighbour

_LONGEST_COMMAND = 48


def call_document(call: CallDetail) -> Document:
    blocks = [*_request(call), *_output(call), *_verdict(call), *_around(call)]
    about = dotted(call.agent, call.version, call.model, zoned_time(call.started_at))
    return Document(blocks, f"{call.tool} call {call.id}", about)


def _request(call: CallDetail) -> list[Block]:
    blocks: list[Block] = [
        _facts(
            ("project", call.project),
            ("ran in", call.cwd if call.cwd != call.project else None),
            ("session", call.session_id),
            ("subagent", call.subagent_id),
            ("logged as", call.call_id),
            ("arguments", code(call.arguments) if call.arguments else ", ".join(call.parameters)),
            ("target", call.target and code(call.target)),
        )
    ]
    if call.command:
        blocks += [Heading("Command"), Verbatim(call.command)]
    if call.executed_command:
        blocks += [Heading("As a hook rewrote it"), Verbatim(call.executed_command)]
    return blocks


def _output(call: CallDetail) -> list[Block]:
    heading = Heading("Output" + ("" if call.exit_code is None else f" (exit {call.exit_code})"))
    return [heading, Verbatim(call.output) if call.output else Paragraph(muted("None is stored."))]


def _verdict(call: CallDetail) -> list[Block]:
    blamed = (
        f"{call.program} {call.subcommand}"
        if call.program
        else "no program: the evidence cannot tell"
    )
    masked = ", masked: the log shows a success" if call.masked else ""
    blocks: list[Block] = [
        Heading("Verdict"),
        _facts(
            ("outcome", (_outcome(call), masked)),
            (
                "category",
                call.category and f"{call.category} (who acts: {WHO_ACTS[call.category]})",
            ),
            ("kind", kind_in_words(call.kind)),
            ("blames", blamed if call.outcome is Outcome.ERROR else None),
            ("token", call.token and code(call.token)),
            ("proposed", call.did_you_mean and code(call.did_you_mean)),
            ("rule", call.rule),
            ("evidence", call.evidence and code(call.evidence)),
        ),
    ]
    if len(call.invocations) > 1:
        rows: list[list[Text]] = [
            [
                code(one_line(" ".join(each.argv), _LONGEST_COMMAND)),
                _outcome(each),
                kind_in_words(each.kind),
            ]
            for each in call.invocations
        ]
        blocks.append(Table([Column("invocation"), Column("outcome"), Column("why")], rows))
    return blocks


def _around(call: CallDetail) -> list[Block]:
    if not call.before and not call.after:
        return []

    def row(each: CallDetail | Neighbour) -> list[Text]:
        typed = one_line(each.command or f"{each.tool} {each.target or ''}", _LONGEST_COMMAND)
        label = strong("this call") if each is call else muted(short_id(each.id))
        return [label, _outcome(each), code(typed)]

    calls: list[CallDetail | Neighbour] = [*call.before, call, *call.after]
    columns = [Column("id"), Column("outcome"), Column("call")]
    return [Heading("Calls around it"), Table(columns, list(map(row, calls)))]


def _outcome(judged: Judgement | Neighbour) -> Span:
    if judged.category is Category.WORKLOAD:
        return Span("workload")
    style = Style.BAD if judged.outcome is Outcome.ERROR else Style.PLAIN
    return Span(kind_in_words(judged.outcome), style)


def _facts(*items: tuple[str, Text | None]) -> Facts:
    return Facts([(label, text) for label, text in items if text])
