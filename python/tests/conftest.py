import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

# Otherwise NumPy starts its threads again after a fork, and they would be taken for peglab's.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import peglab


def threads():
    """Python's threads, and on Linux those without a name of their own, such as Rust's."""
    found = {thread.native_id for thread in threading.enumerate()}
    for name in Path("/proc/self/task").glob("*/comm"):
        with suppress(OSError):
            if name.read_text() == Path("/proc/self/comm").read_text():
                found.add(int(name.parent.name))
    return found


@pytest.fixture(autouse=True)
def leaves_no_threads():
    """No call of any test may leave a thread, which a forked process would wait for in vain."""
    before = threads()
    yield
    # The system may list a thread for a moment after it has ended.
    deadline = time.monotonic() + 10
    while threads() - before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not threads() - before, "threads were left behind; native work belongs in a `Call`"


@pytest.fixture
def command(tmp_path):
    """Runs the `peglab` that the wheel installs, in an empty folder."""

    def run(*arguments):
        program = Path(sys.executable).with_name("peglab")
        return subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture
def triangle():
    return peglab.Problem("triangle", start=1)
