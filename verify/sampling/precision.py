"""Vectorized mpmath: arrays in and arrays out, at a chosen precision."""

from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np
from flint import fmpq, fmpz

from verify.sampling.samples import Array


class Precision:
    """Elementwise real functions to `digits` decimal digits, apart from mpmath's global setting.

    Arguments are numbers (int, fmpq, Fraction, decimal text) or arrays of them, and broadcast as in numpy.
    Results are object arrays of mpmath numbers, whose arithmetic, sums and products keep the precision.
    """

    def __init__(self, digits: int = 40) -> None:
        self._context = mpmath.MPContext()
        self._context.dps = self.digits = digits

    def number(self, value: Any) -> Any:
        """One mpmath number."""
        if isinstance(value, fmpq | fmpz):
            return self._context.fdiv(int(value.numerator), int(value.denominator))
        return self._context.convert(value)

    def floor(self, value: Any) -> int:
        return int(self._context.floor(value))

    def array(self, values: object) -> Array:
        return _elementwise(self.number, np.asarray(values, dtype=object))

    def exp(self, x: object) -> Array:
        return _elementwise(self._context.exp, self.array(x))

    def log(self, x: object) -> Array:
        return _elementwise(self._context.ln, self.array(x))

    def root(self, x: object, degree: int = 2) -> Array:
        return _elementwise(lambda value: self._context.root(value, degree), self.array(x))

    def binomial(self, n: object, k: object) -> Array:
        return _elementwise(self._context.binomial, self.array(n), self.array(k))

    def round_up(self, x: object, places: int = 9) -> Array:
        """The least decimals of this many places that are not below x, as exact rationals."""
        scale = 10**places
        return _elementwise(lambda value: fmpq(int(self._context.ceil(value * scale)), scale), self.array(x))


def _elementwise(function: Callable[..., Any], *arrays: Array) -> Array:
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype=object)


REALS = Precision()
"""The precision of the bounds and confidence intervals."""


def rounded_up(x: object) -> fmpq:
    """One real number as a nine-place decimal that is not below it."""
    result: fmpq = REALS.round_up(x).item()
    return result
