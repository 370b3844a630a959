from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq, fmpz
from hypothesis import given
from hypothesis import strategies as st

from verify.kernel.errors import InputError, LimitError
from verify.rationals import decimal, integer, rational, with_decimal


@pytest.mark.parametrize(
    "value", ["-1/4", " -2 / 8 ", "−0.25", "-.25", "-25e-2", "-0.025E+1", Fraction(-1, 4), Decimal("-0.25")]
)
def test_every_spelling_reads_the_same(value):
    assert rational(value) == fmpq(-1, 4)


@pytest.mark.parametrize("value", [7, "+007", "7.", "14/2", fmpz(7), fmpq(7), np.int64(7)])
def test_whole_numbers(value):
    assert type(integer(value, "k")) is int
    assert integer(value, "k") == 7


@pytest.mark.parametrize(
    "value",
    ["", ".", "e5", "1 2", "1,5", "1_0", "1/0", "1/-2", "0x10", "nan", "inf", "٣", "1\n2", 0.5, True, None],
)
def test_anything_else_is_named_in_one_line(value):
    with pytest.raises(InputError, match=r"\Aalpha [^\n]*\Z"):
        rational(value, "alpha")


def test_the_limit_on_digits():
    assert rational("9" * 10_000) == fmpz(10) ** 10_000 - 1
    for value in "9" * 10_001, "1e999999999999", "1e-10000", "1" * 10**6, fmpq(1, 10**10_000):
        with pytest.raises(LimitError):
            rational(value)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("0", "0"),
        ("-1/2", "-1/2 = -0.5"),
        ("19/27", "19/27 ≈ 0.703704"),
        ("99999999/10000000", "99999999/10000000 ≈ 10"),
        ("15e399", "≈ 1.5e+400"),
        ("1e-5000", "≈ 1e-5000"),
    ],
)
def test_printing(value, text):
    assert with_decimal(rational(value)) == text


@given(st.fractions(), st.integers(-500, 500))
def test_text_reads_back_and_decimals_are_close(fraction, exponent):
    value = rational(fraction) * fmpq(10) ** exponent
    assert rational(str(value)) == value
    assert abs(rational(decimal(value)) - value) <= abs(value) / 200_000


@given(
    st.integers() | st.sampled_from([999_999_5, 125, 10**30 - 1]),
    st.integers(1) | st.just(1000),
    st.integers(1, 20),
)
def test_decimals_round_half_up(numerator, denominator, digits):
    expected = Context(digits, ROUND_HALF_UP).divide(numerator, denominator)
    assert Decimal(decimal(fmpq(numerator, denominator), digits)) == expected
