"""Properties of a table. Each function returns the worst violation, or None if the property holds."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from flint import fmpq

from verify.kernel.errors import LimitError
from verify.kernel.limits import spend
from verify.routines.table import Array, Largest, Table, Values, Violation, steps, subsets, sweep, widen

_LOW_BITS = 6
_SHORT_ORDER = 6
_UNLIKE_BITS = 2**27


def optimum(table: Table, k: int) -> int:
    """The first set of at most k elements with the largest value."""
    allowed = np.flatnonzero(np.bitwise_count(np.arange(table.full + 1)) <= k)
    near = allowed[table.rough[allowed] == table.rough[allowed].max()]  # rounding down keeps the order
    return int(near[table.at(near).argmax()])


def decrease(table: Table) -> Violation | None:
    """Against monotonicity: the largest f(S) − f(S + e)."""

    def pair(e: int, index: Array) -> list[Array]:
        return [widen(index, e), widen(index, e) | 1 << e]

    worst = Largest(table, 1)
    for e in range(table.n):
        worst.offer(-steps(table.rough, e), partial(pair, e))
    return worst.violation(table.scale)


def bends(table: Table, supermodular: bool = False) -> tuple[Violation | None, Violation | None]:
    """Against submodularity, and supermodularity: the extremes of f(S+i+j) + f(S) − f(S+i) − f(S+j).

    If the flag is set, it must be true.
    """

    def square(i: int, j: int, upward: bool, index: Array) -> list[Array]:
        base = widen(widen(index, j - 1), i)
        ends, sides = [base | 1 << i | 1 << j, base], [base | 1 << i, base | 1 << j]
        return ends + sides if upward else sides + ends

    up, down = Largest(table.curved, 2), Largest(table.curved, 2)
    for i in range(table.n):
        gains = steps(table.curved.rough, i)
        for j in range(i + 1, table.n):
            scores = steps(gains, j - 1)
            up.offer(scores, partial(square, i, j, True))
            if not supermodular:
                down.offer(np.negative(scores, out=scores), partial(square, i, j, False))
    return up.violation(table.scale), down.violation(table.scale)


def union_excess(
    table: Table, monotone: bool, submodular: bool, supermodular: bool = False
) -> Violation | None:
    """Against subadditivity: the largest f(A ∪ B) − f(A) − f(B). A flag that is set must be true."""
    # Pairs with B ⊆ A exceed by −f(B); under submodularity, no pair exceeds by more than −f(A ∩ B).
    bottom = np.flatnonzero(table.rough == 0)
    lowest = int(bottom[table.at(bottom).argmin()])
    least = min(table.at(lowest), 0)
    found = Violation((lowest,), (lowest, lowest), -table.value(lowest)) if least else None
    if submodular:
        return found
    # If f is monotone, disjoint pairs suffice, and on those an additive part cancels.
    values = table.curved if monotone else table
    empty = table.at(0)
    worst = Largest(values, 2, empty - least)

    def pair(a: int, others: Array, index: Array) -> list[Array]:
        return [a | others[index], np.zeros_like(index), np.full_like(index, a), others[index]]

    if monotone and supermodular:  # the excess grows with B, so B may be all that A leaves
        scores = values.rough[-1] + values.rough[0] - values.rough - values.rough[::-1]
        worst.offer(scores[: len(scores) // 2], lambda b: [b | table.full, 0 * b, table.full ^ b, b])
    else:
        for a in _first_sets(values, monotone, worst.amount).tolist():
            others = subsets(table.full ^ a if monotone else table.full)
            spend(500 + len(others) // 16)
            scores = values.rough[a | others] - values.rough[others] + (values.rough[0] - values.rough[a])
            worst.offer(scores, partial(pair, a, others))
    if worst.sets:
        return Violation(worst.sets[:1], worst.sets[2:], table.scale * (worst.amount - empty))
    return found


def _first_sets(values: Values, disjoint: bool, amount: int | fmpq) -> Array:
    """Sets A, one of which attains the largest f(A ∪ B) + f(∅) − f(A) − f(B) if that exceeds `amount`.

    Tries 32 bits, then 64, then the exact values, until few enough sets are left to look at one by one.
    """
    shift = max(int(values.rough.max()).bit_length() - 29, 0)
    # In a disjoint pair, an element that always gains the same cancels, and would only make ties.
    sets = subsets(sum(1 << e for e in range(values.n) if not (disjoint and values.additive_in(e))))

    def levels() -> Iterator[tuple[Array, int | fmpq, int]]:
        yield (
            (values.rough >> shift).astype(np.int32),
            values.unit * 2**shift,
            max(values.error, min(shift, 1)),
        )
        yield values.rough, values.unit, values.error
        yield values.exact, 1, 0

    for level, (copy, unit, error) in enumerate(levels()):
        spend(3**values.n // (4 if copy.dtype == object else 256))
        scores = _best_partners(copy[sets], disjoint) + copy[0]
        top = scores.max() if copy.dtype == object else int(scores.max())
        if (top + 2 * error) * unit <= amount:
            return np.zeros(0, np.int64)
        near = np.flatnonzero(scores >= top - 4 * error) if error else scores.argmax(0, keepdims=True)
        near = values.representatives(sets[near])
        work = np.sum(2.0 ** (values.n - disjoint * np.bitwise_count(near)) + 2**13)
        if work <= max(3**values.n * 64**level / 8, 2**22):
            break
    return near


def _best_partners(values: Array, disjoint: bool) -> Array:
    """For each A ≠ ∅, the largest v(A ∪ B) − v(A) − v(B) over B ⊄ A. A pair may count in one order only.

    B is D ∪ C, with D ≠ ∅ outside A and C inside it (empty, if `disjoint`). The low bits of (A, D) run along
    one long axis, and each high bit of D has an axis of its own, until that bit is put in A.
    """
    n = len(values).bit_length() - 1
    low = min(n, _LOW_BITS)
    a, d = np.array([(a, d) for a in range(1 << low) for d in range(1 << low) if not a & d]).T
    starts = np.searchsorted(a, np.arange(1 << low))
    rows = values.reshape(-1, 1 << low)
    partners = rows.take(d, axis=1)
    if not disjoint:
        for e in range(low):
            inside = np.flatnonzero(a >> e & 1)
            moved = np.searchsorted(a << low | d, (a[inside] ^ 1 << e) << low | d[inside] | 1 << e)
            partners[:, inside] = np.minimum(partners[:, inside], partners[:, moved])
    result, never = np.empty_like(rows), values.min() - values.max()

    def descend(bits: int, high: int, union: Array, partner: Array) -> None:
        if bits == 0:
            gaps = (union - partner).reshape(-1, len(d))
            gaps[0, starts] = never  # D = ∅
            result[high] = np.maximum.reduceat(gaps.max(0), starts)
            return
        zero, one = ((slice(None),) * (bits - 1) + (side,) for side in (0, 1))
        out, into = partner[zero], partner[one]
        least = out if disjoint else np.minimum(out, into)
        descend(bits - 1, high | 1 << (n - low - bits), union[one], least)
        if high:
            descend(bits - 1, high, union, partner)
        else:  # by symmetry, the first high element of A ∪ B lies in A
            descend(bits - 1, high, union[zero], out)

    shape = (2,) * (n - low) + (len(d),)
    descend(n - low, 0, rows.take(a | d, axis=1).reshape(shape), partners.reshape(shape))
    result[0, 0] = never  # A = ∅
    return np.asarray(result.ravel() - values)


def coverage_weights(table: Table) -> Array:
    """The w, in units of `table.scale`, with f(S) − f(∅) = Σ w(T) over the T that meet S."""
    small = not table.error and int(table.rough.max()) << table.n < 2**63
    return _weights(table.rough if small else table.exact)


def _weights(values: Array) -> Array:
    return sweep(values[-1] - values[::-1], np.subtract)


def negative_weight(table: Table) -> tuple[int, fmpq, int] | None:
    """Against coverage: a set T with w(T) < 0, that weight, and a size up to which no set weighs less.

    The size is n unless the values lack a common denominator. Then w(T) is a sum of 2^|T| unlike fractions,
    so small sets go first, and LimitError ends a search that would take too long.
    """
    sizes = np.bitwise_count(np.arange(table.full + 1))
    order = table.n if table.whole else min(table.n, _SHORT_ORDER)
    shift = max(int(table.rough.max()).bit_length() + order - 62, 0)
    margin = 2**order if shift or table.error else 0
    scores = np.where(sizes <= order, _weights(table.rough >> shift), 0)  # larger sets may overflow
    if scores.min() + margin < 0:
        near = table.representatives(np.flatnonzero(scores <= scores.min() + 2 * margin))
        if np.sum(2.0 ** sizes[near]) <= table.n << table.n:
            weight, mask = min((_weight(table, mask), mask) for mask in near.tolist())
            return mask, weight, order
    if table.whole:
        weights = coverage_weights(table)
        mask = int(weights.argmin())
        return (mask, _weight(table, mask), table.n) if weights[mask] < 0 else None
    bits = max(value.height_bits() for value in table.exact)
    for size in range(1, table.n + 1):
        sets = np.flatnonzero(sizes == size).tolist()
        if len(sets) * bits << size > _UNLIKE_BITS:
            raise LimitError(f"the coverage weights of sets of {size} elements are past the limit on work")
        weight, mask = min((_weight(table, mask), mask) for mask in sets)
        if weight < 0:
            return mask, weight, size
    return None


def _weight(table: Table, mask: int) -> fmpq:
    terms = table.at(table.full ^ subsets(mask))
    while len(terms) > 1:
        terms = terms[1::2] - terms[::2]
    return -table.scale * fmpq(terms[0])
