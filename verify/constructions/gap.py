"""The good and bad coverage functions g and b of Lemma 2, and their (α, β, k, m)-gap."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import count
from typing import Any

from flint import fmpq, fmpz

from verify.constructions.matrix import matrix, read_nodes
from verify.constructions.quantity import Quantity
from verify.kernel.errors import InputError, LimitError
from verify.rationals import Number, brief, integer

MAX_SIZE = 30_000_000
"""The bound on max(k, ℓ²/25) × ℓ × the digits of the lcm of the nodes' numerators, which governs the work."""


@dataclass(frozen=True)
class Mixture:
    """The function y ↦ slope·y + Σ weight·C_{1/node}(y) of a set's size, over `terms` (node, weight)."""

    slope: int
    terms: tuple[tuple[fmpq, fmpq], ...]

    def __call__(self, size: int) -> fmpq:
        # Over one denominator, so that the long powers are reduced once and not at every term.
        common = _common_numerator(t for t, _ in self.terms)
        denominator = reduce(fmpz.lcm, ((t * weight).q for t, weight in self.terms), fmpz(1))
        totals = [(t * weight * denominator).p for t, weight in self.terms]
        misses = [(common - common / t).p ** size for t, _ in self.terms]
        missed = sum((total * miss for total, miss in zip(totals, misses, strict=True)), fmpz(0))
        return self.slope * size + (sum(totals) - fmpq(missed, common**size)) / denominator

    def closed_form(self, size: Any) -> Any:
        """The value at a sympy expression."""
        from verify.constructions.symbolic import power, to_sympy

        terms = (to_sympy(t * weight) * (1 - power(to_sympy(1 - 1 / t), size)) for t, weight in self.terms)
        return sum(terms, self.slope * size)

    def __str__(self) -> str:
        terms = [f"({brief(weight)})·C(y; t = {brief(t)})" for t, weight in self.terms]
        return " + ".join(["y"] * self.slope + terms)


@dataclass(frozen=True)
class Gap:
    """α = g(k/m)/b(k/m), β = 1 − g(k)/(m·g(k/m)), and Theorem 2's ratio 2/((1−β)·min(α, m)).

    `agree_up_to` is the largest size up to which g and b were found equal. `k` or `m` is None if symbolic.
    """

    nodes: tuple[fmpq, ...]
    k: int | None
    m: int | None
    good: Mixture
    bad: Mixture
    agree_up_to: int
    alpha: Quantity
    beta: Quantity
    ratio: Quantity
    method: str


def gap(
    ell: Number | None = None,
    k: Number | None = None,
    m: Number | None = None,
    nodes: str | Iterable[Number] | None = None,
) -> Gap:
    """Build g and b from the solution of M·x = y, and measure their gap at sizes k/m and k.

    m must divide k. If either is left out it stays symbolic, and α, β and the ratio are sympy expressions.
    `nodes` are as for `matrix`, and at least 1. Raises InputError or, for a job too large, LimitError.
    """
    k = None if k is None else integer(k, "k", least=1)
    m = None if m is None else integer(m, "m", least=1)
    if k is not None and m is not None and k % m:
        raise InputError(f"m must divide k, and {brief(m)} does not divide {brief(k)}")
    chosen = read_nodes(ell, nodes)
    if min(chosen) < 1:
        raise InputError(
            f"C_{{1/t}} is a coverage function only for t ≥ 1, and a node is {brief(min(chosen))}"
        )
    # Comparing g with b on small sets costs about as much as one evaluation at size ℓ²/25.
    sizes = max(k if k and m else 0, len(chosen) ** 2 // 25)
    size = sizes * len(chosen) * len(str(_common_numerator(chosen)))
    if size > MAX_SIZE:
        raise LimitError(
            f"gap is limited to max(k, ell²/25) × ell × (digits of the lcm of the nodes' numerators) ≤ "
            f"{MAX_SIZE:,}"
        )

    terms = list(zip(chosen, matrix(nodes=chosen).solution, strict=True))
    good = Mixture(1, tuple((t, -x) for t, x in terms if x < 0))
    bad = Mixture(0, tuple((t, x) for t, x in terms if x > 0))
    agree_up_to = next(y for y in count() if good(y + 1) != bad(y + 1))
    if k is None or m is None:
        method = "closed forms in the parameters left out, derived by sympy; m must divide k"
        return Gap(chosen, k, m, good, bad, agree_up_to, *_derive(good, bad, k, m), method)
    method = f"g and b evaluated exactly at size {k // m}, and g at size {k}"
    measures = _measures(good(k), good(k // m), bad(k // m), fmpq(m), min)
    return Gap(chosen, k, m, good, bad, agree_up_to, *measures, method)


def _measures(good_whole: Any, good_part: Any, bad_part: Any, m: Any, least: Any) -> tuple[Any, Any, Any]:
    """α, β and the ratio, from rationals or from sympy expressions."""
    alpha = good_part / bad_part
    kept = good_whole / (m * good_part)
    return alpha, 1 - kept, 2 / (kept * least(alpha, m))


def _derive(good: Mixture, bad: Mixture, k: int | None, m: int | None) -> tuple[Any, Any, Any]:
    import sympy

    from verify.constructions.symbolic import parameter

    whole, parts = parameter("k", k, integer=True), parameter("m", m, integer=True)
    values = good.closed_form(whole), good.closed_form(whole / parts), bad.closed_form(whole / parts)
    return _measures(*values, parts, partial(sympy.Min, evaluate=False))


def _common_numerator(nodes: Iterable[fmpq]) -> fmpz:
    return reduce(fmpz.lcm, (t.p for t in nodes), fmpz(1))
