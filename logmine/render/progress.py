"""A progress bar on stderr, if that is a terminal and there is work to show."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from logmine.ingestion.run import Progress, no_progress

if TYPE_CHECKING:
    import rich.progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield no_progress
        return
    with ExitStack() as stack:

        @cache
        def start() -> tuple[rich.progress.Progress, rich.progress.TaskID]:
            bar = stack.enter_context(_new_bar())
            return bar, bar.add_task("", total=None)

        def show(step: str, done: int, total: int) -> None:
            bar, task = start()
            bar.update(task, description=step, completed=done, total=total or None)

        yield show


def _new_bar() -> rich.progress.Progress:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
