"""Failures by their cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct

from logmine.grammar.operations import pieces_of
from logmine.records.cause import BLANK, Cause, CauseType
from logmine.records.recovery import Failure, Loss
from logmine.records.tally import Session
from logmine.records.verdict import Category

T = TypeVar("T", bound=Hashable)

_TURN_SECONDS, _TURN_TOKENS, _MOST_TURNS = 60, 2000, 3
_MOST_OF_A_SESSION = 5
_SHARE_OF_A_SLIP = 1 / 3
_LOSS = attrgetter(*Loss.__struct_fields__)
# Where agents' tools put a repository's worktrees. The group is the repository's name.
_WORKTREE = re.compile(
    r"/\.codex/worktrees/[^/]+/([^/]+)|/(?:conductor/workspaces|\.cursor/worktrees)/([^/]+)"
    r"|/([^/]+?)(?:/\.claude/|/\.?|[.-])worktrees/"
)


class ErrorGroup(Struct, frozen=True, kw_only=True):
    id: str  # of the cause
    message: str  # with … for what differs between its calls; "" if they printed nothing
    category: Category
    kind: str | None
    subcommands: list[str]  # commonest first
    errors: int
    sessions: int
    example: str  # the command of its latest call, or the target; "" if it has neither
    example_message: str  # what that call printed
    example_id: str


def by_cause(failures: Iterable[Failure]) -> dict[Cause, list[Failure]]:
    """A call in which several programs met one cause counts once."""
    groups: dict[str, list[Failure]] = defaultdict(list)
    for failure in failures:
        group = groups[failure.recovery.cause_id]
        if not group or group[-1].use.id != failure.use.id:
            group.append(failure)
    return {group[0].recovery.cause: group for group in groups.values()}


def group_errors(failures: Iterable[Failure]) -> list[ErrorGroup]:
    """The causes of these failures, which are in order of time, commonest first."""
    groups = []
    for group in by_cause(failures).values():
        use, recovery = group[-1].use, group[-1].recovery
        category, kind = commonest((each.use.category, each.use.kind) for each in group)
        subcommands = Counter(each.use.subcommand for each in group).most_common()
        groups.append(
            ErrorGroup(
                id=recovery.cause_id,
                message=shared_message(group),
                category=category or Category.OTHER,
                kind=kind,
                subcommands=[name for name, _ in subcommands],
                errors=len(group),
                sessions=count_sessions(group),
                example=use.command or use.target or "",
                example_message=recovery.message,
                example_id=use.id,
            )
        )
    return sorted(groups, key=lambda group: (-group.errors, -group.sessions, group.message))


def shared_message(failures: Sequence[Failure]) -> str:
    """The commonest wording, with a blank for each word that differs between its calls."""
    counts = Counter(each.recovery.message for each in failures)
    if len(counts) == 1:
        return failures[0].recovery.message
    wordings = defaultdict(list)
    for message in counts:
        wordings[tuple(pieces_of(message)[::2])].append(message)  # by its punctuation
    alike = max(wordings.values(), key=lambda messages: sum(map(counts.__getitem__, messages)))
    columns = zip(*map(pieces_of, alike), strict=True)
    shared = "".join(each[0] if len({*each}) == 1 else _blank(each[0]) for each in columns)
    others = " (among other wordings)"
    if 2 * shared.count(BLANK) > len(shared.split()):  # too little is left to be read
        return counts.most_common(1)[0][0] + others
    return shared if len(alike) == len(counts) else shared + others


def _blank(word: str) -> str:
    return word[0] + BLANK + word[-1] if word[0] in "'\"`" else BLANK


def commonest(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]


def tools_of(failures: Sequence[Failure]) -> list[str]:
    """Those whose sessions could have met the cause, the commonest first.

    Agents who avoid a missing program use another, and any command can trip over the shell.
    """
    stand_ins = [each.recovery.stand_in for each in failures if each.recovery.stand_in]
    is_of_shell = any(
        cause.type is CauseType.FOLDER
        or (each.use.category is Category.SHELL and cause.kind != "no_packages")
        for each in failures
        for cause in [each.recovery.cause]
    )
    names = [e.use.tool if is_of_shell and not stand_ins else e.use.tool_name for e in failures]
    return [name for name, _ in Counter(names + stand_ins).most_common()]


class Exposure:
    """Which sessions could have met a cause, by their tools and their projects."""

    def __init__(self, sessions: Iterable[Session]) -> None:
        self._with_tool: dict[str, set[Session]] = defaultdict(set)
        self._in_project: dict[str, set[Session]] = defaultdict(set)
        for session in sessions:
            for tool in session.tools:
                self._with_tool[tool].add(session)
            for project in session.projects:
                self._in_project[repository_of(project)].add(session)

    def to(self, failures: Sequence[Failure], tools: Iterable[str] = ()) -> set[Session]:
        found = set[Session]().union(*(self._with_tool[e] for e in (*tools, *tools_of(failures))))
        is_general = not failures or any(
            cause.type in (CauseType.OPERATION, CauseType.FOLDER)
            or (cause.type is CauseType.RULE and each.use.category is Category.SHELL)
            for each in failures
            for cause in [each.recovery.cause]
        )
        if is_general:
            return found
        projects = {repository_of(each.use.project) for each in failures}
        return found & set[Session]().union(*(self._in_project[each] for each in projects))


def count_sessions(failures: Iterable[Failure]) -> int:
    return len({(each.use.agent, each.use.session_id) for each in failures})


@lru_cache(maxsize=8192)
def repository_of(project: str | None) -> str:
    """The name of a project's folder. All worktrees of a repository are one project."""
    path = (project or "").replace("\\", "/").rstrip("/")
    return worktree_of(path) or path.rpartition("/")[2]


def worktree_of(folder: str) -> str | None:
    found = _WORKTREE.search(folder.replace("\\", "/"))
    return found[found.lastindex or 0] if found else None


def add_up(failures: Sequence[Failure]) -> dict[str, int]:
    losses = [_LOSS(each.recovery) for each in failures]
    return dict(zip(Loss.__struct_fields__, map(sum, zip(*losses, strict=True)), strict=False))


def is_slip(failure: Failure) -> bool:
    """Whether a compiler or linter found a slip in the code, which is what they are run for."""
    is_check = failure.use.kind in ("build_failed", "lint_failed")
    return is_check and failure.recovery.cause.type is CauseType.MESSAGE


def weight_of(failures: Sequence[Failure]) -> float:
    """The turns lost. Only a few of a session count, so that one stuck loop does not lead."""
    seen: dict[tuple[str, str], int] = defaultdict(int)
    weight = 0.0
    for failure in failures:
        seen[session := failure.use.session] += 1
        if seen[session] <= _MOST_OF_A_SESSION:
            loss = failure.recovery
            turns = 1 + loss.seconds / _TURN_SECONDS + loss.tokens / _TURN_TOKENS
            weight += min(turns, _MOST_TURNS) * (_SHARE_OF_A_SLIP if is_slip(failure) else 1)
    return weight
