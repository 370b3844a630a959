"""Real numbers known only to lie in a small ball. A comparison is certain, or it raises."""

from typing import NoReturn

from flint import arb, fmpq

from verify.kernel.errors import Undecided
from verify.kernel.limits import spend

PRECISION = 512  # bits
_BALL_WORK = 20


class Ball:
    __slots__ = ("ball",)

    def __init__(self, ball: arb) -> None:
        spend(_BALL_WORK)
        if not ball.is_finite():
            raise Undecided("ball arithmetic cannot bound a value")
        self.ball = ball

    def __add__(self, other: "Number") -> "Ball":
        return Ball(self.ball + enclose(other))

    def __mul__(self, other: "Number") -> "Ball":
        return Ball(self.ball * enclose(other))

    __radd__, __rmul__ = __add__, __mul__

    def compare(self, other: "Number") -> int:
        # A comparison of balls is False when it is unknown, so only a True is believed.
        difference = self.ball - enclose(other)
        for sign, certain in ((1, difference > 0), (-1, difference < 0), (0, difference.is_zero())):
            if certain:
                return sign
        raise Undecided(f"two numbers agree to {PRECISION} bits, and ball arithmetic cannot compare them")

    def __le__(self, other: "Number") -> bool:
        return self.compare(other) <= 0

    def __lt__(self, other: "Number") -> bool:
        return self.compare(other) < 0

    def __ge__(self, other: "Number") -> bool:
        return self.compare(other) >= 0

    def __gt__(self, other: "Number") -> bool:
        return self.compare(other) > 0

    def __eq__(self, other: object) -> bool:
        assert isinstance(other, int | fmpq | Ball)
        return self.compare(other) == 0

    def __hash__(self) -> NoReturn:
        raise Undecided("an inexact number cannot be looked up in a set or a table")


Number = int | fmpq | Ball


def enclose(x: Number) -> arb:
    return x.ball if isinstance(x, Ball) else arb(x)
