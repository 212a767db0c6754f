import os
import shutil
import subprocess
from datetime import datetime

import pytest

from logmine.api.revisions import resolve_commit
from logmine.failure import ErrorKind, LogmineError

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

TIMES = [f"2026-04-{day}T19:22:30+02:00" for day in (26, 27, 28, 29)]


def git(folder, *arguments, committed="2026-12-01T00:00:00+00:00"):
    dates = {"GIT_AUTHOR_DATE": "2020-01-01T00:00:00+00:00", "GIT_COMMITTER_DATE": committed}
    command = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", *arguments]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | dates, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my repo")
    git(folder, "init", "--initial-branch=main")
    for number, time in enumerate(TIMES):
        git(folder, "commit", "--allow-empty", "-m", f"Change {number}\n\nWhy.", committed=time)
    git(folder, "tag", "light", "HEAD~1")
    git(folder, "tag", "--annotate", "-m", "Release", "v1.0", "HEAD~2")
    (folder / "main").mkdir()  # a path that is also a revision
    return folder


def refusal(revision, folder):
    with pytest.raises(LogmineError) as raised:
        resolve_commit(revision, folder)
    assert raised.value.kind is ErrorKind.INPUT
    return raised.value


@pytest.mark.parametrize(
    ("revision", "number"),
    [("HEAD", 3), ("main", 3), ("HEAD~3", 0), ("light", 2), ("v1.0", 1), (":/Change 1", 1)],
)
def test_the_split_is_at_the_committer_time_of_the_commit_itself(repo, revision, number):
    split = resolve_commit(revision, repo)
    assert split.at == datetime.fromisoformat(TIMES[number])
    assert split.subject == f"Change {number}"
    assert split.commit == git(repo, "rev-parse", f"HEAD~{3 - number}")


def test_a_short_hash_works_from_a_folder_inside_the_repository(repo):
    commit = git(repo, "rev-parse", "HEAD~1")
    assert resolve_commit(commit[:7], repo / "main").commit == commit


@pytest.mark.parametrize(
    "revision", ["nope", "HEAD~9", "", "f" * 40, "HEAD^{tree}", "HEAD~2..HEAD", "^HEAD", "--all"]
)
def test_what_names_no_single_commit_is_an_unknown_revision(repo, revision):
    error = refusal(revision, repo)
    assert error.reason == "unknown_revision"
    assert error.hint.endswith("log --oneline")


def test_a_shallow_clone_says_how_to_get_the_older_commits(repo, tmp_path):
    git(tmp_path, "clone", "--depth=1", repo.as_uri(), ".")
    assert "--unshallow" in refusal("HEAD~3", tmp_path).hint


def test_a_folder_that_is_no_repository_is_told_from_one_that_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    assert refusal("HEAD", tmp_path).reason == "not_a_repository"
    assert refusal("HEAD", tmp_path / "gone").reason == "missing_folder"


def test_inside_a_git_hook_the_folder_that_was_named_still_counts(repo, tmp_path, monkeypatch):
    git(tmp_path, "init")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    assert resolve_commit("HEAD", repo).subject == "Change 3"


def test_without_git_the_time_can_be_given_instead(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    error = refusal("HEAD", repo)
    assert error.reason == "missing_git"
    assert "--at" in error.message


@pytest.fixture
def merged(tmp_path):
    """`deep` was merged into `feature` and that into `main`. `open` is not merged."""

    def commit(name, day):
        git(tmp_path, "commit", "--allow-empty", "-m", name, committed=f"2026-04-{day}T12:00:00Z")

    def merge(branch, day):
        git(tmp_path, "merge", "--no-ff", branch, "-mMerge", committed=f"2026-04-{day}T12:00:00Z")

    git(tmp_path, "init", "--initial-branch=main")
    commit("root", 10)
    for branch, day in (("open", 11), ("deep", 12), ("feature", 13)):
        git(tmp_path, "checkout", "-b", branch, "main")
        commit(branch, day)
    merge("deep", 14)
    git(tmp_path, "checkout", "main")
    commit("direct", 15)
    merge("feature", 29)
    commit("later", 30)
    return tmp_path


@pytest.mark.parametrize("revision", ["feature", "feature~1", "deep"])
def test_a_commit_of_a_merged_branch_splits_at_the_merge(merged, revision):
    split = resolve_commit(revision, merged)
    assert (split.at.day, split.merge) == (29, git(merged, "rev-parse", "HEAD~1"))
    assert split.commit == git(merged, "rev-parse", revision)


@pytest.mark.parametrize(("revision", "day"), [("HEAD~1", 29), ("HEAD~2", 15), ("HEAD~3", 10)])
def test_a_commit_of_the_branch_itself_keeps_its_time(merged, revision, day):
    split = resolve_commit(revision, merged)
    assert (split.at.day, split.merge) == (day, None)


def test_a_commit_that_never_reached_the_branch_gets_a_warning(merged):
    with pytest.warns(UserWarning, match="not in the current branch"):
        assert resolve_commit("open", merged).at.day == 11


def test_a_comparison_names_the_merge(merged, sample_store, cli):
    ran = cli("compare", "lql", "--commit", "deep", "--repo", merged, "--db", sample_store)
    assert f"merge {git(merged, 'rev-parse', 'HEAD~1')[:7]}" in " ".join(ran.out.split())
