"""The ζ enumerator means what Definition 5 says, and stands in for nothing else."""

import pytest

from verify.claimfiles.loading import packaged
from verify.kernel.certificate import Certificate
from verify.kernel.checker import check
from verify.kernel.errors import LimitError, Rejected, Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.routines import stand_ins

DEFINITION = packaged("ops.definition5").module.definitions["zeta_symmetric"]()
MAP = packaged("ops.lemma9").entries["small_primes"]


def fast(p, ell, z):
    return Evaluator(stand_ins(["zeta"]))(DEFINITION)(p)(ell)(z)


def certificate(formula, old="", new=""):
    """A certificate by the routine, with the packaged definitions after one change to their text."""
    definitions = MAP.source().rpartition("@claim\n")[0]
    assert not old or definitions.count(old) == 1
    source = f"{definitions.replace(old, new)}@claim\ndef mine():\n    show({formula})\n"
    evidence = {"statement": "evaluate", "instance": "evaluate"}
    return Certificate(
        id="mine", verdict="proved", source=source, evidence=evidence, trusted_routines=["zeta"]
    )


@pytest.mark.parametrize(
    ("p", "ell"),
    [(p, ell) for p in (2, 3, 5, 7) for ell in (1, 2, 3)] + [(2, 5), (3, 4), (5, 4), (11, 2)],
)
def test_it_agrees_with_the_evaluator(p, ell):
    plain = Evaluator()(DEFINITION)(p)(ell)
    assert [fast(p, ell, z) for z in range(1, p + 1)] == [plain(z) for z in range(1, p + 1)]


@pytest.mark.parametrize(("z", "symmetric"), [(8, False), (9, True)])
def test_it_agrees_where_symmetry_returns(z, symmetric):
    assert fast(11, 3, z) is Evaluator()(DEFINITION)(11)(3)(z) is symmetric


@pytest.mark.parametrize("arguments", [(6, 2, 2), (1, 1, 1), (-7, 3, 4), (7, 0, 1), (7, 3, 0), (7, 3, 8)])
def test_it_refuses_what_is_outside_its_domain(arguments):
    with pytest.raises(Undecided, match="does not apply"):
        fast(*arguments)


@pytest.mark.parametrize("arguments", [(257, 2, 2), (31, 7, 2), (7, 10**9, 2)])
def test_it_refuses_what_is_too_large(arguments):
    with pytest.raises(LimitError):
        fast(*arguments)


def test_it_stands_in_within_a_certificate():
    """The evaluator alone could not list these 23^6 polynomials."""
    assert check(certificate("zeta_symmetric(23, 6, 21)"), lemma=None).trusted_routines == {"zeta"}
    with pytest.raises(Rejected, match="False"):
        check(certificate("zeta_symmetric(23, 6, 20)"), lemma=None)


@pytest.mark.parametrize(
    "change",
    [
        ("for size in range(l + 1)", "for size in range(l)"),
        (" if one_to_one(p, l, a, range(z))", " if False"),
        ("return x % p", "return x % 1"),
    ],
    ids=["its body", "a definition that it uses", "an opaque one"],
)
def test_the_same_name_with_another_meaning_is_evaluated(change):
    check(certificate("not zeta_symmetric(7, 3, 4)"), lemma=None)
    check(certificate("zeta_symmetric(7, 3, 4)", *change), lemma=None)
    with pytest.raises(Rejected, match="False"):
        check(certificate("not zeta_symmetric(7, 3, 4)", *change), lemma=None)
