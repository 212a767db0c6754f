"""The line that really ran, where a hook or an alias changed what the agent typed.

A hook may put a program in front of a command (`rtk grep`), which then counts as its wrapper. Or it
may run another program instead (`rtk read` for `cat`), and then the typed one did not run.
"""

import re

from msgspec.structs import replace

from logmine.classify.line.commands import Command, Line, line_of, read_line
from logmine.classify.rules.output import line_at
from logmine.grammar.words import flags_in
from logmine.shell.wrappers import Argv, base_name

_REACH = 2000
_COMPLAINT_LINES = 4
_NAME = rb"([a-z][\w-]{1,30})"
_USAGE = re.compile(rb"(?m)^[Uu]sage:\s++%b(?: %b)?" % (_NAME, _NAME))
_SIGNED = re.compile(rb"%b: `?\1 %b" % (_NAME, _NAME))
_SIGNED_ALONE = re.compile(rb"(?!error|fatal|warn|usage|note|hint|\w{0,2}sh:)%b: ()" % _NAME)
_NOT_INSTALLED = re.compile(
    rb"(?:\S*bash: line 1: %b: command not found|(?:zsh|\(eval\)):1: command not found: %b)\s*"
    % (_NAME, _NAME)
)


def line_as_logged(typed: Line, executed_text: str, shell: str) -> Line:
    """For a log that records the rewritten command."""
    executed = read_line(executed_text, shell, typed.book)
    layers = {}
    for command in executed.commands:
        if command.program not in typed.names and (inner := _launched(command.argv, typed)):
            layers[command.step] = (*command.layers, inner)
    return _with_layers(executed, layers, typed)


def line_as_shown(typed: Line, data: bytes) -> Line | None:
    """What may have run, where the output names a program that was never typed."""
    shown = _SIGNED.match(data) or (b"sage:" in data and _USAGE.search(data, 0, _REACH))
    shown = shown or _SIGNED_ALONE.match(data)
    if not shown:
        return _with_missing_hook(typed, data)
    program, word = shown[1].decode(), (shown[2] or b"").decode()
    if program in typed.names or any(_may_name(program, command) for command in typed.commands):
        return None
    if wrapped := [command for command in typed.commands if command.program == word]:
        return _wrapped_in(program, wrapped, typed)
    # A standard utility always gives its own name, so another name shows that it was replaced.
    complaint = data[: shown.start()].decode(errors="ignore") or line_at(data, 0)
    for command in typed.commands:
        if command.has("@utility") and _rejects_its_flag(complaint, command):
            argv = (program, *word.split(), *command.argv[1:])
            return _with_layers(typed, {command.step: _launching(command, argv)}, typed)
    return None


def _with_missing_hook(typed: Line, data: bytes) -> Line | None:
    """A hook's program is not installed, if the shell misses it and no typed command runs it."""
    missing, main = _NOT_INSTALLED.fullmatch(data), typed.main
    if (
        not missing
        or not main
        or not (main.has("@utility") or main.program in typed.book.well_known)
    ):
        return None
    program = (missing[1] or missing[2]).decode()
    if any(_may_name(program, c) or program in c.source.text for c in typed.commands):
        return None
    return _wrapped_in(program, [main], typed)


def _wrapped_in(program: str, commands: list[Command], typed: Line) -> Line:
    layers = {c.step: (*_launching(c, (program, *c.argv)), c.argv) for c in commands}
    return _with_layers(typed, layers, typed)


def _launching(command: Command, argv: Argv) -> tuple[Argv, ...]:
    """The command's layers with `argv` in its place. Each launcher's words end with that."""
    return tuple((*layer[: -len(command.argv)], *argv) for layer in command.layers)


def _launched(argv: Argv, typed: Line) -> Argv:
    """The command behind an added program: one that was typed, or else a utility."""
    programs = {command.program for command in typed.commands}
    for start, word in enumerate(argv[1:4], 1):
        is_utility = start == 1 and "@utility" in typed.book.roles.get(word, ())
        if base_name(word) in programs or is_utility:
            return argv[start:]
    return ()


def _may_name(program: str, command: Command) -> bool:
    """Whether the command explains why the output names that program."""
    runs_others = command.has("@runner") or command.has("@relay")
    names = (*command.identity.signatures, *command.layers[0])
    is_variant = program.endswith if command.has("@utility") else program.startswith  # `bsdtar`
    return runs_others or is_variant(command.program) or any(program in name for name in names)


def _rejects_its_flag(complaint: str, command: Command) -> bool:
    flags = flags_in(" ".join(complaint.splitlines()[-_COMPLAINT_LINES:]))
    return any(word.startswith(tuple(flags)) for word in command.argv[1:])


def _with_layers(line: Line, layers: dict[int, tuple[Argv, ...]], typed: Line) -> Line:
    commands = [
        parsed and replace(parsed, layers=layers.get(step, parsed.layers))
        for step, parsed in enumerate(line.flow.commands)
    ]
    hooked = [c.step for c in line.commands if len(layers.get(c.step, ())) > len(c.layers)]
    ran = line_of(replace(line.flow, commands=tuple(commands)), line.book, hooked)
    gone = [command for command in typed.commands if command.program not in ran.names]
    return replace(ran, replaced=tuple(gone))
