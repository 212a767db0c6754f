"""Look through commands that only launch another command."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Annotated

from msgspec import Meta, Struct

Argv = tuple[str, ...]

MAX_WRAPPERS = 8
_SHELLS = frozenset(("bash", "sh", "zsh", "dash", "ksh"))
_POWERSHELLS = frozenset(("pwsh", "powershell"))
_PYTHON = re.compile(r"py|(?:python|pypy)[\d.]*")
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*+=")


class Wrapper(Struct, frozen=True, forbid_unknown_fields=True):
    """How to find the launched command among a wrapper's arguments."""

    value_flags: tuple[str, ...] = ()  # the wrapper's flags that take the next word
    operands: Annotated[int, Meta(ge=0)] = 0  # its own words before the command: a time limit
    unless_flags: tuple[str, ...] = ()  # with one of these it launches nothing
    after: tuple[str, ...] = ()  # the command follows one of these words, such as `--`
    only: tuple[str, ...] = ()  # the programs that it launches, if any other word is its own


Wrappers = Mapping[str, Mapping[str, Wrapper]]  # by program, then by launching subcommand or ""


@lru_cache(maxsize=2048)
def base_name(word: str) -> str:
    """`git` for `/usr/bin/git` or `C:\\bin\\git.exe`, and `vite` for `vite@latest`."""
    name = word.replace("\\", "/").rstrip("/").rpartition("/")[2] or word
    if name.lower().endswith((".exe", ".cmd")):
        name = name[:-4]
    return name.partition("@")[0] or name


def unwrap(argv: Argv, wrappers: Wrappers) -> tuple[Argv, ...]:
    """The command as written, then what each wrapper launches. The last is the real program."""
    layers = [argv]
    while len(layers) <= MAX_WRAPPERS and (argv := _launched(argv, wrappers)) and argv[0]:
        layers.append(argv)
    return tuple(layers)


def inline_script(argv: Argv) -> tuple[str, str] | None:
    """The line and the shell of `bash -c LINE` and its like."""
    name = base_name(argv[0])
    if name in _SHELLS:
        for flag, line in pairwise(argv[1:6]):
            if flag.startswith("-") and not flag.startswith("--") and flag.endswith("c"):
                return line, "bash"
    elif name in _POWERSHELLS:
        for index, flag in enumerate(argv[:-1]):
            if flag.lower() in ("-c", "-command"):
                return " ".join(argv[index + 1 :]), "powershell"
    return None


def _launched(argv: Argv, wrappers: Wrappers) -> Argv:
    name = base_name(argv[0])
    forms = wrappers.get(name)
    if forms is None:
        return _module(argv) if "-m" in argv and _PYTHON.fullmatch(name) else ()
    for subcommand, wrapper in forms.items():
        index = _after_flags(argv, 1, wrapper)
        path = tuple(subcommand.split())
        if argv[index : index + len(path)] != path:
            continue
        if wrapper.after:
            ends = (end for end, word in enumerate(argv, 1) if word in wrapper.after)
            index = next(ends, len(argv))
        else:
            index += len(path)
        index = _after_flags(argv, index, wrapper)
        if wrapper.operands:
            index = _after_flags(argv, index + wrapper.operands, wrapper)
        if wrapper.only and not any(base_name(word) in wrapper.only for word in argv[index:][:1]):
            continue
        if argv[index:] and not any(flag in argv[:index] for flag in wrapper.unless_flags):
            return argv[index:]
    return ()


def _after_flags(argv: Argv, index: int, wrapper: Wrapper) -> int:
    while index < len(argv) and (argv[index].startswith("-") or ASSIGNMENT.match(argv[index])):
        index += 2 if argv[index] in wrapper.value_flags else 1
    return index


def _module(argv: Argv) -> Argv:
    flag = argv.index("-m")
    own = all(
        (word.startswith("-") and word not in ("-c", "-")) or argv[index] in ("-W", "-X")
        for index, word in enumerate(argv[1:flag])
    )
    return argv[flag + 1 :] if own else ()
