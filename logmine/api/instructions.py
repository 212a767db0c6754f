"""The loop: put a line into an agent's instructions, and learn what became of its cause."""

import difflib
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from logmine.advice.causes import tools_of, worktree_of
from logmine.advice.operations import MIN_ATTEMPTS
from logmine.analysis.advising import Advice, advise
from logmine.analysis.status import judge_lines
from logmine.api.advice import advice_to_show, cause_ids, lessons_to_show, lines_due, unknown_cause
from logmine.api.result import Result
from logmine.api.selection import Selection, Source, checking_arguments, selected, several
from logmine.api.setup import state_of_hook
from logmine.api.sources import Location
from logmine.api.values import BadValue, Time, instant
from logmine.failure import ErrorKind, LogmineError, conflict
from logmine.ingestion import freshness
from logmine.installation import instructions
from logmine.installation.block import MOST_CHARACTERS, MOST_LINES, Block, Line
from logmine.installation.dismissed import dismissed_ids
from logmine.installation.instructions import HELP, block_in, known_files
from logmine.records.call import version_numbers
from logmine.records.scope import Scope
from logmine.render.suggestions import unsolved_of
from logmine.render.views.instructions import (
    Application,
    ChangedLine,
    StatusReport,
    application_document,
    status_document,
)
from logmine.store.locations import store_path
from logmine.store.projects import match_projects, stored_folders
from logmine.store.queries import Uses, select_uses

_TOOL = re.compile(r"(?:[\w.+:@]|-(?!-)){1,60}", re.ASCII)  # fit for a comment
_NEW_WITHIN = timedelta(days=7)
_READS_AGENTS_MD = (2, 1, 277)  # the first version of Claude Code that does


@checking_arguments
def apply(
    ids: str | Sequence[str] | None = None,
    *,
    user: bool = False,
    file: Location | None = None,
    line: str | None = None,
    at: Time | None = None,
    remove: bool = False,
    yes: bool = False,
    **selection: Unpack[Selection],
) -> Result:
    """Keep a block of lines in the instructions that a project's agents load.

    Args:
        ids: Those of causes. The default is every suggestion that has a line.
        user: Change the user's own instructions, which hold in every project.
        file: The file to change, instead of the one that the agents load.
        line: The line for one cause, in your own words.
        at: When the lines took effect, if that was not now.
        remove: Take the lines out. With no ids, take out the whole block.
        yes: Make the change. Without it, the result only shows it.
        selection: As for `report`. `project` is one folder, by default the current one.
    """
    chosen, folder = cause_ids(ids), _folder(selection, user=user, has_file=file is not None)
    target = None if file is None else Path(file).expanduser()
    if line is not None and (len(chosen) != 1 or remove):
        raise conflict("--line words one cause: give exactly one id, and not --remove.", HELP)
    if line is not None and (not line.strip() or any(bad in line for bad in ("<!--", "-->"))):
        raise BadValue("--line", line, "give a sentence with no HTML comment", "'Use uv, not pip.'")
    agents: list[str] = []
    left_out: list[Line] = []
    if remove:
        target, text, lines = _removal(chosen, [target] if target else known_files(folder))
    else:
        time = None if at is None else instant(at, "--at")
        if time and time > datetime.now(UTC):
            raise BadValue("--at", str(at), "give a time that has passed", "2026-04-29")
        with _uses(selection, folder, may_widen=file is not None) as (uses, advice):
            target, agents = _target(uses, target, folder)
        wanted = _wanted(advice, uses.scope, chosen, line, time or datetime.now(UTC), user=user)
        text, lines, left_out = _addition(target, wanted, rewords=bool(line), redates=bool(time))
        if left_out and chosen:
            limits = f"{MOST_LINES} lines and {MOST_CHARACTERS:,} characters"
            message = f"The block keeps to {limits}. Shorten or remove a line."
            raise LogmineError(ErrorKind.USAGE, "block_full", message, "logmine status")
    old = instructions.read(target) if target else None
    if target and lines:
        instructions.write(target, text, is_preview=not yes)
    diff = difflib.unified_diff(
        (old or "").splitlines(), (text or "").splitlines(), n=0, lineterm=""
    )
    done = Application(
        file=str(target) if target else None,
        agents=agents,
        remove=remove,
        changed=yes and bool(lines),
        lines=[ChangedLine(each.id, each.text) for each in lines],
        left_out=[ChangedLine(each.id, each.text) for each in left_out],
        diff="\n".join(row for row in list(diff)[2:] if not row.startswith("@@")),
    )
    view = partial(application_document, names_file=file is not None)
    return Result(done, view, _source(selection) | {"project": selection.get("project")})


