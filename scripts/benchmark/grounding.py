"""The claims that `prove` is timed on, each with the same rows written out for the peers.

A form maps a set, as a bit mask, to the coefficient of f there. None of the package's own code is used.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

Form = dict[int, int]

_CLAIM = """@claim
def timed(f: SetFunction, c: Best):
    N = ground({n})
    assume(normalized(f), monotone(f, N), submodular(f, N){more})
    show({top} >= c * {bottom})
"""


@dataclass(frozen=True)
class Ratio:
    """The least of top / bottom over the functions with f(∅) = 0 on which no row is negative."""

    claim: str
    n: int
    rows: list[Form]
    top: Form
    bottom: Form


def _form(*terms: tuple[int, int]) -> Form:
    total: Counter[int] = Counter()
    for mask, coefficient in terms:
        total[mask] += coefficient
    return {mask: coefficient for mask, coefficient in total.items() if mask and coefficient}


def _polymatroid(n: int) -> Iterator[Form]:
    for mask in range(2**n):
        outside = [1 << e for e in range(n) if not mask >> e & 1]
        yield from (_form((mask | e, 1), (mask, -1)) for e in outside)
        for i, j in combinations(outside, 2):
            yield _form((mask | i, 1), (mask | j, 1), (mask | i | j, -1), (mask, -1))


def greedy(n: int, costs: Sequence[int] | None = None) -> Ratio:
    """Greedy's first n // 2 picks against the other elements. With costs, it picks by gain per cost."""
    k, w = n // 2, costs or [1] * n
    rows = list(_polymatroid(n))
    for t in range(k):
        before = 2**t - 1
        for e in range(t + 1, n):
            rows.append(_form((before | 1 << t, w[e]), (before | 1 << e, -w[t]), (before, w[t] - w[e])))
    gain = "(f(ground(t) | {{{0}}}) - f(ground(t))) / {1}[{0}]"
    by_cost = (
        f"all({gain.format('t', w)} >= {gain.format('e', w)} for t in range({k}) for e in N - ground(t))"
    )
    more = by_cost if costs else f"greedy(f, N, {list(range(k))})"
    claim = _CLAIM.format(n=n, more=f", {more}", top=f"f(ground({k}))", bottom=f"f(N - ground({k}))")
    return Ratio(claim, n, rows, {2**k - 1: 1}, {2**n - 2**k: 1})


def mean_over_halves(n: int) -> Ratio:
    halves = [mask for mask in range(2**n) if mask.bit_count() == n // 2]
    claim = _CLAIM.format(n=n, more="", top=f"mean(f(S) for S in subsets(N, {n // 2}))", bottom="f(N)")
    return Ratio(claim, n, list(_polymatroid(n)), dict.fromkeys(halves, 1), {2**n - 1: len(halves)})


def dual_program(ratio: Ratio) -> str:
    """In LP format: the largest c for which top − c · bottom is a combination of the rows."""
    equations: dict[int, list[str]] = {mask: [] for mask in range(1, 2**ratio.n)}
    for name, form in [("c", ratio.bottom), *((f"y{i}", row) for i, row in enumerate(ratio.rows))]:
        for mask, coefficient in form.items():
            equations[mask].append(f"{'-' if coefficient < 0 else '+'} {abs(coefficient)} {name}")
    lines = [f" s{mask}: {' '.join(terms)} = {ratio.top.get(mask, 0)}" for mask, terms in equations.items()]
    return "\n".join(["Maximize", " obj: c", "Subject To", *lines, "End", ""])


def _linear(form: Form) -> str:
    terms = (f"(* {c if c > 0 else f'(- {-c})'} f{mask})" for mask, c in form.items())
    return f"(+ 0 {' '.join(terms)})"


def negation_in_smtlib(ratio: Ratio, constant: str) -> str:
    """That the rows hold and top < constant · bottom."""
    p, _, q = constant.partition("/")
    lines = ["(set-logic QF_LRA)", *(f"(declare-const f{mask} Real)" for mask in range(1, 2**ratio.n))]
    lines += [f"(assert (>= {_linear(row)} 0))" for row in ratio.rows]
    lines.append(f"(assert (< (* {q or 1} {_linear(ratio.top)}) (* {p} {_linear(ratio.bottom)})))")
    return "\n".join([*lines, "(check-sat)", ""])
