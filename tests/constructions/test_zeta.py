import subprocess
import sys
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.constructions.zeta import zeta
from verify.routines.zeta import children, is_symmetric, witness


def blocks_by_definition(p, ell, z):
    images = (
        {sum(a * x**i for i, a in enumerate(child)) % p for x in range(z)}
        for child in product(range(p), repeat=ell)
    )
    return [sum(1 << v for v in image) for image in images if len(image) == z]


def covered(blocks, elements):
    mask = sum(1 << e for e in elements)
    return sum(1 for block in blocks if block & mask)


@pytest.mark.parametrize(
    ("p", "ell"),
    [(p, ell) for p in (2, 3, 5, 7) for ell in (1, 2, 3, 4)]
    + [(2, 7), (3, 6), (5, 5), (11, 3), (11, 4), (13, 3)],
)
def test_agrees_with_the_definition(p, ell):
    for level in zeta(p, ell).results:
        blocks = blocks_by_definition(p, ell, level.z)
        uneven = (
            s for s in range(ell + 1) if len({covered(blocks, S) for S in combinations(range(p), s)}) > 1
        )
        size = next(uneven, None)
        assert level.children == len(blocks)
        assert level.symmetric == is_symmetric(p, ell, level.z) == (size is None) == (level.witness is None)
        if level.witness:
            assert level.witness[0].covered != level.witness[1].covered
            for cover in level.witness:
                assert (len(set(cover.set)), covered(blocks, cover.set)) == (size, cover.covered)


@pytest.mark.parametrize(
    ("p", "ell", "failing"),
    [
        (7, 6, []),
        (11, 5, [6, 7]),
        (11, 6, [7, 8]),
        (13, 6, range(7, 11)),
        (17, 3, [4, 5, 6, 7, *range(9, 15)]),
        (23, 6, range(7, 21)),
        (31, 4, range(5, 29)),
        (251, 2, []),
    ],
)
def test_where_symmetry_fails(p, ell, failing):
    assert [z for z in range(1, p + 1) if not is_symmetric(p, ell, z)] == list(failing)


@settings(max_examples=25)
@given(st.sampled_from([(5, 4), (7, 4), (17, 3), (19, 3), (29, 2)]), st.data())
def test_levels_may_be_asked_for_in_any_order(job, data):
    for z in data.draw(st.lists(st.integers(1, job[0]), min_size=2, max_size=2)):
        blocks = blocks_by_definition(*job, z)
        assert children(*job, z) == len(blocks)
        assert all(covered(blocks, cover.set) == cover.covered for cover in witness(*job, z) or ())


def test_a_witness_at_the_largest_prime():
    (level,) = zeta(251, 3, 248).results
    lines = [sum(1 << (a * x + c) % 251 for x in (248, 249, 250)) for a in range(1, 251) for c in range(251)]
    assert level.children == len(lines)
    for cover in level.witness:
        assert cover.covered == len(lines) - lines.count(sum(1 << e for e in cover.set))


def test_json(cli):
    covers = [{"set": [0, 1, 2], "covered": 124}, {"set": [0, 1, 3], "covered": 120}]
    run = cli("zeta", "--p", 7, "--ell", 3, "--z", 4, "--json")
    assert run.code == 0
    assert run.json["results"] == [{"z": 4, "children": 126, "symmetric": False, "witness": covers}]


def test_text(cli):
    assert "{0, 1, 2} covers 124, {0, 1, 3} covers 120" in cli("zeta", "--p", 7, "--ell", 3).out
    assert cli("zeta", "--p", 3, "--ell", 1).out.count("no children") == 2


def test_numbers_in_other_forms():
    assert zeta(" 7", "3.0", "8/2") == zeta(7, 3, 4) == zeta("7", "3", "4")


def test_the_command_loads_neither_numpy_nor_flint():
    program = "import sys, verify.cli.main as m; m.main('zeta --p 7 --ell 3'.split()); print(*sys.modules)"
    assert not {"numpy", "flint"} & {
        *subprocess.check_output([sys.executable, "-c", program]).decode().split()
    }


def test_the_trusted_routine_loads_no_other_part_of_the_package():
    program = "import sys, verify.routines.zeta; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    ours = {name for name in loaded if name.startswith(("verify.", "sympy"))}
    assert ours == {"verify.kernel", "verify.kernel.errors", "verify.routines", "verify.routines.zeta"}
