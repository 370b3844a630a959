"""`check` against a fresh search, two jobs against one, and start-up against importing sympy."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from scripts.benchmark.harness import Comparison, Timed, time_process, time_verify


def compare(random: Random) -> Iterator[Comparison]:
    with TemporaryDirectory() as one, TemporaryDirectory() as two:
        searched, alone = _search(one, jobs=1)
        checked = time_verify("check", one, "--jobs", 1).read(lambda document: document["results"])
        claims = _verdicts([claim for found in searched.answer["statements"] for claim in found["claims"]])
        ours = checked.read(
            lambda results: {id_: v for id_, v in _verdicts(results).items() if id_ in claims}
        )
        yield Comparison(
            "check, the whole catalogue", "all --fresh", ours, Timed(searched.seconds, claims), 5
        )
        _, together = _search(two, jobs=2)
        yield Comparison("all --fresh --jobs 2: wall clock", "--jobs 1", together, alone, 1.6)
        start = time.perf_counter()
        time_process(
            sys.executable, "-m", "verify", "check", two, "--jobs", 2
        )  # it stops the run if it fails
        on_both = Timed(time.perf_counter() - start, None)
        yield Comparison(
            "check --jobs 2: wall clock", "all --fresh", on_both, Timed(together.seconds, None), 5
        )

        # These have no answer in common with their peer; a command that fails stops the run.
        sympy = _python("-c", "import sympy")
        statement = random.choice(searched.answer["statements"])["id"]
        for command in "--help", "show", f"show {statement}", f"show {statement} --check":
            folder = [] if command == "--help" else ["--certificates", one]
            ours = _python("-m", "verify", *command.split(), *folder)
            yield Comparison(command, "import sympy", ours, sympy, None if "--check" in command else 1)


def _search(folder: str, jobs: int) -> tuple[Timed, Timed]:
    """CPU time with the printed object, and time on the clock with the files written."""
    start = time.perf_counter()
    run = time_verify("all", "--fresh", "--out", folder, "--jobs", jobs)
    elapsed = time.perf_counter() - start
    return run, Timed(elapsed, {path.name: path.read_bytes() for path in Path(folder).iterdir()})


def _verdicts(claims: list[dict[str, Any]]) -> dict[str, str]:
    return {claim["id"]: claim["verdict"] for claim in claims if claim["certificate"]}


def _python(*arguments: str) -> Timed:
    return time_process(sys.executable, *arguments).read(lambda _: None)
