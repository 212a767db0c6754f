"""Turn an OpenCode session's tool parts into calls, from whichever storage they come.

A tool's status is `completed` whatever a command's exit.
"""

import re
from collections import Counter
from typing import Any

from msgspec.structs import replace

from logmine.readers.ending import (
    UNSEEN,
    Ending,
    Notices,
    ended,
    exited,
    is_guards_refusal,
    unstarted,
)
from logmine.readers.loose import as_json, count, exit_code, mapping, mappings, text
from logmine.readers.opencode import AGENT
from logmine.readers.reading import Reading, milliseconds
from logmine.readers.request import folder, is_unique, nested_request, with_arguments
from logmine.readers.stopping import Tasks
from logmine.records.call import Call, Reason, Status, is_mcp, stable_id

_SHELL_TOOLS = ("bash", "shell")
_FINISHED = ("completed", "error")
_UNFINISHED = ("pending", "streaming", "running")

_FOOTER = re.compile(r"<(bash|shell)_metadata>\n((?:(?!\n<).){0,1000}+)\n</\1_metadata>\s*\Z", re.S)
_OLD_STREAMS = re.compile(r"<stdout>\n(.*)</stdout>\n<stderr>\n", re.DOTALL)
_TRUNCATION_BANNER = re.compile(r"\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n")
_LONGEST_FOOTER = 1100

_NOTICES = Notices(
    (Reason.REJECTED, r"The user (?:rejected permission|dismissed)|Permission rejected"),
    (Reason.DENIED, r"The user has specified a rule|The user has specifically restricted"
                    r"|Permission denied: \w+\Z|This command references paths outside"
                    r"|The user has blocked you from reading"),
    (Reason.INTERRUPTED, r"Tool execution (?:aborted|interrupted)|Command cancelled"
                         r"|The operation was aborted"),
    (Reason.MALFORMED, r"The \S{1,200} tool was called with invalid arguments|Unknown tool"
                       r"|Invalid (?:tool )?input|Invalid arguments for tool|Invalid timeout value"
                       r"|Model tried to call unavailable tool"),
    start="(?:Error: )?",
)  # fmt: skip
_ERROR_TYPES = {"aborted": Reason.INTERRUPTED, "permission.rejected": Reason.REJECTED}


class OpenCodeSession:
    def __init__(self, info: dict[str, Any], reading: Reading) -> None:
        self._reading = reading
        self._id = text(info.get("id"))
        self._parent_id = text(info.get("parentID"))
        directory = info.get("directory") or mapping(info.get("location")).get("directory")
        self._project = text(directory) or None
        self._version = text(info.get("version")) or None
        self._occurrences: Counter[str] = Counter()
        self._tasks = Tasks()

    def take_message(self, message: dict[str, Any]) -> None:
        """Take a message of 2.x, which holds its calls itself."""
        metadata = mapping(message.get("metadata"))
        shell_id = text(metadata.get("shellID"))
        launch = self._tasks.launch_of(shell_id)
        if launch and message.get("type") == "synthetic":
            result = text(message.get("text"))
            ending = _shell_ending(_notified_output(result), metadata)
            at = milliseconds(mapping(message.get("time")).get("created"))
            self._reading.add(ended(launch, self._tasks.ending(shell_id, ending), at, len(result)))
        for item in mappings(message.get("content")):
            time, state = mapping(item.get("time")), mapping(item.get("state"))
            span = {"start": time.get("created"), "end": time.get("completed")}
            metadata = {**mapping(state.get("structured")), **mapping(state.get("metadata"))}
            state = {**state, "time": span, "metadata": metadata}
            part = {"callID": item.get("id"), "tool": item.get("name"), "state": state}
            self.take_part(message, {"type": item.get("type"), **part})

    def take_part(self, message: dict[str, Any], part: dict[str, Any]) -> None:
        if not text(part.get("type")).startswith("tool"):
            return
        tool, state = text(part.get("tool")), mapping(part.get("state"))
        status = state.get("status")
        if not tool or status not in _FINISHED + _UNFINISHED:
            self._reading.not_understood(AGENT, self._version)
        key = self._key(part, state) if tool else None
        if key is None:
            return
        request = self._request(key, message, part, state)
        self._tasks.take_command(request.command)
        if status not in _FINISHED:
            self._reading.add(request)
            return
        result, metadata = _result_text(state), mapping(state.get("metadata"))
        if tool == "invalid":  # what OpenCode runs in place of a call that it cannot parse
            error = text(mapping(state.get("input")).get("error")).partition(" Text: ")[0]
            ending = Ending(Status.FAILED, error, Reason.MALFORMED)
            request = replace(request, arguments=None)  # what was sent is not logged
        elif status == "error":
            ending = _error_ending(result, request, text(mapping(state.get("error")).get("type")))
            if ending.reason is Reason.HOOK and metadata.get("output"):  # then it did run
                ending = Ending(Status.FAILED, result)
        elif request.shell:
            ending = _shell_ending(result, metadata)
            if request.command is None:
                self._reading.not_understood(AGENT, self._version)
        else:
            ending = Ending(Status.SUCCEEDED, result)
        if ending.status is Status.RUNNING and (shell_id := text(metadata.get("shellID"))):
            self._tasks.start(shell_id, request)
        at = milliseconds(mapping(state.get("time")).get("end"))
        self._reading.add(ended(request, ending, at, len(result)))
        if tool == "execute":
            has_thrown = status == "error" or metadata.get("error") is True
            self._take_nested(request, metadata, result if has_thrown else "", at)

    def _take_nested(
        self, script: Call, metadata: dict[str, Any], error: str, at: int | None
    ) -> None:
        """The calls that a script made. An error's text is logged only if it ended the script."""
        entries = [each for each in mappings(metadata.get("toolCalls")) if text(each.get("tool"))]
        failed = [each for each in entries if each.get("status") == "error"]
        for position, entry in enumerate(entries):
            server, dot, name = entry["tool"].partition(".")
            tool = f"mcp__{server}__{name}" if dot else server
            shell = "bash" if tool in _SHELL_TOOLS else None
            request = nested_request(script, position, tool, shell, entry.get("input", {}))
            if entry.get("status") == "error":
                said = error.partition("\n\nLogs:\n")[0] if len(failed) == 1 else ""
                request = ended(request, _error_ending(said, request), at, len(said))
            elif entry.get("status") == "completed":  # as a command is, whatever its exit
                request = ended(request, UNSEEN if shell else Ending(Status.SUCCEEDED), at, 0)
            self._reading.add(request)

    def _key(self, part: dict[str, Any], state: dict[str, Any]) -> str | None:
        """The call's id, made of what a fork keeps: it renews session, message and part ids.

        Input and times change while a call runs, so one that needs them has no id until it ends.
        """
        call_id = text(part.get("callID"))
        if is_unique(call_id):
            return stable_id(AGENT, call_id)
        if state.get("status") not in _FINISHED:
            return None
        end = milliseconds(mapping(state.get("time")).get("end"))
        exit_status = mapping(state.get("metadata")).get("exit")
        key = stable_id(AGENT, call_id, as_json([end or self._id, state.get("input"), exit_status]))
        self._occurrences[key] += 1
        return stable_id(AGENT, key, str(self._occurrences[key]))

    def _request(
        self, key: str, message: dict[str, Any], part: dict[str, Any], state: dict[str, Any]
    ) -> Call:
        tool, arguments = text(part.get("tool")), mapping(state.get("input"))
        if tool == "invalid":
            tool, arguments = text(arguments.get("tool")) or tool, {}
        tokens = mapping(message.get("tokens"))
        cache = mapping(tokens.get("cache"))
        started_at = milliseconds(mapping(state.get("time")).get("start"))
        model = message.get("modelID") or mapping(message.get("model")).get("id")
        cwd = text(mapping(message.get("path")).get("cwd")) or self._project
        request = Call(
            id=key,
            agent=AGENT,
            call_id=text(part.get("callID")),
            session_id=self._parent_id or self._id or text(part.get("sessionID")),
            subagent_id=self._id if self._parent_id else "",
            tool=tool,
            shell="bash" if tool in _SHELL_TOOLS else None,
            started_at=started_at,
            message_id=text(message.get("id")) or text(part.get("messageID")) or None,
            project=self._project or cwd,
            cwd=folder(cwd, arguments.get("workdir") if tool in _SHELL_TOOLS else None),
            model=text(model) or None,
            version=self._version,
            input_chars=len(as_json(arguments)),
            input_tokens=count(tokens.get("input")) + count(cache.get("write")),
            cached_tokens=count(cache.get("read")),
            output_tokens=count(tokens.get("output")) + count(tokens.get("reasoning")),
        )
        return with_arguments(request, arguments)


