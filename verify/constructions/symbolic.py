"""What the closed forms share. Import it only when a parameter is left out: sympy is slow to load."""

from typing import Any

import sympy
from flint import fmpq

from verify.kernel.errors import LimitError

MAX_DIGITS = 500
"""The longest number that may enter a closed form."""


class LongPower(sympy.Function):  # type: ignore[misc]
    """A power of a rational that is too long to write out. `doit()` evaluates it."""

    def doit(self, **hints: object) -> Any:
        return sympy.Pow(*self.args)

    def _sympystr(self, printer: object) -> str:
        return "(({})**{})".format(*self.args)

    def _eval_evalf(self, prec: int) -> Any:
        base, exponent = self.args
        return sympy.Float(base, precision=prec + int(exponent).bit_length()) ** exponent


def power(base: Any, exponent: Any) -> Any:
    too_long = exponent.is_Integer and (base.q.bit_length() - 1) * exponent > 64
    return LongPower(base, exponent) if too_long else base**exponent


def parameter(name: str, value: fmpq | int | None, **assumptions: bool) -> Any:
    """The value, or a positive symbol in place of None."""
    return sympy.Symbol(name, positive=True, **assumptions) if value is None else to_sympy(value)


def to_sympy(value: fmpq | int) -> Any:
    value = fmpq(value)
    if max(abs(value.p), value.q) >= 10**MAX_DIGITS:
        raise LimitError(f"a closed form is limited to numbers of {MAX_DIGITS} digits; give every parameter")
    return sympy.Rational(int(value.p), int(value.q))
