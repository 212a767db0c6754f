"""ATIF: the trajectory that Harbor and Terminal-Bench write for a run of any agent."""

import re
from pathlib import Path

from logmine.readers.jsonl import objects
from logmine.readers.loose import outlines, text
from logmine.readers.reading import Reading

AGENT = "atif"

_FILE_NAME = re.compile(r"[\w.-]{1,200}\.json")


def roots() -> list[Path]:
    return []


def recognises(head: bytes) -> bool:
    return any(each.get(b"schema_version", b"").startswith(b"ATIF-v") for each in outlines(head))


def read(path: Path, reading: Reading) -> None:
    from logmine.readers.atif.trajectory import read_trajectory

    files = [path]
    for file in files:
        for trajectory in objects(file, reading, ()):
            read_trajectory(trajectory, reading)
            # A log is not trusted to name any file but one beside it.
            name = text(trajectory.get("continued_trajectory_ref"))
            if _FILE_NAME.fullmatch(name):
                following = path.with_name(name)
                if following not in files and following.is_file():
                    files.append(following)
