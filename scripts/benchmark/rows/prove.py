"""`prove` against exact LP solvers that are handed the dual program, z3, and a bare import of sympy."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

from scripts.benchmark import grounding
from scripts.benchmark.harness import Comparison, Timed, require, time_call, time_process, time_verify
from verify.proving.settling import prove

_PATIENCE = 60  # seconds for a peer


def compare(random: Random) -> Iterator[Comparison]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        importing = time_process(sys.executable, "-c", "import sympy").read(lambda _: "3/4")
        yield Comparison(
            "prove, greedy, n = 4, process", "import sympy", _ours(grounding.greedy(4), folder), importing, 1
        )

        require("esolver", "Debian package qsopt-ex")
        require("soplex", "conda-forge package soplex")
        for work, ratio, target in (
            ("greedy with drawn costs, n = 10", grounding.greedy(10, random.sample(range(5, 25), 10)), 2),
            ("greedy, n = 10", grounding.greedy(10), 5),
            ("mean over 5-sets, n = 10", grounding.mean_over_halves(10), 2),
            ("greedy, n = 12", grounding.greedy(12), 5),
            ("mean over 6-sets, n = 12", grounding.mean_over_halves(12), 5),
        ):
            process, call = _ours(ratio, folder), time_call(lambda text=ratio.claim: str(prove(text)[0].best))
            peer_name, peer = _faster_solver(ratio, folder, process.answer)
            yield Comparison(f"prove, {work}, process", peer_name, process, peer, target)
            yield Comparison(f"prove, {work}, call", peer_name, call, peer)

        require("z3", "PyPI package z3-solver")
        for work, ratio in (
            ("greedy, n = 8", grounding.greedy(8)),
            ("mean over 4-sets, n = 8", grounding.mean_over_halves(8)),
        ):
            ours = _ours(ratio, folder)
            peer_name, peer = _z3(ratio, folder, ours.answer)
            yield Comparison(
                f"prove, {work}, process", peer_name, ours, peer, 3 if peer.seconds > 2 else None
            )


def _ours(ratio: grounding.Ratio, folder: Path) -> Timed:
    (folder / "timed.claim").write_text(ratio.claim, encoding="utf-8")
    return time_verify("prove", folder / "timed.claim", "--out", folder).read(
        lambda out: out["results"][0]["best"]
    )


def _patiently(*command: object, seconds: float = _PATIENCE) -> Timed:
    """A peer that is stopped prints nothing."""
    try:
        return time_process("sh", "-c", f'ulimit -t {int(seconds) + 1}; "$@" 2>&1', "sh", *command)
    except CalledProcessError as error:
        if error.returncode < 128:
            raise
        return Timed(int(seconds) + 1, "")


def _named(name: str, run: Timed, pattern: str, ours: str) -> tuple[str, Timed]:
    """A peer that was stopped has no answer to compare, and its name says so."""
    if not run.answer:
        return f"{name}, stopped", Timed(run.seconds, ours)
    found = re.search(pattern, run.answer, re.MULTILINE)
    return name, Timed(run.seconds, found and found[1])


def _faster_solver(ratio: grounding.Ratio, folder: Path, ours: str) -> tuple[str, Timed]:
    program, solution = folder / "dual.lp", folder / "dual.sol"
    program.write_text(grounding.dual_program(ratio), encoding="utf-8")
    soplex = _patiently("soplex", "--readmode=1", "--solvemode=2", "-f0", "-o0", "-X", program)
    qsopt = _patiently("esolver", "-L", "-O", solution, program, seconds=soplex.seconds)
    qsopt = qsopt.read(lambda out: out and solution.read_text(encoding="utf-8"))
    runs = [_named("SoPlex", soplex, r"^c\s+(\S+)", ours), _named("QSopt_ex", qsopt, r"Value = (\S+)", ours)]
    return min(runs, key=lambda run: run[1].seconds)


def _z3(ratio: grounding.Ratio, folder: Path, constant: str) -> tuple[str, Timed]:
    """z3 is given the constant, and only has to confirm that it holds."""
    (folder / "negation.smt2").write_text(grounding.negation_in_smtlib(ratio, constant), encoding="utf-8")
    run = _patiently("z3", folder / "negation.smt2").read(lambda out: out.replace("unsat", constant))
    return _named("z3", run, r"^(\S+)", constant)