@checking_arguments
def status(*, file: Location | None = None, **selection: Unpack[Selection]) -> Result:
    """What became of the cause behind each applied line, which causes are new, and the last ingest.

    Args:
        file: A file of instructions to read, instead of the project's and the user's.
        selection: As for `apply`.
    """
    folder = _folder(selection, user=False, has_file=file is not None)
    files = [Path(file).expanduser()] if file else known_files(folder)
    if file and not files[0].is_file():
        raise LogmineError(
            ErrorKind.INPUT, "missing_path", f"There is no file {file}.", "logmine status"
        )
    may_widen = file is not None or not any(block_in(each).lines for each in files)
    with _uses(selection, folder, may_widen=may_widen) as (uses, advice):
        applied, scope = judge_lines(files, uses, advice), uses.scope
    own = [] if file else [each for each in known_files(None) if each not in files]
    if own := [each for each in own if block_in(each).lines]:
        with _uses({**selection, "project": None}, None, may_widen=True) as (uses, of_all):
            applied += judge_lines(own, uses, of_all)
    since = max((each.applied_at for each in applied), default=datetime.now(UTC) - _NEW_WITHIN)
    lessons = lessons_to_show(advice.lessons)
    groups = [*(lesson.failures for lesson in lessons.solved), *lessons.unsolved]
    store = None if selection.get("logs") else store_path(selection.get("db"))
    found = StatusReport(
        project=str(folder) if folder and scope.projects else None,
        applied=applied,
        new_since=since,
        new=[unsolved_of(e) for e in groups if (first := e[0].use.started_at) and first >= since],
        dismissed=sorted(dismissed_ids() & advice.causes.keys()),
        last_ingest=freshness.last_ingest(store) if store else None,
        hook=state_of_hook(store) if store else None,
        scope=scope,
    )
    return Result(found, status_document, _source(selection))


def _source(selection: Selection) -> dict[str, object]:
    return {name: selection.get(name) for name in Source.__annotations__}


def _folder(selection: Selection, *, user: bool, has_file: bool) -> Path | None:
    """None for the user's own instructions, or for a project that is only a name in the logs."""
    named = several(selection.get("project"))
    if len(named) > (not user):
        raise conflict("Give one --project, or --user.", HELP)
    if not named:
        return None if user else instructions.project_folder(Path.cwd())
    folder = Path(os.path.abspath(os.path.expanduser(named[0])))
    if not (folder.is_dir() or has_file):
        message = f"The project {named[0]} is no folder here. Give its path, or name a --file."
        raise LogmineError(ErrorKind.INPUT, "missing_path", message, HELP)
    return folder if folder.is_dir() else None


@contextmanager
def _uses(
    selection: Selection, folder: Path | None, *, may_widen: bool
) -> Iterator[tuple[Uses, Advice]]:
    """The calls of the project and of its worktrees, wherever those lie.

    If no project was named and the current one has no call, `may_widen` takes all projects.
    """
    with selected(selection) as (connection, scope):
        if folder:
            known = stored_folders(connection)
            trees = sorted(each for each in known if worktree_of(each) == folder.name)
            has_own = match_projects(str(folder), known)
            if not (has_own or trees or may_widen):
                message = (
                    f"No stored call ran in {folder}. If the logs name another folder, "
                    "give --project with that name and a --file. For all projects, use --user."
                )
                raise LogmineError(ErrorKind.NO_DATA, "no_calls", message, "logmine apply --user")
            if has_own or trees or scope.projects:
                own = [str(folder)] if has_own or not trees else []
                scope = replace(scope, projects=(*own, *trees))
        uses = select_uses(connection, None, scope)
        yield uses, advise(uses, 0, MIN_ATTEMPTS)


