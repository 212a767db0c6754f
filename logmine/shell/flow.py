"""Compile a command line into steps, each knowing where success and failure lead.

Steps are in the order of execution and every jump goes forward, so a loop's body counts once.
With `n` steps, a jump to `n` ends the line with status 0 and a jump to `n + 1` ends it in failure.
"""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from logmine.shell.parse import parse
from logmine.shell.split import split_roughly
from logmine.shell.syntax import Chain, If, Loop, Maybe, Node, Not, Simple, unquote
from logmine.shell.wrappers import ASSIGNMENT, Argv, Wrappers, inline_script, unwrap

MAX_LINE = 65_000  # characters
MAX_COMMANDS = 200
MAX_SHELLS = 3  # `bash -c` inside `bash -c`

# The bits of a command's setting. They are plain integers, as arithmetic on an IntFlag is slow.
PIPED = 1  # its output goes to a later command
FED = 2  # its input comes from an earlier command
DIVERTED = 4  # its output goes to a file or a substitution
SILENCED = 8  # its error output goes to a file or nowhere
REPEATED = 16
BACKGROUND = 32


class ParsedCommand(Struct, frozen=True, gc=False):
    layers: tuple[Argv, ...]  # as written, then what each wrapper launches
    source: Simple
    order: tuple[int, ...]  # sorts the commands as written
    setting: int
    shell: ParsedCommand | None  # the `bash -c` whose script it is in

    @property
    def launchers(self) -> tuple[Argv, ...]:
        """The words of each wrapper before the program, outermost first, without variables."""
        outer = self.shell.launchers if self.shell else ()
        return outer + tuple(
            tuple(word for before, word in pairwise(("", *own)) if not _sets(before, word))
            for own in self._own_words()
        )

    @property
    def variables(self) -> tuple[str, ...]:
        """Each `NAME=value` before the program, also after a wrapper such as `env`."""
        outer = self.shell.variables if self.shell else ()
        pairs = (pair for own in self._own_words() for pair in pairwise(own))
        return (*outer, *self.source.assignments, *(pair[1] for pair in pairs if _sets(*pair)))

    def _own_words(self) -> list[Argv]:
        return [outer[: -len(inner)] for outer, inner in pairwise(self.layers)]


def _sets(before: str, word: str) -> bool:
    return bool(ASSIGNMENT.match(word)) and not (before.startswith("--") and before != "--")


class Flow(Struct, frozen=True, gc=False):
    commands: tuple[ParsedCommand | None, ...]  # None is a fork that no command decides
    on_success: tuple[int, ...]
    on_failure: tuple[int, ...]
    entry: int
    relays_status: bool  # by `pipefail` or `exit $code`, any command may give the line its status

    def goes_on_after_failure(self, step: int) -> bool:
        return self.on_failure[step] != len(self.commands) + 1


# Steps are built from last to first, so that a jump's target exists. Until the list is reversed,
# the two endings have negative numbers.
_SUCCESS, _FAILURE = -1, -2
_VARIABLE = re.compile(r"""(?<![^\s;])(\w++)=("[^"(`]++"|'[^']++'|[^\s;&|"'(`]++)(?![^\s;&])""")


def compile_flow(line: str, shell: str, wrappers: Wrappers) -> Flow:
    line = line[:MAX_LINE]
    compiler = _Compiler(line, wrappers, MAX_SHELLS)
    compiler.relays_status |= shell == "powershell" and "|" in line  # as with `pipefail`
    entry = compiler.add(parse(line, shell), _SUCCESS, _FAILURE, 0, ())
    if len(compiler.commands) > MAX_COMMANDS:
        first = split_roughly(line, powershell=shell == "powershell").links[:MAX_COMMANDS]
        compiler = _Compiler(line, wrappers, max_shells=0)
        compiler.relays_status = True  # the last command read is not the last one run
        entry = compiler.add(Chain(first), _SUCCESS, _FAILURE, 0, ())
    last = len(compiler.commands) - 1
    return Flow(
        tuple(compiler.commands[::-1]),
        tuple([last - target for target in compiler.on_success[::-1]]),
        tuple([last - target for target in compiler.on_failure[::-1]]),
        last - entry,
        compiler.relays_status,
    )


