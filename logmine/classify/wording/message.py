"""Find what a program said, among its help text, stack frames and progress notes."""

import re
from collections.abc import Iterator

from msgspec import Struct

from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.output import MAX_EVIDENCE

_LINES_AT_EACH_END = 60
_LETTER = re.compile(r"[A-Za-z]")
_CARET = re.compile(r"[\s|│:]*+\^[\^~-]*+\s*+$")
_FRAME = re.compile(
    r'\s++(?:at \S|File "|from \S+:\d|\.\.\. \d++ )|Traceback \(most|Node\.js v|node:internal'
)
_HELP_HEADING = re.compile(
    r"(?i)\W{0,4}(?:usage|synopsis|syntax|(?:\w+ )?options|(?:available )?commands)"
    r"(?: \w+)? ?(?::|$)"
)
_HELP_ENTRY = re.compile(r"\s|--?\w.*  |-\w ")
_TROUBLE = re.compile(r"(?i).{0,60}?(?:error|fatal|fail|critical|\berro?\b|[\u2716-\u2718\u274c])")


class Message(Struct, frozen=True, gc=False):
    lines: list[str]  # at most six, those that speak of trouble first
    length: int  # in lines, without help text and stack frames
    shapes: frozenset[str]  # of `usage`, `trace`, `caret`, `diff` and `asides`
    is_troubled: bool  # the first line has a word such as `error`
    last: str


def find_message(text: str, book: RuleBook) -> Message:
    lines = text.rstrip().split("\n")
    del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    shapes: set[str] = set()
    prose = list(_prose([line[:MAX_EVIDENCE] for line in lines], shapes))
    said = [line for line in prose if not book.is_aside(line)]
    if not said:
        shapes.add("asides")
        said = prose
    troubled = [line for line in said if _TROUBLE.match(line)]
    chosen = dict.fromkeys(troubled[:2] + said[:2] + said[-2:])
    return Message(list(chosen), len(prose), frozenset(shapes), bool(troubled), "".join(said[-1:]))


def _prose(lines: list[str], shapes: set[str]) -> Iterator[str]:
    """The lines that are neither help nor stack. What is left out goes to `shapes`."""
    in_python_frame = False
    for number, line in enumerate(lines, start=1):
        if in_python_frame and line.startswith("    "):
            continue
        in_python_frame = line.lstrip().startswith('File "')
        if _FRAME.match(line):
            shapes.add("trace")
        elif _CARET.match(line):
            shapes.add("caret")
        elif not _LETTER.search(line):
            continue
        elif _HELP_HEADING.match(line):
            shapes.add("usage")
        elif line.startswith(("@@ ", "+++ ")):
            shapes.add("diff")
        elif "usage" not in shapes or _ends_the_help(line, is_last=number == len(lines)):
            yield line.strip()


def _ends_the_help(line: str, *, is_last: bool) -> bool:
    return not _HELP_ENTRY.match(line) and (is_last or bool(_TROUBLE.match(line)))