def _target(uses: Uses, file: Path | None, folder: Path | None) -> tuple[Path, list[str]]:
    """The file to change, and the agents that are known to load it."""
    clients = uses.clients()
    counts = Counter({agent: sessions for agent, sessions, _ in clients})
    if not counts:
        raise LogmineError(
            ErrorKind.NO_DATA, "no_calls", "No stored call matches.", "logmine ingest"
        )
    target = file or instructions.choose_file(counts, folder)
    loaded = {agent: instructions.loaded_by(agent, folder) for agent in counts}
    agents = [agent for agent in counts if target.resolve() in map(Path.resolve, loaded[agent])]
    for agent in [] if file else counts.keys() - agents:
        warnings.warn(
            f"{agent} does not load it. For that agent, add --file {loaded[agent][0]}", stacklevel=4
        )
    versions = (
        version_numbers(e) for agent, _, its in clients if agent == "claude-code" for e in its
    )
    is_too_old = () < max(versions, default=()) < _READS_AGENTS_MD
    if is_too_old and target.name == "AGENTS.md" == loaded["claude-code"][0].name:
        warnings.warn("Claude Code reads AGENTS.md only from version 2.1.277 on.", stacklevel=4)
    return target, agents


def _wanted(
    advice: Advice, scope: Scope, ids: Sequence[str], text: str | None, at: datetime, *, user: bool
) -> list[Line]:
    suggestions = advice_to_show(advice, None)
    if not ids:
        due = lines_due(suggestions, advice, scope, everywhere=user)
        general = instructions.applied_ids(known_files(None))  # those hold in every project
        ids = [each.id for each in due if each.id not in general]
    by_id = {each.id: each for each in reversed(suggestions)}
    lines = []
    for id in ids:
        if id not in advice.causes:
            raise unknown_cause(id)
        found = by_id.get(id)
        note = text or (found.agent_note if found else None)
        if not note or (user and not text and found and found.holds_in):
            raise _no_line(id, is_local=bool(note))
        tools = ",".join([*filter(_TOOL.fullmatch, tools_of(advice.causes[id]))][:2])
        lines.append(Line(id, " ".join(note.split()), at, tools))
    return lines


def _no_line(id: str, *, is_local: bool) -> LogmineError:
    if is_local:
        cause, hint = "has a line only for single projects", f"logmine apply {id}"
    elif id in dismissed_ids():
        cause, hint = "is dismissed", f"logmine dismiss {id} --undo"
    else:
        cause, hint = "has no line. Word one with --line", f"logmine show {id}"
    return LogmineError(ErrorKind.USAGE, "no_line", f"The cause {id} {cause}.", hint)


def _addition(
    file: Path, wanted: Sequence[Line], *, rewords: bool, redates: bool
) -> tuple[str | None, list[Line], list[Line]]:
    """The new text, the lines that it gains or changes, and those that do not fit."""
    block = block_in(file)
    added, left_out = [], []
    for line in wanted:
        if old := next((each for each in block.lines if each.id == line.id), None):
            line = old._replace(
                text=(line if rewords else old).text,
                applied_at=(line if redates else old).applied_at.replace(microsecond=0),
            )
        if line == old or (not (old or rewords) and any(e.text == line.text for e in block.lines)):
            continue
        if (longer := Block(block.with_line(line))).is_too_large:
            left_out.append(line)
        else:
            block = longer
            added.append(line)
    return block.text, added, left_out


def _removal(
    ids: Sequence[str], files: Sequence[Path]
) -> tuple[Path | None, str | None, list[Line]]:
    """From the first file that has any of the lines."""
    for file in files:
        block = block_in(file)
        if lines := [each for each in block.lines if not ids or each.id in ids]:
            return file, block.without([each.id for each in lines]), lines
    return None, None, []
