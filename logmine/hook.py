"""`python -m logmine.hook STORE [RULES]` starts an ingest that outlives it, and returns at once.

`logmine setup` writes those words into users' settings, so they must keep working. The hooks at
the end of a session share 1.5 seconds, which is why this file imports nothing of logmine.
"""

import os
import subprocess
import sys


def start_ingest(arguments: list[str]) -> None:
    windows_flags = 0
    if sys.platform == "win32":
        windows_flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    subprocess.Popen(
        [sys.executable, "-E", "-P", "-m", "logmine.api.background", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=os.path.abspath(os.sep),  # the session's folder may be a worktree about to be removed
        start_new_session=True,
        creationflags=windows_flags,
    )


if __name__ == "__main__":
    start_ingest([os.path.abspath(path) for path in sys.argv[1:]])
