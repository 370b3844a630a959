import pytest

from scripts.trust import comparisons
from scripts.trust.expressions import term_of
from scripts.trust.trials import tally
from verify.claimfiles.printing import to_text
from verify.kernel.claims import read_module
from verify.kernel.normalize import Normalizer


def test_print_parse_print():
    outcomes = tally(comparisons.printer, range(800))
    assert min(outcomes["normal"], outcomes["as written"]) > 300


@pytest.mark.parametrize(
    "text",
    [
        "1/2 * x - 1/3",
        "x / (1/2)",
        "A | B | {0}",
        "A - (B - {0})",
        "(-2) ** 2",
        "table({{0}: 1/2}, x)(A)",
        "x - (y - i)",
    ],
)
def test_as_written(text):
    assert to_text(term_of(text)) == text


def test_a_bound_variable_does_not_take_the_name_of_a_definition():
    text = "@opaque\ndef i(n: Int): return n\n@claim\ndef c(A: Set): show(all(k < i(k) for k in A))"
    conclusion = read_module(text, "a").claims["c"]().conclusion
    assert to_text(Normalizer(unroll=False)(conclusion)) == "all(i(i1) > i1 for i1 in A)"
