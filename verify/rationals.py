"""Users' numbers in, as exact rationals; rationals out, as decimals."""

import numbers
import re
import reprlib
from decimal import Decimal
from fractions import Fraction
from math import floor, log10
from typing import TypeAlias

from flint import fmpq, fmpz

from verify.kernel.errors import InputError, LimitError

Number: TypeAlias = int | str | Fraction | Decimal | fmpz | fmpq

MAX_DIGITS = 10_000
"""The most digits of a numerator or a denominator, and the largest exponent of ten."""

_TOO_LARGE = fmpz(10) ** MAX_DIGITS
_TEXT = re.compile(
    r"""(?P<sign>[-+−]?)
    (?: (?P<numerator>\d+) \s*/\s* (?P<denominator>\d+)
      | (?=\.?\d) (?P<whole>\d*) (?:\.(?P<places>\d*))? (?:[eE](?P<exponent>[-+]?\d+))? )""",
    re.ASCII | re.VERBOSE,
)


def rational(value: Number, name: str = "the value") -> fmpq:
    """Read an exact number, or text such as "3", "-1/3", "0.1" or "2.5e-30", exactly as written.

    `name` says in a message which number was wrong. Raises InputError for anything else, a float included
    (what was meant by it is lost), and LimitError past MAX_DIGITS.
    """
    if isinstance(value, str | Decimal):
        result = _from_text(str(value).strip(), name)
    elif isinstance(value, fmpq | fmpz):
        result = fmpq(value)
    elif isinstance(value, numbers.Rational) and not isinstance(value, bool):
        result = fmpq(int(value.numerator), int(value.denominator))
    else:
        raise InputError(
            f"{name} must be exact (an int, a Fraction, or text such as '0.1'), "
            f"not the {type(value).__name__} {reprlib.repr(value)}"
        )
    if abs(result.p) >= _TOO_LARGE or result.q >= _TOO_LARGE:
        raise _past_limit(name)
    return result


def integer(value: Number, name: str, least: int | None = None) -> int:
    """Read a whole number as `rational` does; it must not be below `least`."""
    result = rational(value, name)
    if result.q != 1:
        raise InputError(f"{name} must be a whole number, not {brief(result)}")
    if least is not None and result < least:
        raise InputError(f"{name} must be at least {least}, not {brief(result)}")
    return int(result.p)


def decimal(value: fmpq | int, digits: int = 6) -> str:
    """The value rounded to `digits` significant digits, whatever its size: "0.703704", "1.5e+400"."""
    size = abs(fmpq(value))
    if size == 0:
        return "0"
    # Shift the point until a few digits more than are wanted stand before it; the first of them rounds.
    shift = digits + 2 - floor((size.p.bit_length() - size.q.bit_length()) * log10(2))
    power = fmpz(10) ** abs(shift)
    whole = str(size.p * power // size.q if shift > 0 else size.p // (size.q * power))
    leading = str(fmpz(whole[:digits]) + int(whole[digits] >= "5"))
    exponent = len(whole) - 1 - shift + len(leading) - digits  # 9.9999999 rounds up to one more digit
    leading = leading.rstrip("0")
    rounded = Decimal(f"{'-' if value < 0 else ''}{leading}e{exponent + 1 - len(leading)}")
    return format(rounded, "f" if -5 < exponent < digits else "e")


def brief(value: fmpq | int, width: int = 40) -> str:
    """The value for a reader: exact if that takes at most `width` characters, otherwise "≈ 0.703704"."""
    number = fmpq(value)
    if number.height_bits() <= 4 * width and len(exact := str(number)) <= width:  # a digit is under 4 bits
        return exact
    return f"≈ {decimal(number)}"


def with_decimal(value: fmpq | int, width: int = 40) -> str:
    """Like `brief`, with the decimal beside a fraction: "19/27 ≈ 0.703704", "1/2 = 0.5", "2"."""
    text = brief(value, width)
    if "/" not in text:
        return text
    rounded = decimal(value)
    return f"{text} {'=' if rational(rounded) == value else '≈'} {rounded}"


def _from_text(text: str, name: str) -> fmpq:
    if len(text) > 3 * MAX_DIGITS:
        raise _past_limit(name)
    parts = _TEXT.fullmatch(text)
    if parts is None:
        raise InputError(f"{name} must be a number such as 3, 1/3 or 0.25, not {reprlib.repr(text)}")
    if parts["numerator"]:
        denominator = fmpz(parts["denominator"])
        if denominator == 0:
            raise InputError(f"{name} divides by zero: {reprlib.repr(text)}")
        size = fmpq(fmpz(parts["numerator"]), denominator)
    else:
        places = parts["places"] or ""
        exponent = fmpz((parts["exponent"] or "0").removeprefix("+"))
        if abs(exponent) > MAX_DIGITS:
            raise _past_limit(name)
        size = fmpz(parts["whole"] + places) * fmpq(10) ** (int(exponent) - len(places))
    return size if parts["sign"] in ("", "+") else -size


def _past_limit(name: str) -> LimitError:
    return LimitError(f"{name} is past the limit of {MAX_DIGITS:,} digits")
