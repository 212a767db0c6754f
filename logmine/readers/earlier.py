"""Correct an ending that an earlier release stored, for a call whose log may be gone."""

from msgspec.structs import replace

from logmine.readers.ending import UNSEEN, Ending
from logmine.records.call import Call, Reason, Status


def corrected(call: Call) -> Call:
    ending = None if call.ending_generation else _ending_of_generation_0(call)
    if ending is None:
        return call
    return replace(call, status=ending.status, reason=ending.reason, exit_code=ending.exit_code)


def _ending_of_generation_0(call: Call) -> Ending | None:
    match call.agent, call.status, call.reason:
        case ("pi", Status.NOT_RUN, Reason.HOOK) | ("pi", Status.FAILED, None) if call.output:
            from logmine.readers.pi.session import result_ending

            has_run = call.shell and call.status is Status.FAILED
            return None if has_run else result_ending(call.output, call, {}, failed=True)
        case "codex", Status.UNREPORTED, _ if call.output.startswith("Command: "):
            from logmine.readers.codex.results import chunk

            framed = chunk(call.output)
            return framed.ending("") if framed else None
        case "gemini", Status.UNREPORTED, _ if not call.output:  # a summary replaced the output
            return UNSEEN
        case "copilot", Status.SUCCEEDED, _ if call.tool == "run_in_terminal":  # of VS Code
            return UNSEEN
        case "claude-code", Status.FAILED, _ if call.output.startswith("Tool permission stream"):
            return Ending(Status.NOT_RUN, reason=Reason.UNAPPROVED)
    return None
