"""However a log is split, reordered, duplicated or fed in steps, the store ends up the same."""

from itertools import product
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import logmine
from logmine.ingestion import work
from tests.builder import Log
from tests.running import contents, outcomes


def story(session):
    log = Log(session).bash(
        "git psuh", "git: 'psuh' is not a git command. See 'git --help'.", exit=1
    )
    log.envelope["cwd"] = "/home/dev/app/src"
    log.bash("git push | tail", "fatal: No configured push destination.")
    read, server = f"toolu_01{session:r>22}", f"toolu_01{session:s>22}"
    log.request(read, "Read", {"file_path": "/x"}, message="both", usage={"output_tokens": 3})
    log.request(
        server, "Bash", {"command": "serve", "run_in_background": True}, message="both",
        usage={"output_tokens": 90},
    )  # fmt: skip
    log.result(read, "File does not exist.", error=True)
    log.result(
        server,
        "Command running in background with ID: b1",
        toolUseResult={"backgroundTaskId": "b1"},
    )
    notice = (
        f"<task-notification><task-id>b1</task-id><tool-use-id>{server}</tool-use-id>"
        '<status>failed</status><summary>Background command "serve" failed with exit code 2'
        "</summary></task-notification>"
    )
    return log.add("user", message={"content": notice})


STORIES = [story(str(number)).lines() for number in range(60)]


def written(folder):
    for number, lines in enumerate(STORIES):
        (folder / f"{number}.jsonl").write_bytes(b"".join(lines))
    return folder


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    logmine.ingest(written(folder), db=folder / "db")
    assert set(outcomes(folder / "db").values()) == {"error"}
    return contents(folder / "db")


@pytest.mark.parametrize("size", [1, 3])
def test_the_store_does_not_depend_on_the_size_of_a_batch(whole, tmp_path, monkeypatch, size):
    monkeypatch.setattr(work, "_CALLS_AT_ONCE", size)
    logmine.ingest(written(tmp_path), db=tmp_path / "db")
    assert contents(tmp_path / "db") == whole


def delivered(lines, random):
    """Each line goes to one of three files in one of three ingests, and some lines go twice."""
    lines = lines + random.choices(lines, k=random.randint(0, 4))
    random.shuffle(lines)
    return [(random.randrange(3), random.randrange(3), line) for line in lines]


def test_the_store_does_not_depend_on_how_the_lines_came(whole, tmp_path, db):
    (logs := tmp_path / "logs").mkdir()
    deliveries = [delivered(lines, Random(seed)) for seed, lines in enumerate(STORIES)]
    for step in range(3):
        for (number, delivery), file in product(enumerate(deliveries), range(3)):
            with (logs / f"{number}-{file}.jsonl").open("ab" if file else "wb") as log:
                log.writelines(line for *place, line in delivery if place == [step, file])
        logmine.ingest(logs, db=db)
    assert contents(db) == whole


@settings(max_examples=5, phases=[Phase.generate])
@given(
    st.lists(
        st.tuples(st.text(st.characters()), st.text(st.characters())), min_size=20, max_size=40
    )
)
def test_any_command_and_output_can_be_stored(tmp_path_factory, calls):
    folder = tmp_path_factory.mktemp("any")
    log = Log().bash("true")
    for command, output in calls:
        log.bash(command, output, exit=1)
    assert (
        logmine.ingest(log.write(folder / "a.jsonl"), db=folder / "db").new_calls == len(calls) + 1
    )
    assert logmine.errors(db=folder / "db").to_html().startswith("<!")
