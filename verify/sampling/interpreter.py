"""Claim terms evaluated in mpmath. It reads the kernel's terms, and shares no code with its evaluator.

An Int is a Python int, and a Real an int or an mpmath number. Reals that agree to two thirds of the digits
count as equal, so that `6 * (1/3)` has the floor 2. In a set or sequence, they are rounded to five sixths.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, combinations, product
from typing import Any

from verify.kernel.terms import Term
from verify.sampling.precision import Precision

Value = Any
Bindings = tuple[Value, ...]  # of the bound variables, innermost first

_MOST_MEMBERS = 5000
_MOST_BITS = 2000


class NoValue(Exception):
    """The term is undefined here, or too large."""


class Unbounded(NoValue):
    """The term quantifies over a whole type."""


class OutOfSteps(Exception):
    """The interpreter has done all the work that it was allowed."""


def _require(condition: bool, otherwise: str = "a value is undefined") -> None:
    if not condition:
        raise NoValue(otherwise)


class Interpreter:
    """`steps` is the work that is left. It does not depend on the machine, so neither does any outcome."""

    def __init__(self, precision: Precision, steps: int = 10**6) -> None:
        self.precision, self.steps = precision, steps
        self._grain = 2 ** (precision.digits * 20 // 9)
        self._scale = 2 ** (precision.digits * 25 // 9)
        self._known: dict[Term, Value] = {}

    def at(self, point: Mapping[Term, Value]) -> None:
        """Give the parameters their values."""
        self._known = dict(point)

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfSteps

    def close(self, x: Value, y: Value) -> bool:
        if type(x) is type(y) is int:
            return x == y
        return bool(abs(x - y) * self._grain <= max(1, abs(x), abs(y)))

    def rounded(self, value: Value) -> Value:
        """A value as a member of a set or a key, where equal must mean identical."""
        if isinstance(value, int | frozenset | tuple) or callable(value):
            return value
        return self.precision.number(self.precision.floor(value * self._scale + 0.5)) / self._scale

    def __call__(self, term: Term, bound: Bindings = ()) -> Value:
        if term in self._known:
            return self._known[term]
        self.spend(1)
        value = self._structure(term, bound)
        if not term.loose:
            self._known[term] = value
        return value

    def _structure(self, term: Term, bound: Bindings) -> Value:
        """The operations that do not simply evaluate their arguments."""
        args = term.args
        match term.op:
            case "var":
                return bound[term.data[0]]
            case "app":
                return self(args[0], bound)(self(args[1], bound))
            case "num":
                return term.data if isinstance(term.data, int) else self.precision.number(term.data)
            case "lam":
                return lambda x: self(args[0], (x, *bound))
            case "named" | "opaque":
                return self(args[0])
            case "and":
                return all(self(part, bound) for part in args)
            case "ite":
                return self(args[1] if self(args[0], bound) else args[2], bound)
            case "all" if len(args) == 1:
                raise Unbounded
        return self._operation(term.op, [self(arg, bound) for arg in args])

    def _operation(self, op: str, values: list[Value]) -> Value:
        match op, values:
            case "add", _:
                return sum(values)
            case "mul", _:
                return math.prod(values)
            case "not", [p]:
                return not p
            case "le", [x, y]:
                return x <= y or self.close(x, y)
            case "eq", [x, y]:
                return (
                    x == y
                    if isinstance(x, int | frozenset | tuple) and type(x) is type(y)
                    else self.close(x, y)
                )
            case "all", [f, members]:
                return all(map(f, members))
            case "sum", [f, members]:
                return sum(map(f, members))
            case "prod", [f, members]:
                return math.prod(map(f, members))
            case "max", [f, members]:
                _require(bool(members))
                return max(map(f, members))
            case "lookup", [key, keys, entries, default]:
                return dict(zip(keys, entries, strict=True)).get(self.rounded(key), default)
        return self._numeric(op, *values) if op in _NUMERIC else self._collection(op, values)

    def _numeric(self, op: str, x: Value, y: int = 0) -> Value:
        precision = self.precision
        if op == "inv" or (op == "pow" and y < 0):
            _require(not self.close(x, 0))
            return (1 / precision.number(x)) ** (-y or 1)
        _require(abs(x) < 2**_MOST_BITS and abs(y) < _MOST_BITS, "a value is too large")
        match op:
            case "pow":
                return x**y
            case "floor":
                _require(abs(x) * 2**20 < self._grain or type(x) is int, "a value is too large")
                below = x if type(x) is int else precision.floor(x)
                return below + self.close(x, below + 1)
            case "exp":
                return precision.exp(x).item()
            case "log":
                _require(x > 0 and not self.close(x, 0))
                return precision.log(x).item()
            case "sqrt":
                _require(x > 0 or self.close(x, 0))
                return 0 if self.close(x, 0) else precision.root(x).item()
        _require(x >= 0)
        _require(x < _MOST_BITS, "a value is too large")
        return math.factorial(x) if op == "factorial" else math.comb(x, y) if y >= 0 else 0

    def _listed(self, size: int, members: Callable[[], Iterable[Value]]) -> frozenset[Value]:
        _require(size <= _MOST_MEMBERS, "a set is too large")
        self.spend(max(size, 0) // 4)
        return frozenset(members() if size > 0 else ())

    def _collection(self, op: str, values: list[Value]) -> Value:
        match op, values:
            case "in", [x, members]:
                return self.rounded(x) in members
            case "len" | "length", [members]:
                return len(members)
            case "index", [entries, i]:
                _require(0 <= i < len(entries))
                return entries[i]
            case "subset", [a, b]:
                return a <= b
            case "set", _:
                return frozenset(map(self.rounded, values))
            case "seq", _:
                return tuple(map(self.rounded, values))
            case "union", _:
                return frozenset(chain(*values))
            case "inter", [first, *rest]:
                return first.intersection(*rest)
            case "diff", [a, b]:
                return a - b
            case "flatten", [family]:
                return frozenset(chain(*family))
            case "filter", [f, members]:
                return frozenset(filter(f, members))
            case "image", [f, members]:
                return frozenset(self.rounded(f(x)) for x in members)
            case "tabulate", [f, length]:
                _require(length <= _MOST_MEMBERS, "a sequence is too long")
                return tuple(self.rounded(f(i)) for i in range(length))
            case "range", [start, stop]:
                return self._listed(stop - start, lambda: range(start, stop))
            case "subsets", [whole]:
                every = (frozenset(s) for k in range(len(whole) + 1) for s in combinations(whole, k))
                return self._listed(2 ** len(whole), lambda: every)
            case "choose", [whole, k]:
                size = math.comb(len(whole), k) if k >= 0 else 0
                return self._listed(size, lambda: map(frozenset, combinations(whole, k)))
            case "tuples", [alphabet, length]:
                _require(length <= _MOST_BITS, "a sequence is too long")
                size = len(alphabet) ** length if length >= 0 else 0
                return self._listed(size, lambda: product(alphabet, repeat=length))
        raise NoValue(f"the interpreter does not know `{op}`")


_NUMERIC = frozenset({"inv", "pow", "floor", "exp", "log", "sqrt", "factorial", "binomial"})
