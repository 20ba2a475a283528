"""Messages and progress, through the `synotag` logger. Silent unless its level is INFO."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta

log = logging.getLogger("synotag")

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

SECONDS_BETWEEN_LINES = 5.0


@contextmanager
def as_log_lines(label: str, total: int | None) -> Iterator[Advance]:
    started = reported = time.monotonic()
    done = 0

    def advance(amount: int) -> None:
        nonlocal done, reported
        done += amount
        now = time.monotonic()
        # Hours of work should not fill a log, so the lines thin out.
        if done and now - reported >= max(SECONDS_BETWEEN_LINES, (now - started) / 20):
            reported = now
            if total and done <= total:
                left = timedelta(seconds=round((now - started) * (total - done) / done))
                log.info("%s: %d%%, %s left", label, 100 * done // total, left)
            else:
                log.info("%s: %s so far", label, timedelta(seconds=round(now - started)))

    yield advance


_display: Display = as_log_lines


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def show_progress(display: Display) -> None:
    global _display
    _display = display


def progress(label: str, total: int | None) -> AbstractContextManager[Advance]:
    """A context that gives a function to call with each amount of work done."""
    return _display(label, total)
