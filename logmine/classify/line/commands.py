"""A command line as the rule book sees it: each command's program, subcommand and roles."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.schema import Program, Role
from logmine.grammar.subcommands import subcommand_of
from logmine.shell.flow import (
    BACKGROUND,
    DIVERTED,
    FED,
    SILENCED,
    Flow,
    ParsedCommand,
    compile_flow,
)
from logmine.shell.wrappers import Argv, base_name

_VERSIONED = re.compile(r"(python|pypy|pip|ruby|node|php|gcc|g\+\+|clang)-?[\d.]++")
_CMDLET = re.compile(r"[A-Z][A-Za-z]++-[A-Z]")
_SCRIPTS = (".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1")


class Identity(Struct, frozen=True, gc=False):
    """A program with its subcommand."""

    program: str
    subcommand: str
    paths: tuple[str, ...]  # the longest first: `git stash pop`, `git stash`, `git`
    names: frozenset[str]  # every name that rules can use for it: `git`, `git log`, `@display`
    signatures: tuple[str, ...]  # the names with which it starts its messages


class Command(ParsedCommand, frozen=True, eq=False, gc=False):
    """A command of the line, with what the rule book knows about it."""

    step: int
    identity: Identity  # of the program behind the wrappers
    wrappers: tuple[Identity, ...]
    program: str
    argv: Argv  # without the wrappers
    is_hooked: bool = False  # a hook put the last wrapper in front of it

    def as_layer(self, layer: int) -> Command:
        """One of its wrappers as a command of its own; -1 is the program itself."""
        if layer < 0:
            return self
        identity, argv = self.wrappers[layer], self.layers[layer]
        return replace(self, identity=identity, program=identity.program, argv=argv)

    def has(self, role: Role) -> bool:
        return role in self.identity.names

    @property
    def fails_quietly(self) -> bool:
        return bool(self.setting & SILENCED) or "@predicate" in self.identity.names

    @property
    def displays(self) -> bool:
        return "@display" in self.identity.names and not self.setting & DIVERTED

    @property
    def is_inline(self) -> bool:
        """Whether it runs a script that is written in the line. Those often print files."""
        return "@interpreter" in self.identity.names and (
            len(self.argv) == 1 or not {"-c", "-e", "-"}.isdisjoint(self.argv[1:3])
        )

    @property
    def shows_content(self) -> bool:
        """Whether it brings in text from elsewhere, such as a file or a log. A filter does not."""
        return (self.displays and not self.setting & FED) or self.is_inline


class Line(Struct, frozen=True, gc=False):
    book: RuleBook  # the one that it was read with
    flow: Flow
    commands: tuple[Command, ...]  # in the order of execution
    names: frozenset[str]  # of all its programs and wrappers
    main: Command | None  # the command that the line was written for
    runs_through: bool  # every command runs, as long as none complains
    replaced: tuple[Command, ...] = ()  # typed commands that a hook took out


@lru_cache(maxsize=8192)  # a batch of calls, whose lines are read again to find the retries
def read_line(text: str, shell: str, book: RuleBook) -> Line:
    return line_of(compile_flow(text, shell, book.wrappers), book)


def line_of(flow: Flow, book: RuleBook, hooked: Container[int] = ()) -> Line:
    """`hooked` are the steps whose last wrapper a hook added."""
    commands = []
    names: set[str] = set()
    for step, parsed in enumerate(flow.commands):
        if parsed:
            argv = parsed.layers[-1]
            wrappers: tuple[Identity, ...] = ()
            identity = _identify(argv, book)
            names |= identity.names
            if len(parsed.layers) > 1:
                wrappers = tuple([_identify(layer, book) for layer in parsed.layers[:-1]])
                names.update(*[wrapper.names for wrapper in wrappers])
            known = (step, identity, wrappers, identity.program, argv, step in hooked)
            commands.append(
                Command(
                    parsed.layers, parsed.source, parsed.order, parsed.setting, parsed.shell, *known
                )
            )
    main = commands[0] if len(commands) == 1 else main_command(commands)
    return Line(book, flow, tuple(commands), frozenset(names), main, _runs_through(flow, commands))


def _runs_through(flow: Flow, commands: list[Command]) -> bool:
    for command in commands:
        step, after = command.step, command.step + 1
        if flow.on_success[step] != after or command.setting & BACKGROUND:
            return False
        if flow.on_failure[step] != after and command is not commands[-1] and command.fails_quietly:
            return False
    return len(commands) == len(flow.commands)


def main_command(commands: Sequence[Command]) -> Command | None:
    return min(commands, key=_prominence, default=None)


def _prominence(command: Command) -> tuple[int, tuple[int, ...]]:
    names = command.identity.names
    if "@plumbing" in names:
        rank = 3
    elif "@utility" in names:
        rank = 2 if command.setting & FED else 1
    else:
        rank = 0
    return rank, command.order


def _identify(argv: Argv, book: RuleBook) -> Identity:
    identity = _identity(argv[0], "", book)
    if len(argv) > 1 and "@flat" not in identity.names:
        subcommand = subcommand_of(argv, book.programs.get(identity.program))
        identity = _identity(argv[0], subcommand, book)
    if "@relay" in identity.names:  # it shows content if the command that it runs does
        words = " ".join(argv).split()
        if any("@display" in _roles({word}, [word], book) for word in words):
            return replace(identity, names=identity.names | {"@display"})
    return identity


@lru_cache(maxsize=4096)
def _identity(word: str, subcommand: str, book: RuleBook) -> Identity:
    written = base_name(word)
    program = book.canonical.get(written, written)
    versioned = _VERSIONED.fullmatch(program)
    family = versioned[1] if versioned else program
    path = subcommand.split()
    paths = tuple(" ".join((program, *path[:depth])) for depth in range(len(path), -1, -1))
    names = {written, family, family.lower(), *paths}
    if family != program:
        names.update(family + name.removeprefix(program) for name in paths)
    roles = _roles(names, path, book)
    if not path and program.endswith(_SCRIPTS):
        roles.add("@runner")
    known = book.programs.get(program, Program())
    if (roles & {"@utility", "@interpreter"} and known.groups is None) or _CMDLET.match(program):
        roles.add("@flat")
    signatures = (program, *known.signs_as)
    return Identity(program, subcommand, paths, frozenset(names | roles), signatures)


def _roles(names: set[str], path: list[str], book: RuleBook) -> set[str]:
    roles = {role for name in names for role in book.roles.get(name, ())}
    if path:
        roles.discard("@interpreter")  # `bun x.ts` is an interpreter, but `bun install` is not
        if not roles & {"@runner", "@display"}:  # `* test` holds for any program's `test`
            roles.update(book.roles.get(f"* {path[-1].partition(':')[0]}", ()))
    if "@plumbing" in roles:
        roles.add("@utility")
    if "@interpreter" in roles:
        roles.add("@runner")
    return roles
