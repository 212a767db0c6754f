"""Cut the calls of a tool's export down to its own commands, and to what its verdicts rest on.

A shell mixes the output of a line's commands, so no pattern can tell whose line is whose. Instead,
all that is not the tool's own command goes, unless the classifier then judges the tool otherwise.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from logmine.classify.line.commands import read_line
from logmine.classify.rules.book import RuleBook, load_rulebook
from logmine.classify.verdicts import classify
from logmine.records.call import Call
from logmine.records.use import ToolType
from logmine.records.verdict import Outcome
from logmine.shell.syntax import IN_QUOTES
from logmine.store.engine import Connection, fetch, run

_Span = tuple[int, int]

_CUT_LINES = "[…]"
_CUT_WORDS = "_"  # it is valid wherever a shell takes a word or a name
_EXCERPT = -1000  # added to a cut part's generation, so that it never replaces the whole in a store
_LINES = re.compile(r"[^\n]{1,400}")
_PLAIN = r"""[^\s;&|()<>'"`$={}]++"""
# First whole heredocs, comments and quoted strings, and then the words in those that had to stay.
_HEREDOC = re.compile(
    r"""(?<!<)<<-?\s*+['"\\]?(\w++)[^\n]*+\n(?P<body>(?s:.*?))(?:\n\s*\1$|\Z)""", re.M
)
_QUOTED = re.compile(rf"""(?<!\S)#.*|(?:{_PLAIN}|{IN_QUOTES})++""")
_WORD = re.compile(_PLAIN)
_SYNTAX = re.compile(
    r"if|then|elif|else|fi|for|in|while|until|do|done|case|esac|!|\[\[?|\]\]?|[12_?]|/dev/null"
)


def keep_only_errors(
    connection: Connection, tool_type: ToolType, tool: str, rules: Path | None
) -> None:
    """Change the temporary table `exported`."""
    book = load_rulebook(rules)
    program = tool if tool_type is ToolType.PROGRAM else None
    calls = [_excerpt(call, program, book) for call in fetch(connection, "exported_calls", Call)]
    run(connection, "replace_exported", calls=msgspec.json.encode(calls).decode())


def _excerpt(call: Call, program: str | None, book: RuleBook) -> Call:
    verdicts = _verdicts(call, program, book)
    cut = call

    def holds(field: str, text: str) -> bool:
        return _verdicts(replace(cut, **{field: text}), program, book) == verdicts

    if call.output:
        lines = [line.span() for line in _LINES.finditer(call.output) if not line[0].isspace()]
        keeps = partial(holds, "output")
        output = "" if keeps("") else _cut(call.output, lines, _CUT_LINES, keeps)
        if output != call.output:
            cut = replace(cut, output=output, output_generation=call.output_generation + _EXCERPT)
    for field in ("command", "executed_command") if program else ():
        if line := getattr(call, field):
            own = _own_text(line, call.shell or "bash", program, book)
            cut = replace(cut, **{field: _cut_line(line, own, book, partial(holds, field))})
    if (cut.command, cut.executed_command) != (call.command, call.executed_command):
        cut = replace(cut, request_generation=call.request_generation + _EXCERPT)
    return cut


def _verdicts(call: Call, program: str | None, book: RuleBook) -> object:
    verdict = classify(call, book)
    if program is None:
        return verdict
    runs = [replace(run, position=0) for run in verdict.invocations if run.program == program]
    is_to_blame = verdict.outcome is Outcome.ERROR and verdict.program == program
    return runs, is_to_blame and replace(verdict, invocations=())


def _own_text(line: str, shell: str, program: str | None, book: RuleBook) -> str:
    commands = read_line(line, shell, book).commands
    return "\n".join(command.source.text for command in commands if command.program == program)


def _cut_line(line: str, own: str, book: RuleBook, holds: Callable[[str], bool]) -> str:
    """The shell's syntax and the names of standard utilities stay, to show the line's shape."""

    def is_private(word: str) -> bool:
        is_utility = not {"@utility", "@plumbing"}.isdisjoint(book.roles.get(word, ()))
        return not (word in own or is_utility or _SYNTAX.fullmatch(word))

    heredocs = list(_HEREDOC.finditer(line))
    own += "".join(f"\n'{it[1]}' \"{it[1]}\"" for it in heredocs)
    bodies = [it.span("body") for it in heredocs if is_private(it["body"])]
    line = _cut(line, bodies, _CUT_WORDS, holds)
    for pattern in (_QUOTED, _WORD):
        words = [word.span() for word in pattern.finditer(line) if is_private(word[0])]
        line = _cut(line, words, _CUT_WORDS, holds)
    return line


def _cut(text: str, spans: list[_Span], mark: str, holds: Callable[[str], bool]) -> str:
    """Take out as many spans as can go. Mostly all can; halving finds the few that cannot."""
    gone: list[_Span] = []
    pending = [spans] if spans else []
    while pending:
        some = pending.pop()
        if holds(_without(text, gone + some, mark)):
            gone += some
        elif half := len(some) // 2:
            pending += [some[half:], some[:half]]
    return _without(text, gone, mark)


def _without(text: str, spans: list[_Span], mark: str) -> str:
    """One mark stands for a run of words, or of lines."""
    blanks = " " if mark == _CUT_WORDS else None
    parts: list[str] = []
    place = 0
    for start, end in spans:
        if not parts or text[place:start].strip(blanks):
            parts += [text[place:start], mark]
        place = end
    return "".join([*parts, text[place:]])
