import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile

import pytest
import zstandard

import logmine
from logmine.ingestion import archives
from tests.builder import Log
from tests.running import SAMPLE_LOGS, contents, kept_files, outcomes


def log(name):
    return b"".join(Log(name).bash(name).lines())


def tar(*files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files:
            header = tarfile.TarInfo(name)
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return packed.getvalue()


def zipped(*files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            archive.writestr(name, data)
    return packed.getvalue()


PACKERS = {
    "tar": tar,
    "tar.gz": lambda *files: gzip.compress(tar(*files)),
    "tar.bz2": lambda *files: bz2.compress(tar(*files)),
    "tar.xz": lambda *files: lzma.compress(tar(*files)),
    "tar.zst": lambda *files: zstandard.compress(tar(*files)),
    "zip": zipped,
    "nested": lambda *files: zipped(
        ("logs.tar", tar(*((f"{name}.gz", gzip.compress(data)) for name, data in files)))
    ),
}
each_packer = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs" / "sent"  # the name says nothing of the format


@each_packer
def test_the_logs_in_an_archive_are_read_once(archive, db, pack):
    archive.write_bytes(pack(("a/one.jsonl", log("one")), ("two", log("two")), ("notes", b"hi")))
    for read_files in (2, 0):
        summary = logmine.ingest(archive, db=db)
        assert (summary.files, summary.read_files, summary.passed_over) == (2, read_files, 1)
        assert summary.warnings == []
    assert outcomes(db) == {"one": "ok", "two": "ok"}
    assert {file.name for file in db.parent.iterdir()} <= kept_files(db)
    archive.write_bytes(pack(("three", log("three"))))
    assert [logmine.ingest(archive, db=db).files for _ in range(2)] == [1, 1]


def test_a_tar_of_several_agents_logs_equals_its_folder(archive, sample_store, db):
    with tarfile.open(archive, "w") as packed:
        packed.add(SAMPLE_LOGS, "logs")
    logmine.ingest(archive, db=db)
    assert contents(db) == contents(sample_store)


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_a_single_compressed_log(archive, module):
    archive.write_bytes(module.compress(log("one")))
    assert logmine.report("one", logs=archive.parent).calls == 1


def test_a_damaged_line_is_named_by_its_place_in_the_archive(archive, db):
    archive.write_bytes(zipped(("a/one.jsonl", log("one") + b'{"tool_use"\n')))
    damaged = logmine.ingest(archive, db=db).to_dict()["damaged"]
    assert damaged == [{"path": f"{archive}/a/one.jsonl", "lines": [3]}]


@pytest.mark.parametrize("pack", [tar, zipped])
@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_any_name_will_do_and_nothing_is_written_elsewhere(archive, tmp_path, db, pack):
    names = ["../../../up", str(tmp_path / "absolute"), "a", "a", "a/b", r"C:\x\y", "n" * 300, ".."]
    archive.write_bytes(pack(*((name, log(f"c{number}")) for number, name in enumerate(names))))
    assert logmine.ingest(archive, db=db).new_calls == len(names)
    assert {path.name for path in tmp_path.iterdir()} == {"logs", "data"}


def test_a_link_in_an_archive_is_not_followed(archive, tmp_path, db):
    link = tarfile.TarInfo("link.jsonl")
    link.type, link.linkname = tarfile.SYMTYPE, str(Log().bash("x").write(tmp_path / "mine"))
    with tarfile.open(archive, "w") as packed:
        packed.addfile(link)
    assert logmine.ingest(archive, db=db).new_calls == 0


TWO = tar(("one", log("one")), ("two", log("two") + os.urandom(20_000).hex().encode()))
SECOND = TWO.index(b"two\0")


@pytest.mark.parametrize(
    "data",
    [
        TWO[:SECOND],
        TWO[: SECOND + 100],
        TWO[: SECOND + 600],
        TWO[:SECOND] + b"?" + TWO[SECOND + 1 :],
        gzip.compress(TWO)[:-2000],
        gzip.compress(TWO)[:-8] + bytes(8),
        gzip.compress(log("one"))[:-4],
        tar(("one", log("one"))) + TWO,
    ],
    ids=["between", "in a header", "in a file", "header", "gz", "checksum", "single", "joined"],
)
def test_a_damaged_archive_gives_what_it_can_and_a_warning_each_time(archive, db, data):
    archive.write_bytes(data)
    for _ in range(2):
        assert "cannot be unpacked whole" in logmine.ingest(archive, db=db).warnings[0]
    assert outcomes(db)["one"] == "ok"


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(archives, "_LOWEST_LIMIT", 2**20)


@pytest.mark.parametrize(
    "pack", [*list(PACKERS.values())[1:], lambda *files: gzip.compress(files[1][1])]
)
def test_an_archive_past_the_limit_is_refused(archive, db, cli, low_limit, pack):
    archive.write_bytes(pack(("one", log("one")), ("zeros", bytes(3 * 2**20))))
    refused = cli("ingest", archive, "--db", db, "--json")
    assert (refused.status, refused.error["reason"]) == (3, "archive_too_large")
    assert {file.name for file in db.parent.iterdir()} <= {f"{db.name}.lock"}


def test_one_that_was_found_in_a_folder_does_not_stop_the_other_logs(archive, db, low_limit):
    archive.write_bytes(lzma.compress(tar(*[("empty", b"")] * 1100)))
    archive.with_name("one").write_bytes(log("one"))
    summary = logmine.ingest(archive.parent, db=db)
    assert summary.new_calls == 1
    assert "more than 1 MiB" in summary.warnings[0]


def test_archives_within_archives_come_to_an_end(archive, db):
    archive.write_bytes(zipped(("1", zipped(("2", zipped(("3", zipped(("one", log("one"))))))))))
    assert "too many archives" in logmine.ingest(archive, db=db).warnings[0]
