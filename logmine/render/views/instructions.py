"""The lines in an agent's instructions: a change to them, and what became of their causes."""

import shlex
from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from logmine.analysis.stats.recurrence import State
from logmine.analysis.status import AppliedLine, Spare
from logmine.phrasing import command_for, plural
from logmine.records.scope import Scope
from logmine.records.suggestion import Unsolved
from logmine.render.document import (
    Block,
    Document,
    Entries,
    Entry,
    Facts,
    Heading,
    Note,
    Paragraph,
    Span,
    Style,
    Text,
    Verbatim,
    code,
    strong,
    to_paste,
)
from logmine.render.text import one_line
from logmine.render.views.causes import in_sessions
from logmine.render.views.phrases import date_of, time_of
from logmine.render.views.work_order import cause_entries, in_words


class ChangedLine(Struct, frozen=True):
    id: str
    line: str


class Application(Struct, frozen=True, kw_only=True):
    file: str | None  # None if there was no line to remove
    agents: list[str]  # those of the project that load it
    remove: bool
    changed: bool  # false for a preview, and if there was nothing to do
    lines: list[ChangedLine]  # that are added, reworded or removed
    left_out: list[ChangedLine]  # since the block is full
    diff: str


class Dismissal(Struct, frozen=True, kw_only=True):
    ids: list[str]
    undo: bool
    dismissed: list[str]  # all that are, afterwards


class HookState(StrEnum):
    WORKING = "working"
    FAILING = "failing"
    MISSING = "missing"


class StatusReport(Struct, frozen=True, kw_only=True):
    project: str | None
    applied: list[AppliedLine]
    new_since: datetime
    new: list[Unsolved]  # recurring causes that were first met since then
    dismissed: list[str]  # of the causes that these calls met
    last_ingest: datetime | None  # None, like `hook`, for an answer from `--logs`
    hook: HookState | None
    scope: Scope


_STYLES = {State.STOPPED: Style.GOOD, State.FEWER: Style.GOOD, State.CONTINUES: Style.WARNING}
_SPARE = {Spare.WORKS_NOW: "what failed works now", Spare.UNUSED: "the tool is no longer used"}
_HOOKS: dict[HookState, Text] = {
    HookState.WORKING: "set up, and the store keeps up with the logs",
    HookState.FAILING: (
        "set up, but it does not keep the store filled. Run ",
        to_paste("logmine setup"),
    ),
    HookState.MISSING: ("none. To ingest after each session: ", to_paste("logmine setup")),
}
_CAVEAT = (
    "These are counts of sessions that used the tool. They do not prove that a line is the reason."
)


def application_document(done: Application, *, names_file: bool) -> Document:
    blocks: list[Block] = []
    if done.lines:
        verb, past, where = ("take", "Took", "out of") if done.remove else ("put", "Put", "in")
        opening = past if done.changed else f"This would {verb}"
        opening += f" {plural(len(done.lines), 'line')} {where} "
        loads = "loads" if len(done.agents) == 1 else "load"
        loaders = f", which {' and '.join(done.agents)} {loads}" if done.agents else ""
        blocks += [
            Paragraph((strong(opening), code(done.file or ""), f"{loaders}:")),
            Verbatim(done.diff),
        ]
    elif done.remove:
        blocks.append(Paragraph("There is no such line to take out."))
    else:
        blocks.append(Paragraph(("There is no new line for ", code(done.file or ""), ".")))
    if done.left_out:
        ids = ", ".join(each.id for each in done.left_out)
        blocks.append(Note(f"The block is full, so these are left out: {ids}.", warning=True))
    if done.lines and not done.changed:
        blocks.append(Paragraph(("Nothing is changed yet. To do it, add ", code("--yes"), ".")))
    elif done.lines and not done.remove:
        again = "logmine status" + f" --file {shlex.quote(done.file or '')}" * names_file
        blocks.append(Paragraph(("After some more sessions: ", to_paste(again))))
    return Document(blocks)


def dismissal_document(done: Dismissal) -> Document:
    ids = " ".join(done.ids)
    if done.undo:
        return Document([Paragraph(f"No longer dismissed: {ids}")])
    undo, remove = code(f"logmine dismiss {ids} --undo"), code(f"logmine apply {ids} --remove")
    return Document(
        [
            Paragraph((f"Dismissed {ids}. To undo it: ", undo)),
            Note(("A line that was applied stays until ", remove)),
        ]
    )


def status_document(status: StatusReport) -> Document:
    scope = status.scope
    blocks: list[Block] = []
    for file in dict.fromkeys(each.file for each in status.applied):
        entries = [_entry(each, scope) for each in status.applied if each.file == file]
        blocks += [Heading(f"Lines in {file}"), Entries(entries, unfolded=True)]
    start = Paragraph(
        ("No line is applied here. To see those that could be: ", to_paste("logmine apply"))
    )
    blocks.append(Note(_CAVEAT) if status.applied else start)
    since = f"since {date_of(status.new_since, scope)}"
    blocks += (
        [Heading(f"New {since}"), *cause_entries(status.new)]
        if status.new
        else [Paragraph(f"No recurring cause is new {since}.")]
    )
    if status.dismissed:
        blocks.append(Note(f"Dismissed: {', '.join(status.dismissed)}"))
    if status.last_ingest and status.hook:
        last = time_of(status.last_ingest, scope)
        blocks.append(Facts([("Last ingest", last), ("Hook", _HOOKS[status.hook])]))
    return Document(blocks, f"Status of {one_line(status.project or 'all projects', 100)}")


def _entry(line: AppliedLine, scope: Scope) -> Entry:
    counts = f"{in_sessions(line.before, line.after)} {date_of(line.applied_at, scope)}"
    notes: list[Block] = [Note(f"{line.id} · {counts}")]
    if line.can_go:
        removal = to_paste(command_for("apply", None, line.id, "--remove", "--file", line.file))
        notes.append(Note((f"It can go, since {_SPARE[line.can_go]}: ", removal)))
    label = Span(line.state.replace("_", " "), _STYLES.get(line.state, Style.MUTED))
    return Entry(label, in_words(line.line), "", notes)