class _Compiler:
    def __init__(self, line: str, wrappers: Wrappers, max_shells: int) -> None:
        self.line = line
        self.max_shells = max_shells
        self.wrappers = wrappers
        self.commands: list[ParsedCommand | None] = []
        self.on_success: list[int] = []
        self.on_failure: list[int] = []
        self.shell: ParsedCommand | None = None
        self.steps_of: dict[str, list[int]] = {}
        self.relays_status = "pipefail" in line

    def step(self, command: ParsedCommand | None, success: int, failure: int) -> int:
        self.commands.append(command)
        self.on_success.append(success)
        self.on_failure.append(failure)
        return len(self.commands) - 1

    def add(self, node: Node, success: int, failure: int, setting: int, at: tuple[int, ...]) -> int:
        """Add the steps of a node, and return the first."""
        match node:
            case Simple():
                return self.simple(node, success, failure, setting, at)
            case Chain():
                return self.chain(node, success, failure, setting, at)
            case Not():
                return self.add(node.body, failure, success, setting, at)
            case If():
                otherwise = self.add(node.otherwise, success, failure, setting, at)
                then = self.add(node.then, success, failure, setting, at)
                return self.add(node.condition, then, otherwise, setting, at)
            case Loop():
                next_round = self.step(None, success, failure)
                return self.add(node.body, success, next_round, setting | REPEATED, at)
            case Maybe():
                body = self.add(node.body, success, failure, setting | REPEATED, at)
                return body if self.forget_calls(node.name) else self.step(None, body, success)

    def forget_calls(self, function: str) -> bool:
        """Whether the line calls this function. If so, its body is counted as having run."""
        steps = self.steps_of.pop(function, [])
        for step in steps:
            self.commands[step] = None
        return bool(steps)

    def chain(
        self, chain: Chain, success: int, failure: int, setting: int, at: tuple[int, ...]
    ) -> int:
        links = chain.links
        if chain.redirections:
            setting |= _redirected(chain.redirections)
        strict_from = _errexit_from(links) if "set -" in self.line else len(links)
        entry, background = success, 0
        for index in range(len(links) - 1, -1, -1):
            node, operator = links[index]
            if operator == "&":
                success = failure = entry
                background = BACKGROUND
            elif index == len(links) - 1:
                operator = ";"
            elif operator == ";":
                success, failure = entry, _FAILURE if index > strict_from else entry
                background = 0
            elif operator == "&&":
                success = entry
            elif operator == "||":
                failure = entry
            own = setting | background | (FED if index and links[index - 1][1] == "|" else 0)
            if operator == "|":
                entry = self.add(node, entry, entry, own | PIPED, at)
            elif own & FED and _is_negated(links, index):
                entry = self.add(node, failure, success, own, at)
            else:
                entry = self.add(node, success, failure, own, at)
        return entry

    def simple(
        self, node: Simple, success: int, failure: int, setting: int, at: tuple[int, ...]
    ) -> int:
        words, substitutions = node.words, node.substitutions
        if words and words[0].startswith("$"):
            words = _assigned(words[0], self.line) + words[1:]
        if not words or not words[0]:
            entry = success
            if substitutions:  # an assignment has the status of its last substitution
                entry = self.add(substitutions[-1], success, failure, setting | DIVERTED, at)
                substitutions = substitutions[:-1]
        elif words[0] == "exit":
            entry = self.exit(words)
        else:
            own = setting | _redirected(node.redirections) if node.redirections else setting
            layers = unwrap(words, self.wrappers)
            script = inline_script(layers[-1]) if len(at) < self.max_shells else None
            command = ParsedCommand(layers, node, (*at, node.start), own, self.shell)
            if script:
                self.shell = command
                entry = self.add(parse(*script), success, failure, own, command.order)
                self.shell = command.shell
            else:
                entry = self.step(command, success, failure)
                self.steps_of.setdefault(words[0], []).append(entry)
        for substitution in reversed(substitutions):
            entry = self.add(substitution, entry, entry, setting & ~FED | DIVERTED, at)
        return entry

    def exit(self, words: Argv) -> int:
        if len(words) > 1 and words[1].isdecimal():
            return _SUCCESS if words[1] == "0" else _FAILURE
        self.relays_status = True
        return self.step(None, _SUCCESS, _FAILURE)


def _assigned(word: str, line: str) -> Argv:
    """The program that `$TOOL` stands for, if the line sets it once to plain words."""
    values = _variables(line).get(word.strip("${}"), ())
    return (tuple(values[0].split()) if len(values) == 1 else ()) or (word,)


@lru_cache(maxsize=1)
def _variables(line: str) -> dict[str, list[str]]:
    variables: dict[str, list[str]] = {}
    for name, value in _VARIABLE.findall(line):
        variables.setdefault(name, []).append(unquote(value))
    return variables


def _is_negated(links: tuple[tuple[Node, str], ...], index: int) -> bool:
    """Whether the pipeline that ends at this link starts with `!`."""
    while index and links[index - 1][1] == "|":
        index -= 1
    return isinstance(links[index][0], Not)


def _errexit_from(links: tuple[tuple[Node, str], ...]) -> int:
    """The place of `set -e`, after which a failure ends the line."""
    for index, (node, _) in enumerate(links):
        if isinstance(node, Simple) and node.words[:1] == ("set",):
            flags = [word for word in node.words if word.startswith("-")]
            if "errexit" in node.words or any("e" in flag for flag in flags):
                return index
    return len(links)


def _redirected(redirections: tuple[str, ...]) -> int:
    setting = 0
    for written in redirections:
        if written == "2>&1":
            setting = setting | SILENCED if setting & DIVERTED else setting & ~SILENCED
        elif written.startswith(("&>", "*>")):
            setting |= DIVERTED | SILENCED
        elif written.startswith("2>"):
            setting |= SILENCED
        elif written.startswith((">", "1>")) and not written.endswith("&2"):
            setting |= DIVERTED
    return setting
