"""How a call ended, as a reader makes it out from a result.

A client may log a refusal as an ordinary error, in someone else's own words.
"""

import re

from msgspec import Struct, structs

from logmine.readers.mcp import shows_failure
from logmine.records.call import Call, Reason, Status, is_mcp

_FAILED = (Reason.MALFORMED, Reason.NOT_STARTED)  # a notice's other reasons mean `NOT_RUN`
_PATCH_COMPLAINT = re.compile(r"(?i)failed to |invalid (?:hunk|patch)|patch rejected")
_QUOTATION = re.compile(r"'.*'")
_LONGEST_COMPLAINT = 500

_START_CHARS = 600
_LONGEST_SEARCH = 5_000
_NOT_STARTED = re.compile(
    r".*(?:(?:\b|_)spawn\b|\bE(?:NOENT|ACCES|AGAIN|NOMEM|NOSPC|2BIG)\b|No suitable shell"
    r"|[Ww]orking directory .*(?:no longer exists|was deleted|does not exist)"
    r"|^(?:Path|Directory) .* does not exist|FileSystem\.access|No bash shell found)"
)
_GUARD = re.compile(
    r"(?:Error: )?(?:\[[^\]\n]{1,40}\])?\W*+BLOCKED\b"
    r"|(?i:.*\b(?:blocked|denied|refused|rejected|forbidden|not allowed) by (?:[\w'-]+ ){0,4}"
    r"(?:hook|plugin|extension|guard\w*|safety[ -]net)\b)"
)
_PROGRAMS_OUTPUT = re.compile(
    r"(?m)\x1b\[|^\W{0,3}(?:FAIL|PASS|Traceback \(|npm (?:error|ERR!)|fatal: |panic: |error[:\[])"
    r"|^[\w./-]+\.\w+[:(]\d|^[a-z][\w./-]*: .*: |\b\d+ (?:passed|failed|errors?|warnings?)\b"
    r"|(?i:\bexit(?:ed with)? (?:code|status):? \d|\blines? (?:omitted|truncated|hidden)\b"
    r"|^\W*(?:\w+ )?(?:output )?(?:condensed|compacted|compressed|truncated)\b|\bfull output\b)"
    r"|^Wall time: "
)
_LONGEST_REMARK = 500
_SPEECH = re.compile(
    r"(?i)^(?:no|nope|nah|wait|hmm+|sorry|actually|instead|but|so)(?:[,!. ]|\Z)"
    r"|^(?:ok|okay|oh|stop)[,!]"
    r"|^(?:don'?t|hold on|hang on|not yet|not now|never ?mind|let'?s|let me|can you|could you)\b"
    r"|^(?:why|how about|what about)\b.*\?|^[^`'\".]* (?:first|instead|too|please)\Z"
    r"|\b(?:I|we)(?:'(?:d|ll|m|re|ve)| (?:want|need|think|said|meant|told|would|should|prefer"
    r"|already|don'?t))\b"
    # A program gives such orders too, but with a capital and a full stop.
    r"|^(?=please |just |use |skip |stop |do not )(?:(?-i:[a-z])|.*(?:[^.]|(?:first|yet|now)\.)\Z)"
)
_BARE_NO = re.compile(r"(?i)^no (?!need|thanks|don|do |not |please|just|use|wait|let|I |we |you )")
# What a program says in a sentence of the same build.
_DIAGNOSTIC = re.compile(
    r"(?i)^\S+:|^please (?:specify|provide|supply|pass|enter|select|choose|set|install|log ?in|sign"
    r"|authenticate|configure|upgrade|wait|try again|make sure|ensure|see|run [`'\"])"
    r"|\bhelp\b|\t|\[y/n\]|\b(?:usage|not found|invalid|unknown|required|failed|denied"
    r"|unable)\b|\x1b"
)


class Ending(Struct, frozen=True, gc=False):
    status: Status
    output: str = ""
    reason: Reason | None = None
    exit_code: int | None = None
    task: str | None = None  # the client's id for a command that went to the background


UNSEEN = Ending(Status.UNREPORTED, reason=Reason.UNSEEN)


class Notices:
    """What a client says in place of a result. Each is matched at the start; the first wins."""

    def __init__(self, *rows: tuple[Reason | Status, str], start: str = "") -> None:
        self._rows = [(cause, re.compile(f"{start}(?:{pattern})")) for cause, pattern in rows]

    def ending(self, result: str, *, only_notice: bool = False) -> Ending | None:
        """With `only_notice`, the output is without whatever follows the client's own words."""
        for cause, pattern in self._rows:
            if notice := pattern.match(result):
                output = notice[0] if only_notice else result
                if isinstance(cause, Status):
                    return Ending(cause, output)
                return Ending(Status.FAILED if cause in _FAILED else Status.NOT_RUN, output, cause)
        return None


def exited(code: int | None, output: str) -> Ending:
    """The ending of a command that ran. Without an exit status, its output will decide."""
    if code is None:
        return Ending(Status.UNREPORTED, output)
    return Ending(Status.FAILED if code else Status.SUCCEEDED, output, exit_code=code)


def ended(request: Call, ending: Ending, finished_at: int | None, output_chars: int) -> Call:
    """The request with its ending. Of a tool that is not a shell, only a failure's text is kept."""
    output = ending.output
    if request.shell is None and ending.status not in (Status.FAILED, Status.NOT_RUN):
        is_in_doubt = ending.status is Status.UNREPORTED or is_mcp(request)
        if not (is_in_doubt and shows_failure(request, output)):
            output = ""
    elif request.tool in ("apply_patch", "patch"):
        output = _patch_complaint(output)
    at = None if ending.status is Status.RUNNING else finished_at
    return with_ending(request, structs.replace(ending, output=output), at, output_chars)


def with_ending(call: Call, ending: Ending, finished_at: int | None, output_chars: int) -> Call:
    return structs.replace(
        call,
        status=ending.status,
        reason=ending.reason,
        exit_code=ending.exit_code,
        finished_at=finished_at,
        output=ending.output,
        output_chars=output_chars,
    )


def _patch_complaint(error: str) -> str:
    """Why a patch failed, without the lines of the file that the error goes on to quote."""
    complaint = _PATCH_COMPLAINT.search(error)
    start = error.rfind("\n", 0, complaint.start()) + 1 if complaint else 0
    return _QUOTATION.sub("'…'", error[start : start + _LONGEST_COMPLAINT].partition("\n")[0])


def unstarted(error: str) -> Ending:
    """The ending of a command whose error has none of the marks of a command that ran.

    Either its shell could not start, or a hook refused it in the hook's own words.
    """
    if _NOT_STARTED.match(error[:_START_CHARS]):
        return Ending(Status.FAILED, error, Reason.NOT_STARTED)
    return Ending(Status.NOT_RUN, error, Reason.HOOK)


def is_guards_refusal(error: str) -> bool:
    return bool(_GUARD.match(error[:_START_CHARS]))


def is_programs_output(error: str) -> bool:
    """Whether an error is what a command printed, perhaps shortened, and not a refusal's prose."""
    return bool(_PROGRAMS_OUTPUT.search(error[:_LONGEST_SEARCH])) and not is_guards_refusal(error)


def is_persons_remark(error: str) -> bool:
    """Whether an error reads as what a user typed to turn a call down. In doubt it does not."""
    if len(error) > _LONGEST_REMARK or "\n" in error.strip():
        return False
    error = error.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return bool(_SPEECH.search(error)) and not (_BARE_NO.match(error) or _DIAGNOSTIC.search(error))
