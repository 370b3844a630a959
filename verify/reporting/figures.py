"""The data of the figures. Every value is computed exactly when the report is built, then rounded to draw."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from verify.claimfiles.loading import packaged
from verify.constructions.gap import Mixture, gap
from verify.constructions.zeta import zeta
from verify.kernel.calls import apply
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import budget
from verify.kernel.terms import num


@dataclass(frozen=True)
class Figure:
    """`name` is that of its template's macro, which gets `data`."""

    name: str
    statements: tuple[str, ...]  # on whose pages it stands
    data: Callable[[], dict[str, Any]]


def _values(function: Mixture, last: int) -> list[float]:
    return [float(function(size)) for size in range(last + 1)]


def _cover() -> dict[str, Any]:
    return {"curves": {f"t = {t}": _values(Mixture(0, ((fmpq(t), fmpq(1)),)), 20) for t in (8, 4, 2, 1)}}


def _good_and_bad() -> dict[str, Any]:
    ell = 3
    found = gap(k=40, m=2, nodes=[fmpq(ell * ell, j * j) for j in range(1, ell + 1)])
    return {"gap": found, "curves": {"g": _values(found.good, 20), "b": _values(found.bad, 20)}}


def _symmetry() -> dict[str, Any]:
    primes = (5, 7, 11, 13, 17, 19)
    return {"maps": {ell: [zeta(p, ell) for p in primes] for ell in (2, 3, 4)}, "largest": primes[-1]}


def _guarantee() -> dict[str, Any]:
    k, steps = 10, [fmpq(i, 10) for i in range(11)]
    with budget():
        bound, evaluate = packaged("greedy.model").module.definitions["bound"](), Evaluator()
        rows = {
            float(gamma): [float(evaluate(apply(bound, num(alpha), num(gamma), num(k)))) for alpha in steps]
            for gamma in steps[:0:-1]
        }
    return {"k": k, "alphas": list(map(float, steps)), "rows": rows}


FIGURES = (
    Figure("cover", ("ops.definition3", "ops.claim1"), _cover),
    Figure("good_and_bad", ("ops.lemma2", "ops.lemma5", "ops.lemma6"), _good_and_bad),
    Figure("symmetry", ("ops.lemma9",), _symmetry),
    Figure("guarantee", ("greedy.guarantee",), _guarantee),
)


def figures_for(statements: Iterable[str]) -> list[Figure]:
    wanted = set(statements)
    return [figure for figure in FIGURES if wanted.intersection(figure.statements)]
