"""The analyzer against the definitions, evaluated directly, on tables that are hard on a filter."""

import random
import re
from itertools import combinations, product
from math import prod

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.routines import table_properties, table_ratios
from verify.routines.table import Table
from verify.setfunctions.analysis import analyze

HUGE, TINY = fmpq(10) ** 400, fmpq(1, 10**30)


def mask(members):
    return sum(1 << e for e in members)


def members(s):
    return [e for e in range(s.bit_length()) if s >> e & 1]


def gain(f, e, s):
    return f[s | 1 << e] - f[s]


def least(pairs):
    return min([fmpq(1), *(x / y for x, y in pairs if y > 0)])


def joint(f, s, t):
    return sum(gain(f, e, s) for e in members(t)), f[s | t] - f[s]


def small_table(draw, n):
    """A monotone table of small integers, so with many ties."""
    sets, style = range(1 << n), draw.choice(["walk", "cover", "size", "add", "max", "product", "dummy"])
    weights = [draw.randrange(4) for _ in range(n)]
    if style == "cover":
        items = [draw.randrange(1 << n) for _ in range(n + 2)]
        return [sum(bool(s & item) for item in items) for s in sets]
    if style == "size":
        return [sum(weights[: s.bit_count()]) + s.bit_count() for s in sets]
    if style == "add":
        return [sum(weights[e] for e in members(s)) for s in sets]
    if style == "max":
        clauses = [[draw.randrange(4) for _ in range(n)] for _ in range(3)]
        return [max(sum(clause[e] for e in members(s)) for clause in clauses) for s in sets]
    if style == "product":
        return [prod(1 + 10 ** (9 * weights[e]) for e in members(s)) for s in sets]
    f, smallest = [0], draw.randrange(2)
    for s in sets[1:]:
        f.append(max(f[s ^ 1 << e] for e in members(s)) + draw.randint(smallest, 4))
    return [f[s & ~1] for s in sets] if style == "dummy" else f


def hard_table(seed, n):
    draw = random.Random(seed)
    unlike = fmpq(3**2600 + 2, 3**2600 + 1)  # too long for a common denominator
    first, second = draw.choice(
        [(1, 0), (1, 1), (1, TINY), (HUGE, 1), (HUGE, 0), (1, 1 / HUGE), (2**57, 1), (2**40, 1), (unlike, 0),
         (unlike, TINY), (1, -TINY), (1, -1), (2**61 + 1, -1), (unlike, -1), (3**40, 2**63)]
    )  # fmt: skip
    offset = draw.choice([0, 0, 0, 0, 1, -3, HUGE])
    pairs = zip(small_table(draw, n), small_table(draw, n), strict=True)
    return [fmpq(x) * first + fmpq(y) * second + offset for x, y in pairs]


def check_properties(f, n, result):
    sets = range(1 << n)
    bends = [
        gain(f, i, s | 1 << j) - gain(f, i, s)
        for i, j in combinations(range(n), 2)
        for s in sets
        if not s & mask([i, j])
    ]
    worst = {
        "monotone": max(-gain(f, e, s) for e in range(n) for s in sets),
        "submodular": max([0, *bends]),
        "supermodular": -min([0, *bends]),
        "subadditive": max(f[a | b] - f[a] - f[b] for a in sets for b in range(a + 1)),
    }
    for name, amount in worst.items():
        assert result.properties[name] == (amount <= 0), name
        assert amount <= 0 or result.witnesses[name].amount == amount, name
    for witness in result.witnesses.values():
        if witness.right:
            sides = [sum(f[mask(s)] for s in side) for side in (witness.left, witness.right)]
            assert sides[0] - sides[1] == witness.amount > 0
    weights = {
        t: -sum((-1) ** (t ^ u).bit_count() * f[sets[-1] ^ u] for u in sets if u & t == u) for t in sets[1:]
    }
    assert result.properties["coverage"] == (f[0] == 0 and min(weights.values()) >= 0)
    if result.properties["coverage"]:
        items = [(mask(item["set"]), item["weight"]) for item in result.coverage_weights]
        assert all(f[s] == sum((weight for t, weight in items if s & t), fmpq(0)) for s in sets)
    elif f[0] == 0:
        witness = result.witnesses["coverage"]
        size = int(limit[1]) if (limit := re.search(r"at most (\d+)", witness.reason)) else n
        rivals = [w for t, w in weights.items() if t.bit_count() <= size]
        assert -witness.amount == weights[mask(witness.left[0])] <= min(rivals)


