"""A construction's result: a measured rational, or a closed form in the parameters that were left out."""

from typing import TYPE_CHECKING, TypeAlias

from flint import fmpq

from verify.rationals import with_decimal

if TYPE_CHECKING:
    from sympy import Expr

Quantity: TypeAlias = "fmpq | Expr"


def describe(quantity: Quantity) -> str:
    return with_decimal(quantity) if isinstance(quantity, fmpq) else str(quantity)
