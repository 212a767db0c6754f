"""Which file of instructions each agent loads, and changing the text of one."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from logmine.failure import ErrorKind, LogmineError, trying_to
from logmine.files import check_writable, write_whole
from logmine.installation.block import Block

HELP = "logmine apply --help"
# In a project, an agent loads the first of these that exists. Copilot CLI loads them all.
PROJECT_FILES = {
    "claude-code": ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"),
    "codex": ("AGENTS.override.md", "AGENTS.md"),
    "gemini": ("GEMINI.md",),
    "opencode": ("AGENTS.md", "CLAUDE.md"),
    "pi": ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md"),
    "copilot": ("AGENTS.md", ".github/copilot-instructions.md", "CLAUDE.md", "GEMINI.md"),
}
# The variable that moves an agent's own folder, its default, and the user's files in it.
_OF_USER = {
    "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude", ("CLAUDE.md",)),
    "codex": ("CODEX_HOME", "~/.codex", ("AGENTS.override.md", "AGENTS.md")),
    "gemini": ("GEMINI_CLI_HOME", "~", (".gemini/GEMINI.md",)),
    "opencode": ("XDG_CONFIG_HOME", "~/.config", ("opencode/AGENTS.md",)),
    "pi": ("PI_CODING_AGENT_DIR", "~/.pi/agent", PROJECT_FILES["pi"]),
    "copilot": ("COPILOT_HOME", "~/.copilot", ("copilot-instructions.md",)),
}
_IMPORT = re.compile(r"(?m)(?:^|\s)@([\w./-]+\.md)\b")


def project_folder(start: Path) -> Path:
    """The nearest folder upwards that has instructions or a repository, below the home folder."""
    names = {".git", *(name for names in PROJECT_FILES.values() for name in names)}
    folders = [each for each in (start, *start.parents) if not Path.home().is_relative_to(each)]
    return next((f for f in folders if any((f / name).exists() for name in names)), start)


def known_files(project: Path | None) -> list[Path]:
    """Those that exist, of the project or else of the user, each once however it is linked."""
    files = [
        file
        for agent in PROJECT_FILES
        for file in (*_names(agent, project), *loaded_by(agent, project))
    ]
    return list({file.resolve(): file for file in reversed(files) if file.is_file()}.values())[::-1]


def loaded_by(agent: str, project: Path | None) -> list[Path]:
    """The files that it loads. If there are none, those that it would load."""
    files = _names(agent if agent in PROJECT_FILES else "codex", project)
    if project and agent == "claude-code":  # a CLAUDE.md further up hides AGENTS.md too
        is_hidden = any((each / "CLAUDE.md").is_file() for each in project.parents)
        files = files[:-1] if is_hidden else files
    existing = [file for file in files if file.is_file()]
    loaded = existing if agent == "copilot" else existing[:1]
    if loaded and agent in ("claude-code", "gemini"):
        imported = (loaded[0].parent / name for name in _IMPORT.findall(read(loaded[0]) or ""))
        loaded += [file for file in imported if file.name == "AGENTS.md" and file.is_file()]
    return loaded or [f for f in files if not f.name.endswith((".override.md", ".local.md"))]


def choose_file(sessions: Mapping[str, int], project: Path | None) -> Path:
    """The one that most sessions load, given their number for each agent."""
    reach: Counter[Path] = Counter()
    for agent, count in sessions.items():
        reach.update(dict.fromkeys((file.resolve() for file in loaded_by(agent, project)), count))
    files = [file for agent in sessions for file in loaded_by(agent, project)]
    return max(files, key=lambda file: (reach[file.resolve()], bool(block_in(file).lines)))


def read(file: Path) -> str | None:
    with (
        trying_to(f"use {file}", ErrorKind.INPUT, "bad_instructions", HELP),
        suppress(FileNotFoundError),
    ):
        return file.read_bytes().decode(errors="surrogateescape")
    return None


def block_in(file: Path) -> Block:
    try:
        return Block(read(file))
    except ValueError as error:
        message = f"Cannot use {file}: {error}."
        raise LogmineError(ErrorKind.INPUT, "bad_instructions", message, HELP) from error


def applied_ids(files: Iterable[Path]) -> set[str]:
    """A damaged block counts for nothing here, since `apply` and `status` report it."""
    ids: set[str] = set()
    for file in files:
        with suppress(LogmineError):
            ids |= {line.id for line in block_in(file).lines}
    return ids


def write(file: Path, text: str | None, *, is_preview: bool) -> None:
    with trying_to(f"change {file}", ErrorKind.OUTPUT, "unwritable_instructions", HELP):
        check_writable(file)
        if is_preview:
            return
        if text is None:
            file.resolve().unlink()
        elif file.exists() and file.stat().st_nlink > 1:  # a rename would part it from its twin
            file.write_bytes(text.encode(errors="surrogateescape"))
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, text.encode(errors="surrogateescape"))


def _names(agent: str, project: Path | None) -> list[Path]:
    if project:
        return [project / name for name in PROJECT_FILES[agent]]
    variable, default, names = _OF_USER[agent]
    folder = os.environ.get(variable, "").split(",")[0].strip() or default
    return [Path(folder).expanduser() / name for name in names]
