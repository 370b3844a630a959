"""Random linear claims are always settled, and no verdict contradicts brute force over small tables."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from verify.proving.settling import prove


def joined(template, *parts):
    return st.builds(template.format, *parts)


sets = st.sampled_from(["set()", "{0}", "{1}", "N", "X", "N - X", "X | {0}"])
numbers = st.recursive(
    st.one_of(joined("f({})", sets), st.sampled_from(["1", "len(X)"])),
    lambda inner: st.one_of(
        *(joined(t, inner, inner) for t in ("({} + {})", "({} - 2 * {})", "min({}, {})", "max({}, {})")),
        joined("abs({})", inner),
        joined("max(f({{e}}) - {} for e in N)", inner),
    ),
    max_leaves=3,
)
formulas = st.recursive(
    joined("{} {} {}", numbers, st.sampled_from(["<=", "<", "==", "!="]), numbers),
    lambda inner: joined("({} {} {})", inner, st.sampled_from(["and", "or"]), inner),
    max_leaves=2,
)


def outcomes(assumption, conclusion):
    """Python's own reading of the text, on every table with values from -1 to 1."""
    subsets = list(map(frozenset, [(), (0,), (1,), (0, 1)]))
    code = compile(f"(({assumption}), ({conclusion}))", "claim", "eval")
    for X, values in product(subsets, product((-1, 0, 1), repeat=4)):
        table = dict(zip(subsets, values, strict=True))
        yield eval(code, {"N": subsets[-1], "X": X, "f": lambda S, table=table: table[frozenset(S)]})


@given(formulas, formulas)
def test_the_verdict_agrees_with_brute_force(assumption, conclusion):
    (result,) = prove(
        "@claim\ndef it(f: SetFunction, X: Set):\n    N = ground(2)\n"
        f"    assume(X <= N, {assumption})\n    show({conclusion})\n"
    )
    seen = set(outcomes(assumption, conclusion))
    possible = {"refuted"}
    if (True, False) not in seen:
        possible |= {"proved"} if (True, True) in seen else {"proved", "vacuous"}
    assert result.verdict in possible, result