def check_greedy(f, n, k, result):
    reached, run = {0}, []
    for _ in range(k):
        run.append(max((e for e in range(n) if e not in run), key=lambda e: f[mask([*run, e])]))
        options = [[s | 1 << e for e in range(n) if not s >> e & 1] for s in reached]
        reached = {t for grown in options for t in grown if f[t] == max(f[u] for u in grown)}
    assert (result.attained_at["greedy"]["run"], result.greedy) == (run, f[mask(run)])
    assert result.greedy_worst == min(f[s] for s in reached)
    worst = result.attained_at["greedy_worst"]["run"]
    for t, e in enumerate(worst):
        assert gain(f, e, mask(worst[:t])) == max(
            gain(f, i, mask(worst[:t])) for i in {*range(n)} - {*worst[:t]}
        )
    assert result.optimum == max(f[s] for s in range(1 << n) if s.bit_count() <= k)
    return run


def check_parameters(f, n, run, result):
    k, sets = len(run), range(1 << n)
    nested = [(a, b) for b in sets for a in range(b + 1) if a & b == a]
    budgets = [mask(omega) for omega in combinations(range(n), k)]
    passed = [mask(run[:t]) for t in range(k)]
    assert result.gamma == least(joint(f, a, b ^ a) for a, b in nested)
    assert 1 - result.alpha == least(
        (gain(f, e, b), gain(f, e, a)) for a, b in nested for e in members(sets[-1] ^ b)
    )
    assert 1 - result.total_curvature == least(
        (gain(f, e, sets[-1] ^ 1 << e), gain(f, e, 0)) for e in range(n)
    )
    assert result.gamma_greedy == least(joint(f, s, omega) for s in passed for omega in budgets)
    assert 1 - result.alpha_greedy == least(
        (gain(f, e, s | omega), gain(f, e, s))
        for s, e in zip(passed, run[:-1], strict=False)
        for omega in budgets
        if not omega >> e & 1
    )
    for name, at in result.attained_at.items():
        if "base" in at:
            assert least([joint(f, mask(at["base"]), mask(at["added"]))]) == getattr(result, name)
        if "element" in at:
            x, y = (gain(f, at["element"], mask(at[key])) for key in ("larger", "smaller"))
            assert set(at["smaller"]) <= set(at["larger"]) and 1 - x / y == getattr(result, name)
    assert result.greedy_worst - f[0] >= result.guarantee * (result.optimum - f[0])
    assert result.greedy - f[0] >= result.guarantee_greedy * (result.optimum - f[0])
    assert result.guarantee_greedy >= result.guarantee


def check_everything(seed, n):
    f, k = hard_table(seed, n), 1 + seed % n
    result = analyze(f, k=k)
    check_properties(f, n, result)
    run = check_greedy(f, n, k, result)
    if result.properties["monotone"]:
        check_parameters(f, n, run, result)
    else:
        assert result.alpha is result.gamma is result.total_curvature is result.guarantee is None


@settings(max_examples=300)
@given(st.integers(0, 2**32), st.integers(1, 5))
def test_small_tables_agree_with_the_definitions(seed, n):
    check_everything(seed, n)


@pytest.mark.parametrize("seed", range(12))
def test_larger_tables_agree_with_the_definitions(seed):
    check_everything(seed, 7)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("scale", [1, 2**40, 2**70])
