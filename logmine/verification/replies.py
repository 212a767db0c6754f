"""Tell help from a usage error, and both from a program that did its work."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

from msgspec import Struct

from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.output import ESCAPE
from logmine.classify.verdicts import classify_all
from logmine.records.call import Call, Status
from logmine.records.verdict import Category, Misuse, Verdict
from logmine.verification.help_text import is_help
from logmine.verification.process import EndedRun

NONSENSE = "logmine-nonsense"
NONSENSE_FLAG = f"--{NONSENSE}"
UNKNOWN_NAME = (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG, Misuse.UNEXPECTED_ARGUMENT)

_STYLING = re.compile(rf"{ESCAPE}|.\x08")  # with the bold type of manual pages
_LONGEST_QUOTE = 200
_GIT_USAGE = 129  # the exit status with which git's nested subcommands print their help
_NO_SUCH = re.compile(
    r"(?i)unknown|unrecogni|unexpected|unsupported|unmatched|undefined|invalid|illegal|nonexistent"
    r"|\bbad\b|\bno (?:such|option|flag|(?:sub)?command)"
    r"|(?:\bnot|n't) (?:an? |defined|recogni|supported|expected|found|find|exist|valid|know)"
)


class Reply(Struct, frozen=True):
    """Help, or else a usage error."""

    status: int
    text: str
    is_help: bool = False
    kind: str | None = None
    token: str | None = None
    complaint: str = ""

    def refuses(self, name: str) -> bool:
        """Whether it says that there is no such subcommand or flag."""
        return self.kind in UNKNOWN_NAME and (self.token or "").strip("-") == name.strip("-")

    def repeats(self, control: Reply, name: str) -> bool:
        """Whether it says of `name` just what the control's reply says of the nonsense word."""
        ours, theirs = (each.complaint or each.text for each in (self, control))
        expected = theirs.replace(NONSENSE_FLAG, name).replace(NONSENSE, name.lstrip("-"))
        is_same_sort = (self.status, self.is_help) == (control.status, control.is_help)
        return is_same_sort and ours.split() == expected.split()


def read_reply(
    run: EndedRun, argv: Sequence[str], book: RuleBook, known_help: str, help_status: int
) -> Reply | None:
    """None if it is neither help nor a usage error.

    The lines of `known_help` are not judged, as many parsers print them around a complaint.
    """
    if run.fault:
        return None
    text = plain(run.output)
    known = set(known_help.splitlines())
    news = "\n".join(line for line in text.splitlines() if line not in known).strip()
    ends_like_help = run.status in (0, help_status, _GIT_USAGE)
    if not news:
        return Reply(run.status, text, is_help=ends_like_help) if text else None
    verdict = judge(argv, run.status, news, book)
    is_misuse = verdict.category is Category.INTERFACE and verdict.kind != Misuse.NEEDS_TERMINAL
    is_about_a_name = is_misuse and verdict.token != "--help"
    has_failed = run.status not in (0, help_status)
    if has_failed and not is_about_a_name and _takes_help_for_a_value(news, argv):
        return Reply(run.status, text, kind=Misuse.INVALID_VALUE, complaint=quote(news))
    if is_help(text):
        # Some programs exit 0 after a complaint, and a help text may quote one.
        if ends_like_help and not (is_misuse and _is_plain_complaint(verdict, argv)):
            return Reply(run.status, text, is_help=True)
        # Others print their usage after a failure at run time.
        if not is_misuse and NONSENSE not in news and re.search("(?i)error|fail", news):
            return None
    elif not is_misuse or (run.status == 0 and not _is_plain_complaint(verdict, argv)):
        return None
    kind, complaint = verdict.kind if is_misuse else None, quote(verdict.evidence or news)
    return Reply(run.status, text, kind=kind, token=verdict.token, complaint=complaint)


def judge(argv: Sequence[str], status: int, output: str, book: RuleBook) -> Verdict:
    """The verdict that this reply would get in a log, had it failed there."""
    call = Call(
        id="",
        agent="",
        tool="Bash",
        shell="bash",
        command=shlex.join(argv),
        status=Status.FAILED,
        exit_code=status or 1,
        output=output,
    )
    return classify_all([call], book)[0]


def rejects(output: str, name: str) -> bool:
    """Whether a line of it says that there is no such subcommand or flag."""
    word = re.escape(name.lstrip("-"))
    named = re.compile(rf"(?<![\w-]){'-{0,2}' * name.startswith('-')}{word}(?![\w-])")
    # What follows may list the valid names, or be advice.
    claims = (re.split(r"\(|[.?!] +[A-Z]", line)[0] for line in output.splitlines())
    return any(
        named.search(claim) and _NO_SUCH.search(claim) and " with " not in claim for claim in claims
    )


def plain(output: str) -> str:
    return _STYLING.sub("", output).rstrip()


def quote(output: str) -> str:
    """The first line, without a frame."""
    return plain(output).strip().partition("\n")[0].strip("│ ")[:_LONGEST_QUOTE]


def _takes_help_for_a_value(complaint: str, argv: Sequence[str]) -> bool:
    """`cannot open '--help'`, after a flag that takes a file. `Try --help` is something else."""
    line = quote(complaint)
    is_advice = re.search(r"(?i)\b(?:try|see|run|use|pass|with)\b.*--help", line)
    return argv.count("--help") > 1 and "--help" in line and not is_advice


def _is_plain_complaint(verdict: Verdict, argv: Sequence[str]) -> bool:
    line = verdict.evidence or ""
    is_marked = re.match(r"(?i)(?:[^:]*: )?error: ", line) is not None
    is_refusal = "requires" in line or _NO_SUCH.search(line) is not None
    return is_marked or (verdict.token in argv and is_refusal)
