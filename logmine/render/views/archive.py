"""What went into the store, was copied out of it, or was removed."""

from __future__ import annotations

import shlex
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from logmine.phrasing import plural
from logmine.records.fault import Fault, Stage
from logmine.render.document import (
    Block,
    Column,
    Document,
    Facts,
    Note,
    Paragraph,
    Table,
    Text,
    code,
    figures,
    strong,
    to_paste,
)
from logmine.render.text import span_of_days

if TYPE_CHECKING:
    from logmine.ingestion.summary import Damage, IngestSummary, PassedOver
    from logmine.store.exporting import Export
    from logmine.store.forgetting import Removal

_MOST_WARNINGS = 8
_MOST_LINES = 6
_MOST_PROJECTS = 5
_COSTS = {
    Stage.READING: "stopped the reading of {}; each ingest tries again",
    Stage.REDACTING: "kept {} from being redacted, and so from the store; each ingest tries again",
    Stage.REDACTING_AGAIN: "left {} redacted only as an earlier release did it",
    Stage.MERGING: "left {} without what a second copy adds",
    Stage.JUDGING: "left {} set aside as unknown, until a later release",
    Stage.FOLLOWING_UP: "left {} without retries or remedies, until a later release",
}


def fault_in_words(fault: Fault) -> str:
    unit = "file" if fault.stage is Stage.READING else "call"
    cost = _COSTS[fault.stage].format(plural(fault.count, unit))
    return f"A bug in logmine {cost}. Please report: {fault.error}, on the {unit} {fault.example}"


def ingest_document(summary: IngestSummary) -> Document:
    exports = summary.agents["export"].files if "export" in summary.agents else 0
    counts = {"log": summary.files - exports, "export": exports}
    files = " and ".join(plural(n, noun) for noun, n in counts.items() if n) or "0 logs"
    read = f" from {files} ({summary.read_files:,} new or changed)."
    held = f" The store holds {plural(summary.stored_calls, 'call')}."
    blocks: list[Block] = [Paragraph((strong(plural(summary.new_calls, "new call")), read, held))]
    if summary.has_forgotten and summary.files and not summary.new_calls:
        blocks.append(Note("The calls that were removed with `logmine forget` stay out for good."))
    blocks.append(Note(("Store: ", code(summary.store))))
    if summary.reclassified:
        blocks.append(Note("The rules have changed, so the stored calls were judged again."))
    if summary.passed_over:
        blocks.append(Note(f"Passed over {plural(summary.passed_over, 'file')}:"))
        blocks += map(Note, _by_reason(summary.passed_over_files))
    if summary.agents:
        rows = [[name, f"{n.files:,}", f"{n.new_calls:,}"] for name, n in summary.agents.items()]
        columns = [Column("agent"), *figures("files" if exports else "logs", "new calls")]
        blocks.append(Table(columns, rows))
    if summary.damaged:
        skipped = f"Skipped {plural(summary.skipped_lines, 'damaged line')}, and kept the rest:"
        blocks += [Note(skipped, warning=True), *_notes(list(map(_where, summary.damaged)))]
    blocks += [Note(fault_in_words(fault), warning=True) for fault in summary.faults]
    if len(summary.warnings) == 1:
        blocks.append(Note(summary.warnings[0], warning=True))
    elif summary.warnings:
        blocks.append(Note(f"{len(summary.warnings):,} things need a look:", warning=True))
        blocks += _notes(summary.warnings)
    following = "logmine suggest" if summary.stored_calls else "logmine ingest FOLDER"
    return Document([*blocks, Paragraph(("Next: ", to_paste(following)))])


