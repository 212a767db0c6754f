"""A command line as the rule book sees it: each command's program, subcommand and roles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from logmine.classify.rulebook import RuleBook
from logmine.classify.subcommands import subcommand_of
from logmine.shell.flow import BACKGROUND, FED, SILENCED, Command, Flow, compile_flow
from logmine.shell.wrappers import Argv, base_name

_VERSIONED = re.compile(r"(python|pypy|pip|ruby|node|php|gcc|g\+\+|clang)-?[\d.]++")
_CMDLET = re.compile(r"[A-Z][A-Za-z]++-[A-Z]")
_SCRIPTS = (".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1")


class Identity(Struct, frozen=True, gc=False):
    """A program with its subcommand."""

    program: str
    subcommand: str
    paths: tuple[str, ...]  # the longest first: `git stash pop`, `git stash`, `git`
    names: frozenset[str]  # all that a rule's `programs` can call it: `git`, `git log`, `@display`


class Actor(Struct, frozen=True, gc=False):
    """A command of the line."""

    step: int
    command: Command
    identity: Identity  # of the program behind the wrappers
    wrappers: tuple[Identity, ...]

    @property
    def argv(self) -> Argv:
        return self.command.layers[-1]

    def has(self, role: str) -> bool:
        return role in self.identity.names

    @property
    def fails_quietly(self) -> bool:
        return bool(self.command.setting & SILENCED) or "@predicate" in self.identity.names


class Plan(Struct, frozen=True, gc=False):
    flow: Flow
    actors: tuple[Actor, ...]  # in the order of execution
    names: frozenset[str]  # of all its programs and wrappers
    main: Actor | None  # the command that the line is there for
    runs_through: bool  # every command runs, as long as none complains


@lru_cache(maxsize=512)
def plan_line(line: str, shell: str, book: RuleBook) -> Plan:
    flow = compile_flow(line, shell, book.wrappers)
    actors = []
    names: set[str] = set()
    for step, command in enumerate(flow.commands):
        if command:
            identity = identify(command.layers[-1], book)
            names |= identity.names
            wrappers: tuple[Identity, ...] = ()
            if len(command.layers) > 1:
                wrappers = tuple([identify(argv, book) for argv in command.layers[:-1]])
                names = names.union(*[wrapper.names for wrapper in wrappers])
            actors.append(Actor(step, command, identity, wrappers))
    main = actors[0] if len(actors) == 1 else main_actor(actors)
    return Plan(flow, tuple(actors), frozenset(names), main, _runs_through(flow, actors))


def _runs_through(flow: Flow, actors: list[Actor]) -> bool:
    return len(actors) == len(flow.commands) and all(
        flow.on_success[actor.step] == actor.step + 1
        and not actor.command.setting & BACKGROUND
        and (
            flow.on_failure[actor.step] == actor.step + 1
            or actor is actors[-1]
            or not actor.fails_quietly
        )
        for actor in actors
    )


def main_actor(actors: Sequence[Actor]) -> Actor | None:
    return min(actors, key=_prominence, default=None)


def _prominence(actor: Actor) -> tuple[int, tuple[int, ...]]:
    names = actor.identity.names
    if "@plumbing" in names:
        rank = 3
    elif "@utility" in names:
        rank = 2 if actor.command.setting & FED else 1
    else:
        rank = 0
    return rank, actor.command.order


def identify(argv: Argv, book: RuleBook) -> Identity:
    bare = _identity(argv[0], "", book)
    if len(argv) == 1 or "@flat" in bare.names:
        return bare
    return _identity(argv[0], subcommand_of(argv, book.programs.get(bare.program)), book)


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
        roles.add("runner")
    has_subcommands = program in book.programs and book.programs[program].groups is not None
    if (roles & {"utility", "interpreter"} and not has_subcommands) or _CMDLET.match(program):
        roles.add("flat")
    return Identity(program, subcommand, paths, frozenset(names | {f"@{role}" for role in roles}))


def _roles(names: set[str], path: list[str], book: RuleBook) -> set[str]:
    roles = {role for name in names for role in book.roles.get(name, ())}
    if path:
        roles.discard("interpreter")  # as `bun x.ts` is, and `bun install` is not
        if not roles & {"runner", "display"}:  # `* test` holds for any program's `test`
            roles.update(book.roles.get(f"* {path[-1].partition(':')[0]}", ()))
    if "plumbing" in roles:
        roles.add("utility")
    if "interpreter" in roles:
        roles.add("runner")
    return roles