def test_the_worst_union_is_found_across_the_high_bits(seed, scale):
    draw, n = random.Random(seed), 8
    f = [scale * (20 + draw.randrange(22)) + draw.randrange(3) for _ in range(1 << n)]
    f = f if seed % 2 else [value + 22 * scale * s.bit_count() for s, value in enumerate(f)]
    worst = max(f[a | b] - f[a] - f[b] for a, b in product(range(1 << n), repeat=2))
    found = table_properties.union_excess(Table(f), monotone=seed % 2 == 0, submodular=False)
    assert (found.amount if found else 0) == max(worst, 0)


@given(st.integers(0, 2**32), st.integers(0, 31), st.sampled_from([1, 3**50]))
def test_the_worst_union_is_found_beside_additive_elements(seed, additive, scale):
    base = hard_table(seed, 5)
    f = [base[s & ~additive] + scale * (s & additive) for s in range(32)]
    table = Table(f)
    monotone = table_properties.decrease(table) is None
    worst = max(f[a | b] - f[a] - f[b] for a, b in product(range(32), repeat=2))
    for supermodular in {False, table_properties.bends(table)[1] is None}:
        found = table_properties.union_excess(table, monotone, False, supermodular)
        assert (found.amount if found else 0) == max(worst, 0)


@pytest.mark.parametrize("bump", [0, 1, -1])
def test_one_unit_among_thousands_of_ties_is_seen(bump):
    draw, n = random.Random(1), 11
    rows = [[draw.randrange(10**25) for _ in range(n)] for _ in range(2)]
    f = [sum(max([0, *(row[e] for e in members(s))]) for row in rows) for s in range(1 << n)]
    f[-1] += bump
    result = analyze(f)
    assert result.properties["monotone"] == (bump >= 0)
    assert result.properties["submodular"] == (bump <= 0)
    assert bump <= 0 or (result.witnesses["submodular"].amount, result.gamma) == (1, 0)


@given(st.integers(0, 2**32))
def test_gross_substitutes_agrees_with_the_exchange_property(seed):
    n, draw = 4, random.Random(seed)
    items = [draw.randrange(1 << n) for _ in range(draw.randint(1, 4))]
    f = [sum(bool(s & item) for item in items) for s in range(1 << n)]
    exchanges = all(
        any(
            f[a] + f[b] <= f[a ^ 1 << i | back] + f[(b | 1 << i) ^ back]
            for back in [0, *(1 << j for j in members(b & ~a))]
        )
        for a, b in product(range(1 << n), repeat=2)
        for i in members(a & ~b)
    )
    assert analyze(f).properties["gross_substitutes"] == exchanges


@given(st.lists(st.lists(st.integers(0, 5), min_size=4, max_size=4), min_size=1, max_size=4))
def test_a_maximum_of_additive_functions_is_xos(clauses):
    assert analyze(lambda s: max(sum(clause[e] for e in s) for clause in clauses), n=4).properties["xos"]


def test_a_subadditive_function_need_not_be_xos():
    result = analyze([0, 1, 1, 1, 1, 1, 1, 2])
    assert result.properties["subadditive"] and not result.properties["xos"]
    assert (result.witnesses["xos"].left, result.witnesses["xos"].amount) == ([[0, 1, 2]], fmpq(1, 2))


@pytest.mark.parametrize("seed", range(120))  # about one draw in 25 misorders the gains that matter
def test_curvature_where_the_rough_copy_misorders_the_largest_gains(seed):
    draw, n, by_size = random.Random(seed), 5, [0, 2, 7, 10, 13, 14]
    f = [(by_size[s.bit_count()] << 70) + draw.randrange(1 << 17) for s in range(1 << n)]
    pairs = [(a, b) for a, b in product(range(1 << n), repeat=2) if a & b == a]
    ratios = [fmpq(gain(f, e, b), gain(f, e, a)) for a, b in pairs for e in range(n) if not b >> e & 1]
    assert table_ratios.generalized_curvature(Table(f)).value == 1 - min(ratios)
