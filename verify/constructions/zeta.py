"""The exhaustive test of Lemma 9: is the compact coverage function ζ^z symmetric on small sets?"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.progress import progress
from verify.routines import zeta as enumerator

if TYPE_CHECKING:
    from verify.rationals import Number

_QUICK = 10**7
"""With fewer polynomials than this, loading the progress bar would be a large part of the work."""


@dataclass(frozen=True)
class Level:
    """ζ^z for one z. `witness` is two sets of the least size that cover different numbers of children."""

    z: int
    children: int
    symmetric: bool
    witness: tuple[enumerator.Cover, enumerator.Cover] | None

    def document(self) -> dict[str, object]:
        """What `--json` prints for this z."""
        return vars(self) | {"witness": self.witness and [cover._asdict() for cover in self.witness]}


@dataclass(frozen=True)
class Zeta:
    p: int
    ell: int
    results: tuple[Level, ...]


def zeta(p: "Number", ell: "Number", z: "Number | None" = None) -> Zeta:
    """Test whether all sets of equal size, at most `ell`, cover equally many children of ζ^z over F_p.

    Every z from 1 to p is tested unless one is given. Raises InputError if p is not prime or z is out of
    range, and LimitError for a job too large.
    """
    p, ell = _whole(p, "p"), _whole(ell, "ell")
    enumerator.check_parameters(p, ell)
    levels = range(1, p + 1) if z is None else [_whole(z, "z")]
    results = []
    for level in progress(levels, "zeta") if p**ell > _QUICK else levels:
        witness = enumerator.witness(p, ell, level)
        results.append(Level(level, enumerator.children(p, ell, level), witness is None, witness))
    return Zeta(p, ell, tuple(results))


def _whole(value: "Number", name: str) -> int:
    """Plain digits are read here, as loading flint would take longer than most jobs do."""
    if type(value) is int or (
        isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 20
    ):
        return int(value)
    from verify.rationals import integer

    return integer(value, name)
