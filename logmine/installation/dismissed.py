"""The causes that the user does not want advice on. They hold for every store."""

from collections.abc import Iterable
from pathlib import Path

from logmine.failure import ErrorKind, trying_to
from logmine.files import make_private_folder, write_whole
from logmine.store.locations import data_folder

_HELP = "logmine dismiss --help"


def dismissed_ids() -> set[str]:
    try:
        return set(_file().read_text(encoding="utf-8-sig", errors="replace").split())
    except (FileNotFoundError, NotADirectoryError):
        return set()


def save_dismissed(ids: Iterable[str]) -> None:
    with trying_to(f"write {_file()}", ErrorKind.OUTPUT, "unwritable_output", _HELP):
        make_private_folder(_file().parent)
        write_whole(_file(), "".join(f"{id}\n" for id in sorted(ids)).encode())


def _file() -> Path:
    return data_folder() / "dismissed.txt"
