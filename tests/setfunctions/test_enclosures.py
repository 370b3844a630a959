"""Tables that start from floats, against the same tables computed exactly."""

import operator
import random
from itertools import product

import numpy as np
import pytest
from flint import fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from verify.setfunctions import enclosures, from_minors
from verify.setfunctions.analysis import analyze
from verify.setfunctions.doubled import Doubled
from verify.setfunctions.kinds import Options, load

KINDS = ["a-optimal", "determinantal", "regression"]
seeds = st.integers(0, 2**32)


def exactly(numbers):
    pairs = zip(numbers.high.tolist(), numbers.low.tolist(), strict=True)
    return [fmpq(*high.as_integer_ratio()) + fmpq(*low.as_integer_ratio()) for high, low in pairs]


def data(seed, kind, n):
    """Of any scale and length of digits; some vectors are repeated, nearly parallel, orthogonal or zero."""
    draw = random.Random(seed)
    top, scale = 10 ** draw.choice([1, 3, 12]), fmpq(10) ** draw.choice([-5, -2, 0, 0, 0, 1, 2, 4])
    count, width = (n + 1, n + 4) if kind == "regression" else (n, draw.choice([1, 2, 5, 12]))
    vectors = [[fmpq(draw.randint(-top, top), top) * scale for _ in range(width)] for _ in range(count)]
    i, j = draw.sample(range(n), 2)
    match draw.randrange(7):
        case 0:
            vectors[i] = vectors[j]
        case 1:
            vectors[i] = [x + scale * draw.randint(-9, 9) / 10**5 for x in vectors[j]]
        case 2:
            vectors[i] = [fmpq(0)] * width
        case 3:
            vectors = [[x * ((e == i) == (c == 0)) for c, x in enumerate(v)] for e, v in enumerate(vectors)]
    rows = np.array(vectors, object)
    if kind == "a-optimal":
        unit = all(map(any, vectors)) and draw.random() < 0.3
        return rows, {
            "beta": draw.choice(["1", "0.3"]),
            "sigma": draw.choice(["1", "7/3"]),
            "normalize": unit or None,
        }
    return (rows.T, {}) if kind == "regression" else (rows @ rows.T, {"sigma": draw.choice(["1", "7/3"])})


@given(seeds, st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv]))
def test_each_operation_keeps_its_error_bound(seed, operation):
    draw = random.Random(seed)
    first = [draw.choice([-1, 1]) * (draw.getrandbits(draw.randint(60, 200)) + 2**59) for _ in range(30)]
    second = [draw.choice([-x, x, 2**130]) + draw.getrandbits(draw.choice([3, 58, 130])) for x in first]
    left, right = (Doubled.of(np.array(side, object)) for side in (first, second))
    assert all(
        abs(x - whole) <= fmpq(abs(whole), 2**106) for x, whole in zip(exactly(left), first, strict=True)
    )
    for x, y, found in zip(exactly(left), exactly(right), exactly(operation(left, right)), strict=True):
        size = abs(x) + abs(y) if operation in (operator.add, operator.sub) else abs(operation(x, y))
        assert abs(found - operation(x, y)) <= size / 2**101


@pytest.mark.parametrize("n", [1, 2, 5, 13])
def test_sums_over_the_sets_one_smaller(n):
    values = np.random.default_rng(n).integers(0, 1000, 1 << n).astype(float)
    expected = [sum(values[s ^ 1 << e] for e in range(n) if s >> e & 1) for s in range(1 << n)]
    assert enclosures.one_smaller(Doubled(values, 0 * values)).high.tolist() == expected


@settings(max_examples=150)
@given(seeds, st.sampled_from(KINDS), st.integers(2, 8))
def test_the_enclosure_holds_the_exact_values(seed, kind, n):
    rows, options = data(seed, kind, n)
    objective, _ = load(rows, kind, Options(**options))
    assume(enclosure := objective.enclosure())
    for value, centre in zip(objective.scaled_values(), exactly(enclosure.centres), strict=True):
        assert abs(value / enclosure.factor - centre) <= fmpq(*float(enclosure.radius).as_integer_ratio())


@settings(max_examples=50)
@given(seeds, st.sampled_from(KINDS), st.sampled_from([0, 3]))
def test_the_rough_copy_and_every_result_are_those_of_the_exact_table(seed, kind, singly):
    rows, options = data(seed, kind, 9)
    objective, _ = load(rows, kind, Options(**options))
    assume(table := objective.enclosed_table())
    floors = [int((fmpq(value) / table.unit).floor()) for value in objective.scaled_values()]
    assert table.rough.tolist() == [floor - min(floors) for floor in floors]

    plain = analyze(rows, kind, k=3, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(from_minors, "_LEAST_ENCLOSED", 1)
        patch.setattr(enclosures, "_SINGLY_BITS", singly)
        fast = analyze(rows, kind, k=3, **options)
    listed = analyze([objective.value([e for e in range(9) if s >> e & 1]) for s in range(512)], k=3)
    for result, key in product((plain, fast), vars(listed).keys() - {"witnesses", "attained_at", "notes"}):
        assert getattr(result, key) == getattr(listed, key), key
    amounts = [{name: found.amount for name, found in result.witnesses.items()} for result in (plain, fast)]
    assert amounts[0] == amounts[1]


@pytest.mark.parametrize("kind", KINDS)
def test_generic_data_needs_no_whole_exact_table(kind, monkeypatch):
    vectors = np.random.default_rng(1).integers(-999, 999, (17, 30)).astype(object) * fmpq(1, 4000)
    rows = {"a-optimal": vectors * 4, "determinantal": vectors @ vectors.T, "regression": vectors.T}[kind]
    monkeypatch.setattr(from_minors, "eliminate", lambda *_: pytest.fail("the whole table was computed"))
    result = analyze(rows, kind, k=3)
    objective, _ = load(rows, kind, Options())
    base, added = result.attained_at["gamma"].values()
    start = objective.value(base)
    gains = sum(objective.value([*base, e]) - start for e in added)
    assert gains == result.gamma * (objective.value(base + added) - start)


@pytest.mark.parametrize("rows", [[[10**30, 1], [1, 1]], [[10**5, 0], [10**5, 0], [10**6, 1]]])
def test_floats_are_not_used_where_the_bound_does_not_apply(rows):
    assert load(rows, "a-optimal", Options(sigma="0.5"))[0].enclosure() is None
