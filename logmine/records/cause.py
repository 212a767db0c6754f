"""Why calls fail: the one grouping behind every list of errors, changes and advice."""

from enum import StrEnum
from hashlib import blake2b

from msgspec import Struct
from msgspec.structs import astuple

# Ids stand in users' instructions, baselines and lists of dismissed causes. Raise this only if
# most of them must change, since a baseline of another version is compared by kind alone.
CAUSE_VERSION = 1
BLANK = "…"


class CauseType(StrEnum):
    """What tells one cause from the others of its type is in the comment."""

    OPERATION = "operation"  # a tool rejects a shape: tool, subcommand, kind and token
    REWRITE = "rewrite"  # a hook ran another program, which rejected the call: that program
    RULE = "rule"  # one rule explains it all: its id as the kind, and the tool unless it is a shell
    OBSTACLE = "obstacle"  # any program can meet it: its kind, and what is missing or refused
    FOLDER = "folder"  # the shell was in another folder than the command assumed
    PATH = "path"  # a file or folder does not exist: the shortest start of it known to be wrong
    MESSAGE = "message"  # the tool, and its message without values
    JOB = "job"  # nothing particular was printed: the command without values


class Cause(Struct, frozen=True, order=True, gc=False):
    type: CauseType
    tool: str = ""
    subcommand: str = ""
    kind: str = ""
    subject: str = ""
    sent: str = ""  # the value or type that a tool's parameter rejected

    @property
    def id(self) -> str:
        """The same in every store. It holds none of logmine's own wording."""
        key = "\0".join(astuple(self)).encode(errors="replace")
        return blake2b(key, digest_size=4).hexdigest()
