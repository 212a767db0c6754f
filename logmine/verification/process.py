"""Start a program with only PATH and what the user names, and leave nothing of it running."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event, Thread
from typing import IO

from msgspec import Struct

from logmine.failure import ErrorKind, LogmineError
from logmine.verification.results import HINT

MAX_OUTPUT = 1_000_000  # bytes
_PAUSE = 0.05  # seconds between two looks at a program that has not closed its output


class EndedRun(Struct, frozen=True):
    status: int
    output: str  # stdout and stderr together
    fault: str | None = None  # what it did instead of ending by itself


class Setting(Struct, frozen=True):
    """How the user wants programs started."""

    seconds: float
    variables: Mapping[str, str] = {}
    folder: str | None = None  # to start in, instead of an empty one
    skipped: Sequence[Sequence[str]] = ()  # paths of subcommands, each perhaps with a flag

    def skips(self, words: Sequence[str]) -> bool:
        path = [word for word in words if not word.startswith("-")]
        return any(
            list(skip) == path[: len(skip)]
            or (
                skip[-1][0] == "-"
                and skip[-1] in words
                and list(skip[:-1]) == path[: len(skip) - 1]
            )
            for skip in self.skipped
        )


def find_executable(name: str, flag: str) -> str:
    """The absolute path of a file or, failing that, of a program on PATH.

    Links are kept, because a program may depend on the name that it is started by.
    """
    path = os.path.expanduser(name)
    if not os.path.isfile(path):
        path = shutil.which(path) or path
    if os.path.isfile(path) and os.access(path, os.X_OK):
        return os.path.abspath(path)
    if os.path.isfile(path):
        message, hint = f"{flag} {name!r} is not executable.", f"chmod +x {shlex.quote(path)}"
        raise LogmineError(ErrorKind.INPUT, "not_executable", message, hint)
    if os.path.isdir(path):
        message = f"{flag} {name!r} is a folder. Name the executable in it."
    else:
        message = f"{flag} {name!r} is neither a file nor a program on PATH."
        if " " in name:
            message += " To start it with arguments, name a script that does so."
    raise LogmineError(ErrorKind.INPUT, "missing_executable", message, HINT)


def run(
    argv: Sequence[str], setting: Setting, stdin: bytes | None = None, cancel: Event | None = None
) -> EndedRun:
    """Each run gets new scratch folders, so that no reply depends on an earlier one.

    Ctrl-C reaches only the main thread, so a run in another one is ended through `cancel`.
    """
    with (
        TemporaryDirectory(prefix="logmine-home-", ignore_cleanup_errors=True) as home,
        TemporaryDirectory(prefix="logmine-work-", ignore_cleanup_errors=True) as folder,
        TemporaryFile() as given,  # a pipe would block on a program that does not read it
    ):
        given.write(stdin or b"")
        given.seek(0)
        try:
            process = subprocess.Popen(
                argv,
                stdin=subprocess.DEVNULL if stdin is None else given,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                cwd=setting.folder or folder,
                env={**_environment(home), **setting.variables},
                start_new_session=True,  # it gets no terminal, and its children end with it
            )
        except OSError as error:
            message = (
                f"Cannot start {argv[0]}: {error.strerror}. It must be built for this machine, "
                "or be a script whose #! line names an installed interpreter."
            )
            raise LogmineError(ErrorKind.INPUT, "cannot_start", message, HINT) from error
        return _finish(process, setting.seconds, cancel or Event())


def _environment(home: str) -> dict[str, str]:
    variables = {"PATH": os.environ.get("PATH", os.defpath), "HOME": home}
    if sys.platform == "win32":
        variables |= {"USERPROFILE": home, "SYSTEMROOT": os.environ["SYSTEMROOT"]}
    return variables


def _finish(process: subprocess.Popen[bytes], seconds: float, cancel: Event) -> EndedRun:
    output = bytearray()
    reader = Thread(target=_read, args=(process.stdout, output), daemon=True)
    deadline = time.monotonic() + seconds
    fault = None
    try:
        reader.start()
        # A child of the program may keep the pipe open long after the program has ended.
        while reader.is_alive() and process.poll() is None and time.monotonic() < deadline:
            reader.join(_PAUSE)
            if cancel.is_set():
                deadline = 0
        if len(output) <= MAX_OUTPUT:
            process.wait(max(deadline - time.monotonic(), 0))
    except subprocess.TimeoutExpired:
        fault = f"did not end within {seconds:g} s"
    finally:
        _kill(process)
    reader.join(10 * _PAUSE)
    if len(output) > MAX_OUTPUT:
        fault = f"printed more than {MAX_OUTPUT:,} bytes"
    elif process.returncode < 0 and not fault:
        fault = f"was ended by signal {-process.returncode}"
    return EndedRun(process.returncode, bytes(output).decode(errors="replace"), fault)


def _read(pipe: IO[bytes], output: bytearray) -> None:
    with pipe:
        while len(output) <= MAX_OUTPUT and (chunk := pipe.read(65536)):
            output += chunk


def _kill(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # all have ended already
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
