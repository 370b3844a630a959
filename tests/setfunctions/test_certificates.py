"""Certificates of an analysis, and the routine that stands in for the evaluator."""

import json
import re

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.kernel.claims import library
from verify.kernel.errors import LimitError, Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import budget
from verify.routines.table_stand_ins import stand_ins
from verify.setfunctions.analysis import analyze

PROPERTIES = ("monotone", "submodular", "supermodular", "subadditive", "coverage")
PARAMETERS = ("generalized_curvature_at_most", "submodularity_ratio_at_least")


def bumpy(chosen):
    return min(len(chosen), 3) ** 2 + sum(chosen) % 2 + 2 * len(chosen)


@pytest.mark.parametrize(("n", "routines"), [(4, []), (9, ["table"])])
def test_a_certificate_checks_and_no_altered_one_does(cli, tmp_path, n, routines):
    path = analyze(bumpy, n=n, k=3, out=tmp_path).certificate
    document = json.loads(path.read_text())
    assert cli("check", path).code == 0
    assert document.get("trusted_routines", []) == routines
    changes = [
        (rf"    {name} = .*", rf"\g<0> {sign} 1/10**30") for name in ("alpha", "gamma") for sign in "+-"
    ]
    changes += [(rf"    {name} = .*", r"\g<0> + 1") for name in ("optimum", "guarantee", "total_curvature")]
    changes += [
        (r"show\(monotone", "show(not monotone"),
        ("not submodular", "submodular"),
        (r"\[\[0,", "[[1,"),
    ]
    for pattern, replacement in changes:
        path.write_text(json.dumps(document | {"source": re.sub(pattern, replacement, document["source"])}))
        assert cli("check", path).code == 1, pattern


@pytest.mark.parametrize(
    "values",
    [
        [5, 5],
        [0, 2, 1, -1],
        [0, 1, 1, 10**5000],
        ["0", "1/3", "1/3", "1/2"],
        [fmpq(0), 1 - fmpq(1, 3**3000), 1 - fmpq(1, 7**2000), fmpq(3)],
    ],
)
def test_odd_tables_are_certified(cli, tmp_path, values):
    analyze(values, k=1, out=tmp_path)
    assert cli("check", tmp_path).code == 0


def test_names_stay_text(cli, tmp_path):
    result = analyze(len, names=['"""\nshow(False)', "\\\u202e'"], k=1, out=tmp_path)
    assert cli("check", tmp_path).code == 0
    assert "\u202e" not in str(result)


@given(st.lists(st.integers(-1, 2), min_size=8, max_size=8), st.booleans(), st.integers(-1, 7))
def test_stand_ins_mean_what_the_definitions_say(steps, cumulative, sixths):
    ground = frozenset([-4, 2, 90])
    bit = dict(zip(ground, (1, 2, 4), strict=True))

    def f(chosen):
        mask = sum(bit[e] for e in chosen)
        return (
            sum(max(steps[s], 0) for s in range(1, 8) if s & mask == s) ** 2 % 50
            if cumulative
            else steps[mask]
        )

    plain, fast = Evaluator(), Evaluator(stand_ins())
    for name in PROPERTIES:
        assert fast(library()[name]())(f)(ground) == plain(library()[name]())(f)(ground), name
    for name in PARAMETERS:
        decide, bound = fast(library()[name]())(f)(ground), fmpq(sixths, 6)
        if plain(library()["monotone"]())(f)(ground):
            assert decide(bound) == plain(library()[name]())(f)(ground)(bound), name
        else:
            with pytest.raises(Undecided):
                decide(bound)


@pytest.mark.parametrize("f", [len, lambda s: 7, lambda s: min(len(s), 2), lambda s: len(s) ** 2, bumpy])
def test_stand_ins_turn_at_the_right_bound(f):
    plain, fast, ground = Evaluator(), Evaluator(stand_ins()), frozenset(range(4))
    result = analyze(f, n=4)
    for name, value in zip(PARAMETERS, (result.alpha, result.gamma), strict=True):
        for bound in (value - fmpq(1, 10**30), value, value + fmpq(1, 10**30)):
            assert fast(library()[name]())(f)(ground)(bound) == plain(library()[name]())(f)(ground)(bound)


def test_the_routine_refuses_what_is_past_its_limits():
    fast = Evaluator(stand_ins())
    with pytest.raises(LimitError, match="elements"):
        fast(library()["monotone"]())(len)(frozenset(range(60)))
    with pytest.raises(LimitError, match="work"), budget(10**6):
        fast(library()["monotone"]())(len)(frozenset(range(20)))
