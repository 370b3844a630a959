"""Guess a closed form for a table of best constants. It is a guess: it fits the table, and proves nothing."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from flint import fmpq

Values = tuple[fmpq, ...]  # of an expression, in each case
Expression = tuple[Any, ...]  # an operation's name and its operands, or a leaf

_MOST_EXPRESSIONS = 12_000
_LARGEST_EXPONENT = 64


def _power(base: fmpq, exponent: fmpq) -> fmpq:
    if exponent.q != 1 or not 0 <= exponent <= _LARGEST_EXPONENT or base.height_bits() > 64:
        raise ArithmeticError
    return base ** int(exponent.p)


_UNARY: dict[str, Callable[[Any], Any]] = {
    "inverse": lambda x: 1 / x,
    "complement": lambda x: 1 - x,
    "ceiling": lambda x: fmpq(x.ceil()),
    "floor": lambda x: fmpq(x.floor()),
}
_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "truediv": operator.truediv,
    "sub": operator.sub,
    "add": operator.add,
    "mul": operator.mul,
    "pow": _power,
}


def _expressions(leaves: Mapping[Values, Expression], longest: int) -> Iterator[tuple[Values, Expression]]:
    """Shortest first, and one for each list of values."""
    levels, seen = [{}, dict(leaves)], set(leaves)
    yield from leaves.items()
    for size in range(2, longest + 1):
        levels.append({})
        unary = ((name, f, [x]) for x in levels[size - 1].items() for name, f in _UNARY.items())
        pairs = (
            p for i in range(1, size - 1) for p in product(levels[i].items(), levels[size - 1 - i].items())
        )
        binary = ((name, f, list(pair)) for pair in pairs for name, f in _BINARY.items())
        for group in unary, binary:
            for name, f, operands in group:
                with suppress(ArithmeticError):
                    values = tuple(map(f, *(operand[0] for operand in operands)))
                    if values not in seen:
                        seen.add(values)
                        levels[size][values] = (name, *(operand[1] for operand in operands))
                        yield values, levels[size][values]
                if len(seen) > _MOST_EXPRESSIONS:
                    return


def _to_sympy(expression: Expression) -> Any:
    import sympy

    name, *operands = expression
    if not operands:
        return sympy.Symbol(name) if isinstance(name, str) else sympy.Integer(name)
    operation = getattr(sympy, name, None) or getattr(operator, name, None) or _UNARY[name]
    return operation(*map(_to_sympy, operands))


def _interpolated(name: str, points: Sequence[tuple[fmpq, fmpq]]) -> Any:
    """A rational function of low degree through some of the points, if it meets two more."""
    import sympy

    x = sympy.Symbol(name)
    data = [tuple(sympy.Rational(int(v.p), int(v.q)) for v in point) for point in points]
    for count in range(2, min(len(data) - 1, 8)):
        for degree in range(count):
            with suppress(ValueError, ZeroDivisionError, IndexError):
                fitted = sympy.factor(sympy.rational_interpolate(data[:count], degree, x))
                if all(fitted.subs(x, at) == value for at, value in data):
                    return fitted
    return None


def closed_form(cases: Sequence[Mapping[str, fmpq]], constants: Sequence[fmpq]) -> str | None:
    """A short expression in the parameters that gives each constant. Fewer than three cases get none."""
    if len(cases) < 3:
        return None
    if len(set(constants)) == 1:
        return str(constants[0])
    leaves: dict[Values, Expression] = {(fmpq(c),) * len(cases): (c,) for c in (1, 2)}
    leaves |= {tuple(case[name] for case in cases): (name,) for name in cases[0]}
    candidates = _expressions(leaves, longest=min(2 * len(cases), 9))
    found = next((_to_sympy(e) for values, e in candidates if values == tuple(constants)), None)
    varying = [name for name in cases[0] if len({case[name] for case in cases}) > 1]
    if found is None and len(varying) == 1:
        found = _interpolated(
            varying[0], [(case[varying[0]], c) for case, c in zip(cases, constants, strict=True)]
        )
    return None if found is None else str(found).replace("ceiling(", "ceil(")
