"""Ask git when a revision was committed."""

from __future__ import annotations

import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from shlex import quote

from logmine.analysis.compare.comparison import Split
from logmine.failure import ErrorKind, LogmineError

_HELP = "logmine compare --help"
# A git hook sets these, and they would make git ignore the folder that was asked for.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def resolve_commit(revision: str, repo: Path) -> Split:
    """The split at a revision's committer time. A tag stands for the commit that it names."""
    repo = repo.expanduser().absolute()
    _check_repository(repo)
    # Two steps, since a suffix would become part of the text in a revision like `:/fix typo`.
    target = _object_name(repo, revision.strip())
    commit = target and _object_name(repo, f"{target}^{{commit}}")
    if not commit:
        raise _unknown_revision(revision, repo)
    shown = _git(
        repo, "rev-list", "--max-count=1", "--format=%ct %s", "--encoding=UTF-8", commit, "--"
    )
    seconds, _, subject = shown.stdout.split("\n")[1].partition(" ")
    return Split(at=datetime.fromtimestamp(int(seconds), UTC), commit=commit, subject=subject)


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
