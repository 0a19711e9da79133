"""A progress bar on a terminal's standard error, once work turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_PATIENCE = 1.0  # seconds


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    due, bar = time.monotonic() + _PATIENCE, list[Any]()

    def show(done: int, total: int) -> None:
        if not bar and time.monotonic() > due:
            from rich.console import Console
            from rich.progress import Progress

            # It is drawn from here and not by a thread, which would rule out forking the workers.
            progress = Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
            bar.extend([stack.enter_context(progress), progress.add_task("Comparing")])
        if bar:
            bar[0].update(bar[1], completed=done, total=total, refresh=True)

    with ExitStack() as stack:
        yield show