def export_document(export: Export) -> Document:
    calls = plural(export.calls, "call") + (f" that use {export.tool}" if export.tool else "")
    lines = f"cut to the commands of {export.tool} and what its verdicts rest on"
    whose = "the lines that those verdicts rest on"
    if export.with_output:
        lines = "whole, with every program in them"
        whose = "error messages, and the start and end of successful commands' output"
    projects = export.projects[:_MOST_PROJECTS]
    if rest := len(export.projects) - len(projects):
        projects = [*projects, f"and {rest:,} more (--json lists them)"]
    contents = [
        ("calls", f"{calls} in {plural(export.sessions, 'session')}"),
        ("dates", span_of_days(export.first_call, export.last_call) or "none are logged"),
        ("commands", f"{plural(export.commands, 'command line')}, {lines}"),
        ("output", f"of {plural(export.outputs, 'call')}: {whose}"),
        ("projects", ", ".join(projects) or "none are logged"),
        ("also", "ids, models, token counts, and the short arguments of other tools"),
        ("left out", "prompts, prose, the bodies of file reads and edits, and recognised secrets"),
    ]
    if names := export.scope.excluded_projects:
        contents.append(
            ("excluded", f"{plural(export.excluded_calls, 'call')} of {', '.join(names)}")
        )
    return Document(
        [
            Paragraph(
                ("Wrote ", code(export.file), f" ({export.bytes / 1000:,.0f} kB). It holds:")
            ),
            Facts(contents),
            *_mentions(export.mentioned_in, "The export holds"),
            Note("Commands and output can hold private text. Read it before you send it.", True),
        ]
    )


def removal_document(removal: Removal) -> Document:
    if removal.removed and not removal.calls:
        return Document([Paragraph("Only results without a request matched. They are removed.")])
    if not removal.calls:
        return Document([Paragraph("No stored call matches, so there is nothing to forget.")])
    rows: list[list[Text]] = [
        [
            each.project or "(none)",
            f"{each.calls:,}",
            f"{each.sessions:,}",
            span_of_days(each.first_call, each.last_call),
        ]
        for each in removal.projects
    ]
    table = Table([Column("project"), *figures("calls", "sessions"), Column("dates")], rows)
    calls = plural(removal.calls, "call")
    blocks = [table, *_mentions(removal.mentioned_in, "The store keeps")]
    for name in removal.baselines:
        text = (
            f"The baseline {name} is of a tool that these calls used. It keeps that tool's name, "
            "subcommands, flags and counts. To delete it: ",
            code(f"logmine baseline delete {shlex.quote(name)}"),
        )
        blocks.append(Note(text, warning=True))
    if removal.removed:
        closing = (
            "No ingest will bring them back. Logs, exports and backups still hold them, and "
            "baseline files still count them."
        )
        return Document([*blocks, Paragraph(closing)], f"Removed {calls}")
    closing = "Nothing was removed. To remove them for good, repeat the command with "
    return Document([*blocks, Paragraph((closing, code("--yes")))], f"Would remove {calls}")


def _mentions(ids: list[str], holder: str) -> list[Block]:
    if not ids:
        return []
    text = (
        f"{holder} {plural(len(ids), 'call')} from other folders with this project's path in the "
        "command, arguments or output. --json lists the ids. The first: ",
        code(f"logmine show {ids[0]}"),
    )
    return [Note(text, warning=True)]


def _by_reason(files: list[PassedOver]) -> Iterator[str]:
    paths = defaultdict(list)
    for file in files:
        paths[file.reason].append(file.path)
    for reason, (first, *others) in paths.items():
        yield f"{first}{f' and {len(others):,} more' if others else ''}: {reason}"


def _where(damage: Damage) -> str:
    lines = ", ".join(map(str, damage.lines[:_MOST_LINES]))
    more = ", …" if len(damage.lines) > _MOST_LINES else ""
    return f"{damage.path}, {'line' if len(damage.lines) == 1 else 'lines'} {lines}{more}"


def _notes(texts: list[str]) -> list[Block]:
    notes: list[Block] = [Note(text) for text in texts[:_MOST_WARNINGS]]
    if len(texts) > _MOST_WARNINGS:
        notes.append(Note(f"… and {len(texts) - _MOST_WARNINGS:,} more, which --json would list"))
    return notes
