"""Arrays of double-double numbers: each is the unevaluated sum of two floats, good for about 106 bits.

Barring overflow and underflow, a product or quotient is off by at most 2^-101 of itself, and x ± y by at most
2^-101·(|x| + |y|). This rests on IEEE rounding to nearest, which numpy applies to each operation separately.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.routines.table import Array


@dataclass(frozen=True)
class Doubled:
    """The numbers high + low, with |low| ≤ 2^-53·|high|."""

    high: Array
    low: Array

    @staticmethod
    def of(integers: Array) -> "Doubled":
        """Python ints, each to within 2^-106 of itself."""
        high = integers.astype(float)
        return Doubled(high, (integers - np.frompyfunc(int, 1, 1)(high)).astype(float))

    def each(self, function: Callable[[Array], Array]) -> "Doubled":
        """Rearrange the entries, or scale them by a power of two."""
        return Doubled(function(self.high), function(self.low))

    def beside(self, other: "Doubled") -> "Doubled":
        return Doubled(np.hstack([self.high, other.high]), np.hstack([self.low, other.low]))

    def __getitem__(self, index: Any) -> "Doubled":
        return Doubled(self.high[index], self.low[index])

    def __setitem__(self, index: Any, other: "Doubled") -> None:
        self.high[index], self.low[index] = other.high, other.low

    def __add__(self, other: "Doubled") -> "Doubled":
        total = _sum(self.high, other.high)
        return _sum(total.high, total.low + (self.low + other.low))

    def __sub__(self, other: "Doubled") -> "Doubled":
        return self + other.each(np.negative)

    def __mul__(self, other: "Doubled") -> "Doubled":
        product = _product(self.high, other.high)
        return _sum(product.high, product.low + (self.high * other.low + self.low * other.high))

    def __truediv__(self, other: "Doubled") -> "Doubled":
        first = self.high / other.high
        back = _product(first, other.high)
        return _sum(first, (self.high - back.high - back.low + self.low - first * other.low) / other.high)


def _sum(x: Array, y: Array) -> Doubled:
    """x + y with no error (Knuth)."""
    high = x + y
    from_y = high - x
    return Doubled(high, (x - (high - from_y)) + (y - from_y))


def _product(x: Array, y: Array) -> Doubled:
    """x·y with no error (Dekker)."""
    (a, b), (c, d), high = _split(x), _split(y), x * y
    return Doubled(high, a * c - high + a * d + b * c + b * d)


def _split(x: Array) -> tuple[Array, Array]:
    """Two floats of 26 bits that sum to x (Veltkamp)."""
    spread = x * (2.0**27 + 1)
    top = spread - (spread - x)
    return top, x - top
