"""What every long call has in common: its threads, its memory, its progress bar and its notices."""

import logging
import operator
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from . import _native

# Work that ends sooner than so many seconds shows no progress bar.
PATIENCE = 1.0
MOST_THREADS = 1024
LARGEST = 2**64 - 1


@dataclass
class Configuration:
    threads: int = 0
    memory: int | None = None
    progress: bool | None = None


configuration = Configuration()


def configure(*, threads: int | None = None, memory: int | None = None, progress: bool | None = None) -> None:
    """Set how later calls run. What is left out goes back to its default; no result depends on any of it.

    Args:
        threads: Worker threads. By default, one for each core.
        memory: The bytes past which work stops with a ``MemoryError``. By default, most of what is free.
        progress: Whether long calls show a bar. By default, in a terminal or a notebook.
    """
    configuration.threads = 0 if threads is None else whole("threads", threads, 1, MOST_THREADS)
    configuration.memory = None if memory is None else whole("memory", memory, 1)
    configuration.progress = progress


def whole(name: str, value: Any, least: int = 0, most: int = LARGEST) -> int:
    """``value`` as a whole number within bounds. ``1e6`` is one."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or not least <= number <= most:
        raise ValueError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}")
    return number


class Listener:
    """Hears from the native part while it works."""

    def __init__(self) -> None:
        self.began = time.monotonic()
        self.bar: Any = None
        self.task: tuple[str, int] | None = None

    def notice(self, text: str) -> None:
        logging.getLogger("peglab").warning("note: %s", text)

    def progress(self, task: str, done: int, total: int) -> None:
        if time.monotonic() - self.began < PATIENCE or not task or not shows_progress():
            return
        if self.task != (task, total):
            self.close()
            self.task = (task, total)
            self.bar = new_bar(task, done, total)
        self.bar.update(done - self.bar.n)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


def new_bar(task: str, done: int, total: int) -> Any:
    from tqdm.auto import tqdm

    # The monitor is a thread that never ends. It only wakes bars that skip updates, which this one does not.
    unmonitored = type("Bar", (tqdm,), {"monitor_interval": 0})
    return unmonitored(desc=task, total=total, initial=done, miniters=0, leave=False, unit="", unit_scale=True)


def shows_progress() -> bool:
    if configuration.progress is not None:
        return configuration.progress
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def working() -> Iterator[_native.Settings]:
    """The settings of one call."""
    listener = Listener()
    try:
        yield _native.Settings(configuration.threads, configuration.memory, listener)
    finally:
        listener.close()
