"""Ask git when a revision reached the current branch."""

import os
import subprocess
import warnings
from datetime import UTC, datetime
from pathlib import Path
from shlex import quote

from logmine.analysis.compare.comparison import Split
from logmine.failure import ErrorKind, LogmineError

_HELP = "logmine compare --help"
# A git hook sets these, and they would make git ignore the folder that was asked for.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def resolve_commit(revision: str, repo: Path) -> Split:
    """The split at a revision's committer time, or at that of the merge which brought it here.

    A tag stands for the commit that it names.
    """
    repo = repo.expanduser().absolute()
    _check_repository(repo)
    # Two steps, since a suffix would become part of the text in a revision like `:/fix typo`.
    target = _object_name(repo, revision.strip())
    commit = target and _object_name(repo, f"{target}^{{commit}}")
    if not commit:
        raise _unknown_revision(revision, repo)
    if _git(repo, "merge-base", "--is-ancestor", commit, "HEAD").returncode == 1:
        warnings.warn(
            f"Commit {commit[:7]} is not in the current branch, so the split is at its own time. "
            "If it was squashed or rebased, name the commit that took its place.",
            stacklevel=4,
        )
    merge = _merge_that_brought(repo, commit)
    at, subject = _time_and_subject(repo, commit)
    if merge:
        at = _time_and_subject(repo, merge)[0]
    return Split(at=at, commit=commit, subject=subject, merge=merge)


def _merge_that_brought(repo: Path, commit: str) -> str | None:
    """The first of the current branch's own commits that contains it, unless it is one itself."""
    since = (f"{commit}..HEAD", "--")
    descendants = set(_git(repo, "rev-list", "--ancestry-path", *since).stdout.split())
    own = _git(repo, "rev-list", "--first-parent", "--parents", *since).stdout.splitlines()
    for each, *parents in map(str.split, reversed(own)):
        if each in descendants:
            return None if parents[0] == commit else each
    return None


def _time_and_subject(repo: Path, commit: str) -> tuple[datetime, str]:
    shown = _git(
        repo, "rev-list", "--max-count=1", "--format=%ct %s", "--encoding=UTF-8", commit, "--"
    )
    seconds, _, subject = shown.stdout.split("\n")[1].partition(" ")
    return datetime.fromtimestamp(int(seconds), UTC), subject


def _check_repository(repo: Path) -> None:
    if not repo.is_dir():
        problem = "is not a folder" if repo.exists() else "does not exist"
        message = f"{repo} {problem}. --repo takes the folder of the tool's git repository."
        raise LogmineError(ErrorKind.INPUT, "missing_folder", message, _HELP)
    probe = _git(repo, "rev-parse", "--git-dir")
    if probe.returncode == 0:
        return
    if "not a git repository" in probe.stderr:
        message = (
            f"{repo} is not in a git repository. "
            "Name the tool's repository with --repo, or give the time with --at."
        )
        raise LogmineError(ErrorKind.INPUT, "not_a_repository", message, _HELP)
    message = f"git cannot read the repository in {repo}: {probe.stderr.strip()}"
    raise LogmineError(ErrorKind.INPUT, "unreadable_repository", message, _HELP)


def _object_name(repo: Path, revision: str) -> str | None:
    if revision.startswith(("-", "^")):  # an option or an exclusion, and never a name
        return None
    result = _git(repo, "rev-parse", "--verify", "--quiet", revision)
    return result.stdout.strip() if result.returncode == 0 else None


def _unknown_revision(revision: str, repo: Path) -> LogmineError:
    message = f"The repository in {repo} has no commit {revision!r}."
    hint = f"git -C {quote(str(repo))} log --oneline"
    if _git(repo, "rev-parse", "--is-shallow-repository").stdout.strip() == "true":
        message += " It is a shallow clone, which lacks the older commits."
        hint = f"git -C {quote(str(repo))} fetch --unshallow --tags"
    return LogmineError(ErrorKind.INPUT, "unknown_revision", message, hint)


def _git(repo: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    environment = {
        name: text for name, text in os.environ.items() if name not in _LOCATION_VARIABLES
    }
    try:
        return subprocess.run(
            ["git", "-C", repo, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=environment | {"LC_ALL": "C"},
            check=False,
        )
    except OSError as error:
        message = (
            f"git is not installed or cannot be run ({error.strerror}). "
            "Install it, or give the commit's time with --at."
        )
        raise LogmineError(ErrorKind.INPUT, "missing_git", message, _HELP) from error
