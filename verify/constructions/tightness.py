"""The instance on which greedy meets its guarantee exactly.

Elements 0, …, k−1 are the poster's j_1, …, j_k, of masses ξ_i = (1 − αγ/k)^(i−1)/k; the next k are Ω.
A set with m elements of Ω and mass x is worth f(m)·(1 − αγx)/k + x, where
f(m) = ((1/γ − 1)·m² + (k − 1/γ)·m)/(k − 1). The printed f lacks the last factor m, without which it is no
such instance.
"""

from dataclasses import dataclass
from itertools import accumulate, repeat
from operator import mul
from typing import Any

from flint import fmpq

from verify.constructions.quantity import Quantity
from verify.constructions.two_groups import TwoGroups
from verify.kernel.errors import InputError, LimitError, VerifyError
from verify.rationals import Number, brief, integer, rational

MAX_TABULATED_K = 4
MAX_K = 2000
MAX_SIZE = 20_000
"""The bound on k × the digits of k and of the denominators of α and γ: the length of the values."""


@dataclass(frozen=True)
class Tightness:
    """The instance's curvature `alpha`, submodularity ratio `gamma`, and `ratio` = `greedy`/`optimum`.

    `greedy` breaks ties to the first element; ties that go to Ω give `greedy_preferring_omega`. `guarantee`
    is the bound (1 − (1 − αγ/k)^k)/α at the parameters asked for. `function` is the instance, to be called
    on a set of elements; it is None, as `k` may be, when a parameter is symbolic.
    """

    k: int | None
    alpha: Quantity
    gamma: Quantity
    greedy: Quantity
    optimum: Quantity
    ratio: Quantity
    guarantee: Quantity
    greedy_preferring_omega: Quantity
    method: str
    function: TwoGroups | None


def tightness(k: Number | None = None, alpha: Number | None = None, gamma: Number | None = None) -> Tightness:
    """Build the instance for k ≥ 2, 0 ≤ α ≤ 1 and 0 < γ ≤ 1, and measure it exactly.

    A parameter that is left out stays symbolic, and the results are sympy expressions. Raises InputError for
    a parameter out of range and LimitError for a job too large.
    """
    k = None if k is None else integer(k, "k")
    alpha = None if alpha is None else rational(alpha, "alpha")
    gamma = None if gamma is None else rational(gamma, "gamma")
    if k is not None and k < 2:
        raise InputError(
            "k must be at least 2: the instance divides by k − 1, and at k = 1 greedy is optimal"
        )
    if alpha is not None and not 0 <= alpha <= 1:
        raise InputError(f"alpha must be between 0 and 1, not {brief(alpha)}")
    if gamma is not None and not 0 < gamma <= 1:
        raise InputError(f"gamma must be above 0 and at most 1, not {brief(gamma)}")
    if k is None or alpha is None or gamma is None:
        return _derive(k, alpha, gamma)
    if k > MAX_K or k * len(f"{k}{alpha.q}{gamma.q}") > MAX_SIZE:
        raise LimitError(
            f"tightness is limited to k ≤ {MAX_K:,} and k × (digits of k and of the denominators of alpha "
            f"and gamma) ≤ {MAX_SIZE:,}; leave k out for a closed form"
        )
    return _measure(k, alpha, gamma)


def _value(k: Any, alpha: Any, gamma: Any, m: Any, mass: Any) -> Any:
    """The worth of a set with m elements of Ω, from rationals or from sympy expressions."""
    f = ((1 / gamma - 1) * m**2 + (k - 1 / gamma) * m) / (k - 1)
    return f * (1 - alpha * gamma * mass) / k + mass


def _guarantee(k: Any, alpha: Any, gamma: Any) -> Any:
    return gamma if alpha == 0 else (1 - (1 - alpha * gamma / k) ** k) / alpha


def _build(k: int, alpha: fmpq, gamma: fmpq) -> TwoGroups:
    masses = tuple(accumulate(repeat(1 - alpha * gamma / k, k - 1), mul, initial=fmpq(1, k)))
    base = tuple(_value(k, alpha, gamma, m, 0) for m in range(k + 1))
    slope = tuple(_value(k, alpha, gamma, m, 1) - base[m] for m in range(k + 1))
    return TwoGroups(masses, base, slope)


def _measure(k: int, alpha: fmpq, gamma: fmpq) -> Tightness:
    function = _build(k, alpha, gamma)
    if not function.is_monotone():
        raise VerifyError("the built instance is not monotone, so it has no curvature")
    if k <= MAX_TABULATED_K:
        from verify.setfunctions.analysis import analyze

        table = analyze(function, n=2 * k, k=k)
        measured: tuple[Any, ...] = table.alpha, table.gamma, table.greedy, table.optimum
        method = f"measured exactly on all {4**k} sets of the built function"
    else:
        measured = function.curvature(), function.submodularity_ratio(), function.greedy(), function.optimum()
        method = (
            "measured exactly on the built function, for each count of elements of Ω; it is affine in the "
            "mass of the other elements, so α and γ need only the sets with none or all of that mass"
        )
    curvature, ratio, greedy, optimum = measured
    bound, lucky = _guarantee(k, alpha, gamma), function.greedy(prefer_first=False)
    return Tightness(k, curvature, ratio, greedy, optimum, greedy / optimum, bound, lucky, method, function)


def _derive(k: int | None, alpha: fmpq | None, gamma: fmpq | None) -> Tightness:
    import sympy

    from verify.constructions.symbolic import parameter

    # Derived for all parameters at once: with a number for k, simplifying would expand the k-th power.
    size, a, g = parameter("k", None, integer=True), parameter("alpha", None), parameter("gamma", None)
    given = {
        size: parameter("k", k, integer=True),
        a: parameter("alpha", alpha),
        g: parameter("gamma", gamma),
    }
    if alpha == 0:
        a = sympy.S.Zero

    def value(m: Any, mass: Any) -> Any:
        return sympy.factor(_value(size, a, g, m, mass))

    i, q = sympy.Dummy(integer=True), sympy.Dummy()
    greedy = (sympy.summation(q**i, (i, 0, size - 1)) / size).subs(q, 1 - a * g / size)
    greedy, optimum = _value(size, a, g, 0, greedy), value(size, 0)
    curvature = 1 - (value(size, 1 / size) - optimum) / value(0, 1 / size)
    ratio = size * value(1, 0) / optimum
    forms = sympy.factor(curvature), ratio, greedy, optimum, greedy / optimum, _guarantee(size, a, g), optimum
    method = (
        "closed forms, derived by sympy at the sets that are extreme when the instance is measured: greedy "
        "takes every j_i (or all of Ω), Ω is optimal, α is met by j_1 on Ω, and γ by Ω on the empty set"
    )
    if alpha is None:
        method += "; at alpha = 0, take the limit"
    curvature, ratio, greedy, optimum, share, bound, lucky = (form.xreplace(given) for form in forms)
    return Tightness(k, curvature, ratio, greedy, optimum, share, bound, lucky, method, None)
