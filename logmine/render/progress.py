"""A progress bar on stderr, if that is a terminal and there is work to show."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from logmine.ingestion.run import Progress, no_progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield no_progress
        return
    with ExitStack() as stack:
        start = cache(lambda: stack.enter_context(_shown_bar()))  # only once there is work
        yield lambda step, done, total: start()(step, done, total)


@contextmanager
def _shown_bar() -> Iterator[Progress]:
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, done, total: bar.update(
            task, description=step, completed=done, total=total or None
        )
