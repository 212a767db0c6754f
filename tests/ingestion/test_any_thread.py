"""What holds for any session, from its log to the last answer.

An ingest costs more than a session does, so each seed makes many sessions for one store.
"""

from contextlib import suppress
from itertools import zip_longest
from random import Random

import pytest

import logmine
from logmine.ingestion import judging
from logmine.records.fault import STRICT
from tests.builder import Log
from tests.readers.test_recorded import RUNS
from tests.running import archive, contents, rows
from tests.threads import ask_everything, random_session


def sessions(seed, count):
    random = Random(seed)
    return [random_session(f"s{number}", random) for number in range(count)]


def written(logs, folder):
    for number, log in enumerate(logs):
        log.write(folder / f"{number}.jsonl")
    return folder


def everything(db):
    answers = (logmine.suggest(db=db, min_attempts=1), logmine.report(db=db))
    retries = rows(db, "FROM retries ORDER BY ALL")
    return archive(db), contents(db), retries, [answer.to_json() for answer in answers]


def test_no_ingest_raises(tmp_path, db):
    assert logmine.ingest(written(sessions(0, 800), tmp_path / "logs"), db=db).new_calls > 3000
    assert logmine.suggest(db=db, min_attempts=1).to_html()


def test_no_command_raises(tmp_path, db):
    logmine.ingest(written(sessions(0, 150), tmp_path / "logs"), db=db)
    assert ask_everything(db) == 30
    assert logmine.forget(session="s1", yes=True, db=db).removed


@pytest.mark.parametrize("step", ["classify_all", "recoveries_in", "thread_rows"])
def test_the_archive_is_the_same_whether_or_not_judging_raises(tmp_path, db, monkeypatch, step):
    logs = written(sessions(1, 40), tmp_path / "logs")
    logmine.ingest(logs, db=tmp_path / "sound")
    sound = getattr(judging, step)
    monkeypatch.delenv(STRICT)
    monkeypatch.setattr(judging, step, lambda *it: 1 / 0 if "--json" in repr(it) else sound(*it))
    with suppress(ZeroDivisionError):  # where not even a call that is set aside can be written
        assert len(logmine.ingest(logs, db=db).faults)
    assert archive(db) == archive(tmp_path / "sound")


@pytest.mark.parametrize("seed", range(2))
def test_any_order_and_split_of_the_files_gives_the_same_store(tmp_path, db, seed):
    logs, random = sessions(seed, 100), Random(seed)
    logmine.ingest(written(logs, tmp_path / "logs"), db=tmp_path / "whole")
    pieces = []
    for lines in map(Log.lines, logs):
        cut, again = sorted(random.choices(range(len(lines) + 1), k=2))
        pieces += (
            [lines[:again], lines[cut:]] if random.random() < 0.3 else [lines[:cut], lines[cut:]]
        )
    for number, piece in enumerate(pieces):
        file = tmp_path / str(random.randrange(3)) / f"{number}.jsonl"
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(b"".join(piece))
    for step in range(3):
        logmine.ingest(tmp_path / str(step), db=db)
    assert everything(db) == everything(tmp_path / "whole")


def test_the_records_of_a_run_give_the_same_store_in_any_order(tmp_path):
    """Each run is of another agent, so they can share a store."""
    logmine.ingest([file for files in RUNS for file in files], db=tmp_path / "whole")
    orders = [files[::-1] for files in RUNS], [[*files[1:], files[0]] for files in RUNS]
    for number, order in enumerate(orders):
        for files in zip_longest(*order):
            logmine.ingest(list(filter(None, files)), db=tmp_path / str(number))
        assert archive(tmp_path / str(number)) == archive(tmp_path / "whole"), order


def with_unrelated_call(log, random):
    """It worked, and shares no program, word or file with the others."""
    requests = [n for n, record in enumerate(log.records) if record["type"] == "assistant"]
    place = random.choice([*requests, len(log.records)])
    other = Log(log.envelope["sessionId"])
    call_id = f"{log.next_id()}x"
    tool, arguments = random.choice(
        [("Read", {"file_path": "/srv/unrelated.txt"}), ("Bash", {"command": "date +%s"})]
    )
    other.request(call_id, tool, arguments).result(call_id, "1772442000")
    for record in other.records:
        record["timestamp"] = log.records[max(place - 1, 0)]["timestamp"].replace("+", ".5+")
    log.records[place:place] = other.records
    return log


def remedies(logs, folder):
    logmine.ingest(written(logs, folder / "logs"), db=folder / "db")
    found = logmine.suggest(db=folder / "db", min_attempts=1).to_dict()["suggestions"]
    return {(it["actor"], it["basis"], it["agent_note"], *sorted(it["calls"])) for it in found}


def test_an_unrelated_call_changes_no_remedy(tmp_path):
    def recurring():
        """Advice needs a cause in several sessions, so each comes four times."""
        logs = [random_session(f"s{n}-{copy}", Random(n)) for n in range(150) for copy in range(4)]
        return [log for log in logs if all("timestamp" in record for record in log.records)]

    before = remedies(recurring(), tmp_path / "before")
    changed = [with_unrelated_call(log, Random(n // 4)) for n, log in enumerate(recurring())]
    assert len(before) > 10
    assert remedies(changed, tmp_path / "after") == before
