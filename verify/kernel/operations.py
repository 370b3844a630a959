"""What the first-order operations do to values.

A Bool is a bool, an Int an int, a Real an int, fmpq or Ball, a set a frozenset and a sequence a tuple.
"""

import itertools
import operator
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz

from verify.kernel.balls import Ball, Number, enclose
from verify.kernel.errors import Undecided
from verify.kernel.limits import check_bits, check_members, spend

Value = Any
Members = frozenset[Value]

_COPY_WORK = 2  # for each member of each set in a family
_SHORT = 8  # entries


class OutOfDomain(Exception):
    """A partial operation has no value here; the evaluator adds the place."""


class _LongSequence(tuple[Value, ...]):
    """A tuple that hashes its entries only once, since the evaluator looks results up by their arguments."""

    @cached_property
    def _hash(self) -> int:
        return tuple.__hash__(self)

    def __hash__(self) -> int:
        return self._hash


def sequence(entries: Iterable[Value]) -> tuple[Value, ...]:
    return listed if len(listed := tuple(entries)) <= _SHORT else _LongSequence(listed)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise OutOfDomain(otherwise)


def _bits(x: Number) -> int:
    return x.bit_length() if isinstance(x, int) else x.height_bits() if isinstance(x, fmpq) else 0


def _folding(operation: Callable[[Value, Value], Number]) -> Callable[..., Number]:
    """A sum or product of several numbers. Each partial result must stay within the limit."""

    def run(x: Number, *rest: Number) -> Number:
        for y in rest:
            if type(x := operation(x, y)) is not int or x.bit_length() > 256:
                check_bits(_bits(x))
        return x

    return run


def weigh(collection: Value) -> Value:
    """Charge for a set or sequence with all that is nested in it, since a comparison visits it all."""
    spend(4 + len(collection))
    if isinstance(next(iter(collection), None), tuple | frozenset):
        for member in collection:
            weigh(member)
    return collection


def _inverse(x: Number) -> Number:
    _require(x != 0, "divides by zero")
    return Ball(1 / x.ball) if isinstance(x, Ball) else 1 / fmpq(x)


def _power(base: Number, exponent: int) -> Value:
    if exponent < 0:
        base, exponent = _inverse(base), -exponent
    if isinstance(base, Ball):
        check_bits(exponent.bit_length() ** 2)
        return Ball(base.ball**exponent)
    if base == 0 or abs(base) == 1:
        return base ** min(exponent, 2 + exponent % 2)
    check_bits((_bits(base) - 1) * exponent)
    return base**exponent


def _floor(x: Number) -> int:
    if not isinstance(x, Ball):
        return int(fmpq(x).floor())
    whole = x.ball.floor().unique_fmpz() if abs(x.ball) < 2**400 else None
    if whole is None:
        raise Undecided("ball arithmetic cannot find the floor of a number")
    return int(whole)


def _exp(x: Number) -> Number:
    return 1 if not isinstance(x, Ball) and x == 0 else Ball(enclose(x).exp())


def _log(x: Number) -> Number:
    _require(x > 0, "takes the logarithm of a number that is not positive")
    return 0 if not isinstance(x, Ball) and x == 1 else Ball(enclose(x).log())


def _sqrt(x: Number) -> Number:
    _require(x >= 0, "takes the root of a negative number")
    if not isinstance(x, Ball):
        root = fmpq(fmpz(x.numerator).isqrt(), fmpz(x.denominator).isqrt())
        if root * root == x:
            return root
    return Ball(enclose(x).sqrt())


def _factorial(n: int) -> int:
    _require(n >= 0, "takes the factorial of a negative number")
    check_bits(n * n.bit_length())
    return int(fmpz(1).rising(n))


def _binomial(n: int, k: int) -> int:
    _require(n >= 0, "chooses from a negative number")
    if not 0 <= k <= n:
        return 0
    k = min(k, n - k)
    check_bits(min(n, k * n.bit_length()))
    spend(k)
    return int(fmpz(n - k + 1).rising(k) // fmpz(1).rising(k))


def _range(start: int, stop: int) -> Members:
    check_members(stop - start)
    spend(max(stop - start, 0) * (stop.bit_length() // 32))
    return frozenset(range(start, stop))


def _choose(members: Members, k: int) -> Members:
    if not 0 <= k <= len(members):
        return frozenset()
    check_members(count := _binomial(len(members), k))
    spend(_COPY_WORK * k * count)
    return frozenset(map(frozenset, itertools.combinations(members, k)))


def _subsets(members: Members) -> Members:
    check_members(2 ** len(members))
    return frozenset().union(*(_choose(members, k) for k in range(len(members) + 1)))


def _tuples(members: Members, length: int) -> Members:
    if length < 0:
        return frozenset()
    check_members(length)
    check_members(count := _power(len(members), length))
    spend(_COPY_WORK * length * count)
    return frozenset(map(weigh, map(sequence, itertools.product(members, repeat=length))))


def _index(entries: tuple[Value, ...], i: int) -> Value:
    _require(0 <= i < len(entries), "has an index out of range")
    return entries[i]


def _on_sets(operation: Callable[..., Value]) -> Callable[..., Value]:
    """Charge for large sets, whose operations do not take constant time."""

    def run(*sets: Members) -> Value:
        if (size := sum(map(len, sets))) > 64:
            spend(_COPY_WORK * size)
        return operation(*sets)

    return run


_union = _on_sets(frozenset().union)

OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": _folding(operator.add),
    "mul": _folding(operator.mul),
    "inv": _inverse,
    "pow": _power,
    "floor": _floor,
    "exp": _exp,
    "log": _log,
    "sqrt": _sqrt,
    "factorial": _factorial,
    "binomial": _binomial,
    "not": operator.not_,
    "le": operator.le,
    "eq": operator.eq,
    "in": lambda x, members: x in members,
    "subset": _on_sets(operator.le),
    "set": lambda *members: frozenset(members),
    "union": _union,
    "inter": _on_sets(frozenset.intersection),
    "diff": _on_sets(operator.sub),
    "flatten": lambda family: _union(*family),
    "range": _range,
    "subsets": _subsets,
    "choose": _choose,
    "tuples": _tuples,
    "len": len,
    "seq": lambda *entries: sequence(entries),
    "length": len,
    "index": _index,
    "app": operator.call,
}
