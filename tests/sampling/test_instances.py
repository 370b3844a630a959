from itertools import combinations

import networkx as nx
import numpy as np
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.sampling.functions import ByOverlaps
from verify.sampling.hard_instances import compact_coverage, hidden_oxs, symmetric_coverage
from verify.sampling.samplers import feasible_sets
from verify.sampling.samples import Sets


@given(st.sets(st.integers(0, 19)), st.sets(st.integers(0, 11)), st.integers(1, 4))
def test_matching_gives_the_formula_of_theorem_3(chosen, good, ell):
    bad = set(range(12)) - good
    assert hidden_oxs(20, 12, good, ell).value(chosen) == len(chosen & good) + min(len(chosen & bad), ell)


def test_compact_parts_agree_up_to_ell_and_differ_beyond():
    family = compact_coverage(30, 7, 2, (7, 4, 2))
    good, bad = family.functions
    assert nx.is_bipartite(good.graph)
    for size in range(4):
        small = Sets.of(30, combinations(range(7), size))
        assert bad.explains(good(small))
    assert good.value(range(7)) > bad.value(range(7))


def test_blind_value_against_enumeration():
    for family in (compact_coverage(10, 5, 2, (5, 2)), symmetric_coverage(12, 6, 2, 2)):
        sets = Sets.of(family.n, combinations(range(family.n), family.k))
        first, second = (function(sets) for function in family.functions)
        assert max(first.value(i) + second.value(i) for i in range(len(sets))) / 2 <= family.blind_value


def test_samples_reveal_the_good_part_when_the_ground_set_is_small():
    family = symmetric_coverage(200, 24, 3, 2)
    sets = feasible_sets(np.random.default_rng(0), 200, 24, 100)
    assert [family.revealed_part(function(sets)) for function in family.functions] == [0, 1, 2]
    assert family.revealed_part(family.all_bad(sets)) is None


def test_mean_marginals_against_enumeration():
    function = ByOverlaps(7, (range(3), lambda y: fmpq(y * y, 3)), (range(2, 6), lambda y: min(y, 2)))
    for element, claimed in enumerate(function.mean_marginals(4)):
        others = list(combinations(set(range(7)) - {element}, 3))
        assert claimed == sum(function.value([*s, element]) - function.value(s) for s in others) / len(others)
