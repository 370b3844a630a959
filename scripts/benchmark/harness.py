"""What the rows share: timing a process or a call in CPU seconds, and the record of one comparison."""

import json
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

_SHORT = 3  # seconds


class PeerMissing(Exception):
    """A peer is not installed, so its rows are skipped."""


@dataclass(frozen=True)
class Timed:
    seconds: float
    answer: Any

    def read(self, convert: Callable[[Any], Any]) -> "Timed":
        """Bring the answer to the form that both sides share, off the clock."""
        return Timed(self.seconds, convert(self.answer))


@dataclass(frozen=True)
class Comparison:
    """One row. The answers must be equal; `target` is the speed-up that it should reach, if any."""

    work: str
    peer_name: str
    ours: Timed
    peer: Timed
    target: float | None = None


def require(name: str, source: str) -> None:
    """Skip the rest of the group unless `name` is a program on the path or a Python module."""
    if not (shutil.which(name) or find_spec(name)):
        raise PeerMissing(f"{name} is not installed ({source})")


def time_call(function: Callable[[], Any]) -> Timed:
    start = time.process_time()
    answer = function()
    return Timed(time.process_time() - start, answer)


def time_process(*command: object, stdin: str = "") -> Timed:
    """A whole process and its children, start-up included. The answer is what it prints.

    Short runs vary the most, so of those the best of three counts, for a peer as for us.
    """
    runs = [_run_once(list(map(str, command)), stdin)]
    while len(runs) < 3 and runs[0].seconds < _SHORT:
        runs.append(_run_once(list(map(str, command)), stdin))
    return min(runs, key=lambda run: run.seconds)


def _run_once(command: list[str], stdin: str) -> Timed:
    start = _children_seconds()
    finished = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True)
    return Timed(_children_seconds() - start, finished.stdout)


def time_verify(*arguments: object) -> Timed:
    """A whole `verify … --json` process. The answer is its JSON object."""
    return time_process(sys.executable, "-m", "verify", *arguments, "--json").read(json.loads)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
