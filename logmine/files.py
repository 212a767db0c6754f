"""Write a file whole or not at all, and keep it its owner's.

The content goes to a draft beside the file, which is synced and then renamed into place. So a full
disk, a kill or a power cut leaves the earlier file as it was.
"""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ANY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_OPEN_STREAMS = (Path("/dev"), Path("/dev/fd"))  # /dev/stdout may lead to a regular file


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe or the like, which must not be renamed over."""
    return path.exists() and (not path.is_file() or path.parent in _OPEN_STREAMS)


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    if is_stream(path):
        with path.open("ab") as stream:  # it may be the shell's `>>`
            stream.write(content)
        return
    with replacing(path, private=private) as draft:
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield an empty draft, which replaces the file if the block ends without an error."""
    if is_stream(path):
        raise OSError(errno.EINVAL, "it is not a regular file", str(path))
    path = Path(os.path.realpath(path))  # a link stays a link
    check_writable(path)
    draft = path.with_name(f".logmine-{os.urandom(6).hex()}.tmp")
    try:
        draft.touch(0o600 if private or path.exists() else 0o666, exist_ok=False)
        yield draft
        put_in_place(draft, path, private=private)
    finally:
        with suppress(OSError):
            draft.unlink()


def put_in_place(draft: Path, path: Path, *, private: bool = False) -> None:
    """The file keeps its mode and owner. If it is new or empty, `private` shuts others out."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if path.exists() and (path.stat().st_size or not private):
        draft.chmod(stat.S_IMODE(path.stat().st_mode))
    elif private:
        draft.chmod(0o600)
    give_to_owner(draft, of=path)
    draft.replace(path)
    if os.name == "posix":
        with suppress(OSError):  # some file systems cannot sync a folder, and the file is in place
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def check_writable(path: Path) -> None:
    """A rename asks only the folder, and root is asked nothing, so the file's mode is read here."""
    if path.exists() and not (path.stat().st_mode & _ANY_WRITE and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only", str(path))


def make_private_folder(path: Path) -> None:
    for folder in reversed([each for each in (path, *path.parents) if not each.exists()]):
        folder.mkdir(0o700 if folder == path else 0o777, exist_ok=True)
        give_to_owner(folder)


def share_like(made: Path, store: Path) -> None:
    """Whoever may write the store must be able to write the files beside it."""
    give_to_owner(made, of=store)
    with suppress(OSError):
        made.chmod(0o600 | store.stat().st_mode & 0o666)


def give_to_owner(made: Path, *, of: Path | None = None) -> None:
    """Under sudo, what logmine makes must not lock its user out.

    It goes to the owner of the file `of` or, if there is none, to the user who typed sudo, provided
    that it lies in that user's folder.
    """
    if os.name != "posix":
        return
    if of and of.exists():
        owner = of.stat()
    elif str((owner := made.parent.stat()).st_uid) != os.environ.get("SUDO_UID"):
        return
    for user in (owner.st_uid, -1):  # only root may give a file away; others keep its group
        with suppress(OSError):
            os.chown(made, user, owner.st_gid, follow_symlinks=False)
            return
