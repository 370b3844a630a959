"""The ζ enumerator in place of Definition 5's `zeta_symmetric`. Outside its domain, it refuses."""

from verify.claimfiles.loading import packaged
from verify.kernel.errors import InputError, Undecided
from verify.kernel.limits import spend
from verify.kernel.operations import Value
from verify.kernel.terms import Term
from verify.routines import zeta

_CALL_WORK = 10**5


def _is_symmetric(p: int, ell: int, z: int) -> bool:
    try:
        zeta.check_parameters(p, ell, z)
    except InputError as error:
        raise Undecided(f"the zeta enumerator does not apply: {error}") from None
    spend(_CALL_WORK + p ** (ell - 1))
    return zeta.is_symmetric(p, ell, z)


def stand_ins() -> dict[Term, Value]:
    definition = packaged("ops.definition5").module.definitions["zeta_symmetric"]()
    return {definition: lambda p: lambda ell: lambda z: _is_symmetric(p, ell, z)}
