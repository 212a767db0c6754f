"""Fill in a call from the arguments of a Codex tool."""

import re
import shlex
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from logmine.readers.loose import as_json, sequence, text
from logmine.readers.request import default_shell, escalation, folder, patch_target, with_arguments
from logmine.records.arguments import marker
from logmine.records.call import Call

SHELL_TOOLS = ("shell", "container.exec", "local_shell", "shell_command", "exec_command")

_SHELLS = {
    **dict.fromkeys(("bash", "zsh", "sh", "dash", "ksh"), "bash"),
    **dict.fromkeys(("powershell", "pwsh"), "powershell"),
}
_SCRIPT_FLAG = re.compile(r"(?i)-[il]{0,2}c|-command")
_SLASH_BEFORE_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")
_PATCH_START, _PATCH_END = "*** Begin Patch", "*** End Patch"
_PATCH_ALONE = re.compile(
    r"""\s*+(?:cd [^\n&]++&& *+)?(?:apply_?patch[ <'"\w-]*+\s*+)?\*\*\* Begin Patch"""
    r"""(?:\n\*\*\* End Patch['"]?\s*+\w*+\s*+)?"""
)


def as_requested(call: Call, arguments: dict[str, Any]) -> Call:
    if call.tool == "apply_patch":
        return _as_patch(call, text(arguments.get("input")))
    if call.tool not in SHELL_TOOLS:
        return with_arguments(call, arguments)
    call = replace(
        call, cwd=folder(call.cwd, arguments.get("workdir") or arguments.get("working_directory"))
    )
    shell = _shell_named(text(arguments.get("shell"))) or default_shell(call.project)
    command = arguments.get("cmd", arguments.get("command"))
    shell, script = (shell, command) if isinstance(command, str) else unwrapped(command, shell)
    bare = _without_patches(script)
    if _PATCH_ALONE.fullmatch(bare):
        return _as_patch(call, script)
    return replace(call, shell=shell, command=bare or None, arguments=escalation(arguments))


def local_path(place: object) -> str:
    """A folder as newer rollouts name it, by a `file://` address, or as a plain path."""
    path = text(place)
    if not path.startswith("file://"):
        return path
    return _SLASH_BEFORE_DRIVE.sub("", unquote(path.removeprefix("file://")))


def unwrapped(command: object, shell: str = "bash") -> tuple[str, str]:
    """The shell and script of `bash -lc SCRIPT` and its like; any other argv as a command line."""
    argv = [str(word) for word in sequence(command) if isinstance(word, str | int | float)]
    if (
        len(argv) > 2
        and _SCRIPT_FLAG.fullmatch(argv[-2])
        and all(flag.startswith("-") for flag in argv[1:-2])
        and (named := _shell_named(argv[0]))
    ):
        return named, argv[-1]
    return shell, shlex.join(argv)


def _as_patch(call: Call, patch: str) -> Call:
    kept = as_json({"input": marker(patch)})
    return replace(call, tool="apply_patch", arguments=kept, target=patch_target(patch))


def _shell_named(program: str) -> str | None:
    return _SHELLS.get(PureWindowsPath(program).stem.lower()) if program else None


def _without_patches(script: str) -> str:
    """A patch is the body of an edit, which is not kept even among other commands."""
    if not script.lstrip().startswith(_PATCH_START) and not re.search("apply_?patch", script):
        return script
    kept, *patches = script.split(_PATCH_START)
    ends = (patch.partition("\n" + _PATCH_END) for patch in patches)
    return kept + "".join(_PATCH_START + end + rest for _, end, rest in ends)