def _result_text(state: dict[str, Any]) -> str:
    """The error or the output. In 2.x a notice about the exit follows it as a second item."""
    error = text(state.get("error")) or text(mapping(state.get("error")).get("message"))
    first = next((text(item.get("text")) for item in mappings(state.get("content"))), "")
    return error or text(state.get("output")) or first


def _error_ending(error: str, request: Call, error_type: str = "") -> Ending:
    # A rejection goes on with the user's own words, and bad JSON with the whole input.
    if known := _NOTICES.ending(error, only_notice=True):
        is_malformed = known.reason is Reason.MALFORMED
        return replace(known, output=error.partition(" Text: ")[0]) if is_malformed else known
    if error_type in _ERROR_TYPES:
        return Ending(Status.NOT_RUN, reason=_ERROR_TYPES[error_type])
    if request.shell and error:  # a command that ran is `completed`, whatever its exit
        return unstarted(error)
    if not is_mcp(request) and is_guards_refusal(error):
        return Ending(Status.NOT_RUN, error, Reason.HOOK)
    return Ending(Status.FAILED, error)


def _shell_ending(result: str, metadata: dict[str, Any]) -> Ending:
    if metadata.get("status") == "running":
        return Ending(Status.RUNNING, reason=Reason.BACKGROUND)
    code = exit_code(metadata.get("exit"))
    footer = _FOOTER.search(result, max(len(result) - _LONGEST_FOOTER, 0))
    # With exit 0, such a footer can only be text that the command printed.
    remark = footer[2] if footer and code != 0 else ""
    output = _bare(result[: footer.start()].removesuffix("\n\n") if footer and remark else result)
    if metadata.get("timeout") is True or "after exceeding timeout" in remark:
        return Ending(Status.TIMED_OUT, output)
    if "User aborted the command" in remark or metadata.get("state") == "cancelled":
        return Ending(Status.NOT_RUN, output, Reason.INTERRUPTED)
    if code is None and (metadata.get("signal") or metadata.get("state") == "error"):
        return Ending(Status.FAILED, output)
    return exited(code, output)


def _notified_output(notification: str) -> str:
    """The output in the message with which 2.x reports the end of a background command."""
    return notification.partition("\nOutput:\n")[2].removesuffix("\n</background-result>")


def _bare(output: str) -> str:
    if streams := _OLD_STREAMS.match(output):
        return streams[1] + output[streams.end() :].removesuffix("</stderr>")
    if banner := _TRUNCATION_BANNER.match(output):
        return output[banner.end() :]
    return "" if output == "(no output)" else output
