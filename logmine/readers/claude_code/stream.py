"""Give the records of `--output-format stream-json` the fields that a transcript's records have."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from logmine.readers.claude_code.shapes import Attachment, Record, ResultNote

_NO_NOTE = ResultNote()


def with_streams_completed(records: Iterable[Record]) -> Iterator[Record]:
    """A stream names its folder and version once, and has other names for the rest."""
    start = Record()
    rewrites: list[str] = []  # the output of hooks, which does not say what call it is about
    for record in records:
        if not record.is_streamed:
            yield record
            continue
        if record.subtype == "init":
            start = record
        elif record.subtype == "hook_response" and "updatedInput" in (record.stdout or ""):
            rewrites.append(record.stdout or "")
        notes = record.result_notes or ()
        note = notes[0] if len(notes) == 1 else _NO_NOTE
        yield replace(
            record,
            cwd=record.cwd or start.cwd,
            version=record.version or start.client_version,
            agent_id=record.agent_id or record.launching_call_id,
            tool_use_result=record.tool_use_result or record.streamed_result,
            tool_denial_kind=record.tool_denial_kind or note.non_execution_kind,
        )
        if note.input_changed:
            if len(rewrites) == 1:
                hook = Attachment(type="hook_success", stdout=rewrites[0], tool_use_id=note.id)
                yield replace(record, type="attachment", attachment=hook)
            rewrites.clear()
