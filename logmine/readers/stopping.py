"""Tell a command that the agent itself ended from one that failed."""

import re

from msgspec.structs import replace

from logmine.readers.ending import Ending
from logmine.records.call import Call, Reason, Status

# SIGHUP, SIGINT, SIGKILL and SIGTERM, as shells and runtimes report them. Claude Code gives 144.
_SIGNAL_EXITS = frozenset((129, 130, 137, 143, 144, -1, -2, -9, -15))
_KILL = re.compile(
    r"(?:^|[\s;&|(/\"'])(?:p?kill(?!\s+-(?:0|l)\b)|killall|kill-port|fuser\s+-\w*k\w*"
    r"|(?i:taskkill|stop-process)|(?:docker|podman)(?:[ -]compose)?\s+(?:stop|down|rm))"
    r"(?=[\s;&|)]|$)(?P<operands>[^;&|\n]{0,200})"
)
_OPERAND = re.compile(r"(?<![\w$>-])\w{3,}")
_ECHOED_CTRL_C = re.compile(r"(?:^|[\r\n]|\x1b\[[\d;?]{0,20}[A-Za-z])\^C|\^C\s*\Z")


def stopped(ending: Ending) -> Ending:
    """How the command would have ended is not known, just as if it were still running."""
    return replace(ending, status=Status.RUNNING, reason=Reason.STOPPED)


def shows_ctrl_c(output: str) -> bool:
    """Whether a terminal echoed a Ctrl-C. Only the agent types into a command's terminal."""
    return "^C" in output and bool(_ECHOED_CTRL_C.search(output))


class Tasks:
    """The commands that went on in the background, each by the client's name for it."""

    def __init__(self) -> None:
        self._launches: dict[str, Call] = {}
        self._running: dict[str, str] = {}  # their command lines
        self._over: set[str] = set()
        self._stopped: set[str] = set()  # by name, so that any failure is the stop's doing
        self._signalled: set[str] = set()  # perhaps, by a command such as `pkill`

    def start(self, task: str, launch: Call) -> None:
        known = self._launches.get(task)
        if known and known.id == launch.id:
            return  # a copy of the same record
        if known:  # the client uses the name again
            for tasks in (self._over, self._stopped, self._signalled):
                tasks.discard(task)
        self._launches[task] = launch
        self._running[task] = launch.command or ""

    def launch_of(self, task: str) -> Call | None:
        return self._launches.get(task)

    def stop(self, task: str) -> None:
        """Take the request, since the ending can be logged before the request's result is."""
        if task not in self._over:
            self._stopped.add(task)

    def withdraw_stop(self, task: str) -> None:
        if task not in self._over:
            self._stopped.discard(task)

    def take_command(self, command: str | None) -> None:
        """A kill seldom says whom it hits. If it names no task, it may have hit any."""
        for kill in _KILL.finditer(command) if self._running and command else ():
            words = _OPERAND.findall(kill["operands"])
            named = [
                task for task, line in self._running.items() if any(word in line for word in words)
            ]
            self._signalled.update(named or self._running)

    def ending(self, task: str, logged: Ending) -> Ending:
        """The ending that the client logged for a task, unless the agent brought it about."""
        if logged.status in (Status.SUCCEEDED, Status.FAILED):
            self._running.pop(task, None)
            self._over.add(task)
        was_killed = task in self._signalled and logged.exit_code in _SIGNAL_EXITS
        if logged.status is Status.FAILED and (was_killed or task in self._stopped):
            return stopped(logged)
        return logged
