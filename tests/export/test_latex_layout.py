"""The layout that LaTeX and MathML share: it must say what the term says, and all of it."""

import re
from fractions import Fraction
from math import ceil, floor
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.catalogue.statements import select
from verify.claimfiles.loading import ClaimFile
from verify.export.layout import LONGEST_LIST, Layout
from verify.export.mathml import to_html
from verify.export.tex import to_tex
from verify.export.typesetting import typeset_entry
from verify.kernel.errors import LimitError
from verify.kernel.limits import budget
from verify.kernel.notation import not_
from verify.kernel.terms import make, num
from verify.kernel.types import BOOL, INT, REAL

PARAMETERS = (
    "x: Real, y: Real, z: Real, n: Int, A: Set, B: Set, f: SetFunction, s: Seq[Int], p: Bool, q: Bool"
)


def entry(formula, before="", parameters=PARAMETERS):
    text = f"@claim\ndef c({parameters}):\n{before}    show({formula})\n"
    return ClaimFile(text, "test").entries["c"]


def laid(formula):
    return typeset_entry(entry(formula)).conclusions[0]


def plain(box):
    parts = [plain(part) for part in box.parts]
    if box.kind == "fenced":
        return box.text[0] + parts[0] + box.text[1]
    if box.kind in ("row", "flow"):
        return "".join(parts)
    return f"{box.kind}‹{'; '.join(parts)}›" if parts else f" {box.text} " if box.kind == "word" else box.text


SHAPES = {
    "x - (y - z) == x - y - z": "x−(y−z)=x−y−z",
    "(x + y) * z == -2 * x": "(x+y)⋅z=-2x",
    "(-x) ** 2 == -x ** 2": "sup‹(-x); 2›=-sup‹x; 2›",
    "(x / y) ** n == x / y * z": "sup‹(fraction‹x; y›); n›=fraction‹x; y›⋅z",
    "ceil(x) == n // 2 + n % 3": "⌈x⌉=⌊fraction‹n; 2›⌋+(n mod 3)",
    "abs(x) == min(x, y, z) - max(x, y)": "|x|=min(x,y,z)−max(x,y)",
    "0 < x <= y": "0<x≤y",
    "x >= y > z": "x≥y>z",
    "x <= y >= z": "x≤y and z≤y",
    "x != y != z": "x≠y and y≠z",
    "x > 0": "x>0",
    "p or q": "p or q",
    "implies(p and q, p or q)": "p and q⟹p or q",
    "implies(implies(p, q), p)": "(p and ¬q) or p",
    "not (p and q and p)": "¬p or ¬q or ¬p",
    "not A <= B": "A⊈B",
    "A - (B - A) == A | B & A": "A∖(B∖A)=A∪(B∩A)",
    "any(e > n for e in A if e != 2)": "∃e∈A with e≠2:n<e",
    "all(any(a < b for b in Int) for a in range(1, n + 1))": "∀a∈{1,…,n},∃b∈ℤ:a<b",
    "all(e > 0 for e in A) and p": "(∀e∈A:e>0) and p",
    "sum(i + 1 for i in range(n)) * x == 0": "(limits‹∑; i=0; n−1›(i+1))⋅x=0",
    "prod(e for e in A if e > 0) == 1": "limits‹∏; stack‹e∈A; e>0››e=1",
    "min(f(S) for S in subsets(A)) == 0": "limits‹min; S⊆A›f(S)=0",
    "-max(f(S) for S in subsets(A)) == 0": "-limits‹max; S⊆A›f(S)=0",
    "min(a - b for a in A for b in B) == 0": "limits‹min; stack‹a∈A; b∈B››(a−b)=0",
    "mean(f(S) for S in subsets(A, n)) == 0": "limits‹𝔼; stack‹S⊆A; |S|=n››[f(S)]=0",
    "prob(a < b for a in A for b in B) == 0": "limits‹Pr; stack‹a∈A; b∈B››[a<b]=0",
    "sum(a for a in A) / sum(1 for a in B) == 0": "fraction‹limits‹∑; a∈A›a; limits‹∑; a∈B›1›=0",
    "(1 if p else 0) == (x if q else y)": "𝟏[p]=cases‹x;  if q; y;  otherwise ›",
    "{a + b for a in A for b in B} == {a for a in A if a > n}": "{a+b∣a∈A,b∈B}={a∈A∣n<a}",
    "[s[i] for i in range(n)] in tuples(A, 2)": "⟨sub‹s; i›∣0≤i<n⟩∈sup‹A; 2›",
    "s != []": "s≠⟨⟩",
    "n in [3, 1]": "n∈{1,3}",
    "table({{0}: 1}, 0)(A) == sqrt(log(x))": "[{0}↦1, else 0](A)=root‹ln(x)›",
    "factorial(n + 1) == binomial(n, 2)": "(n+1)!=binomial‹n; 2›",
    "all(any(n < m for n in A) for m in range(n))": "∀m∈{0,…,n−1},∃n′∈A:n′<m",
}


@pytest.mark.parametrize(("formula", "expected"), SHAPES.items())
def test_notation_is_written_back(formula, expected):
    assert plain(laid(formula)) == expected


def test_two_variables_never_look_alike():
    claim = typeset_entry(entry("l < ell and α < alpha", parameters="l: Int, ell: Int, α: Real, alpha: Real"))
    assert plain(claim.conclusions[0]) == "ℓ<ℓ′ and α<α′"


def test_local_names_are_defined_once_and_only_if_used():
    before = "    u = x + 1\n    unused = y + 1\n    u = u * u\n"
    before += "    def g(t: Real):\n        v = t + u\n        return v * v\n"
    claim = typeset_entry(entry("g(y) >= u", before))
    assert [plain(name.formula) for name in claim.names] == ["u:=x+1", "u′:=u⋅u", "g(t):=v⋅v"]
    assert [plain(name.formula) for name in claim.names[-1].names] == ["v:=t+u′"]
    assert plain(claim.conclusions[0]) == "u′≤g(y)"


def test_definitions_come_with_those_that_they_use():
    assert [d.name.text for d in typeset_entry(entry("coverage(f, A)")).definitions] == [
        "coverage",
        "normalized",
    ]


def test_a_long_list_says_what_is_left_out():
    assert "and 44 more, not shown" in plain(laid(f"s == {list(range(LONGEST_LIST + 44))}"))


def test_a_formula_that_explodes_is_refused(monkeypatch):
    monkeypatch.setattr("verify.export.typesetting._WORK", 10**6)
    formula = "A"
    for _ in range(30):  # a strict inclusion mentions each side twice
        formula = f"(A if B < {formula} else B)"
    with pytest.raises(LimitError):
        typeset_entry(entry(f"{formula} == A"))


def _pairs(operands, *forms):
    return st.builds(str.format, st.sampled_from(forms), operands, operands)


NUMBERS = st.recursive(
    st.sampled_from(["x", "y", "z", "2", "-1", "0", "1", "0.5"]),
    lambda inner: _pairs(
        inner,
        *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "%", "//")),
        *("(-{})", "({}) ** 2", "abs({})", "ceil({})", "min({}, {})", "max({}, {})"),
    ),
    max_leaves=8,
)
FORMULAS = st.recursive(
    _pairs(NUMBERS, "{} < {}", "{} >= {}", "{} == {}", "{} != {}", "x < {} <= {}", "{} > y <= {}"),
    lambda inner: _pairs(inner, "({} and {})", "({} or {})", "(not {})", "implies({}, {})"),
    max_leaves=4,
)
_PYTHON = {"−": "-", "⋅": "*", "≤": "<=", "≥": ">=", "=": "==", "≠": "!=", "¬": "not ", "mod": "%"}
_FENCES = {"()": "", "||": "abs", "⌊⌋": "floor", "⌈⌉": "ceil"}


def as_read(box):
    """What a reader makes of the boxes: only the brackets that are shown, and the usual precedence."""
    parts = [as_read(part) for part in box.parts]
    if box.kind == "fenced":
        return f"{_FENCES[box.text]}({parts[0]})"
    if box.kind == "fraction":
        return f"(({parts[0]}) / F({parts[1]}))"
    if box.kind == "sup":
        return f"{parts[0]} ** ({parts[1]})"
    if box.kind == "flow" and parts[1].startswith("⟹"):
        return f"not ({parts[0]}) or ({parts[1][1:]})"
    if box.kind == "row" and box.parts[0].text.isdigit() and box.parts[1].kind != "sign":
        return " * ".join(parts)
    return (
        " ".join(parts)
        if parts
        else f"F({box.text})"
        if box.text.isdigit()
        else _PYTHON.get(box.text, box.text)
    )


@settings(max_examples=300)
@given(st.one_of(NUMBERS, FORMULAS), st.tuples(*[st.fractions(-3, 3, max_denominator=3)] * 3))
def test_the_typeset_formula_has_the_value_of_the_written_one(text, point):
    scope = dict(zip("xyz", point, strict=True), F=Fraction, floor=floor, ceil=ceil)
    try:
        expected = eval(re.sub(r"[\d.]+", r"F('\g<0>')", text), scope | {"implies": lambda p, q: not p or q})
    except ZeroDivisionError:
        return
    claim = entry(f"({text}) == ({text})").claim
    layout = Layout()
    for name, parameter in claim.parameters.items():
        layout.name(parameter, name)
    try:
        assert eval(as_read(layout(claim.conclusion.args[0])), scope) == expected
    except ZeroDivisionError:
        pytest.fail("the typeset formula is undefined")


def mutants(term):
    """The term with one subterm changed, in every place in turn."""
    if term.type == BOOL:
        yield not_(term)
    elif term.type in (INT, REAL):
        yield num(987)
    elif term.type[0] == "Set":
        yield make("diff", term, term)
    for i, argument in enumerate(() if term.op in ("named", "opaque", "lookup") else term.args):
        for changed in mutants(argument):
            yield make(term.op, *term.args[:i], changed, *term.args[i + 1 :], data=term.data)


@pytest.mark.parametrize("formula", SHAPES)
def test_no_part_of_a_term_is_dropped(formula):
    claim = entry(formula).claim
    layout = Layout()
    for name, parameter in claim.parameters.items():
        layout.name(parameter, name)
    original = layout(claim.conclusion)
    for mutant in mutants(claim.conclusion):
        assert to_tex(layout(mutant)) != to_tex(original)
        assert to_html(layout(mutant)) != to_html(original)


def test_every_claim_of_the_papers_is_set_in_full():
    with budget():
        entries = [claim for statement in select().statements for claim in statement.claims]
    assert entries
    for found in entries:
        claim = typeset_entry(found)
        definitions = [*claim.names, *claim.definitions]
        for definition in definitions:
            definitions += definition.names
        formulas = [*claim.assumptions, *claim.conclusions, *(d.formula for d in definitions)]
        leaves = [part for formula in formulas for part in formula.walk() if part.kind == "defined"]
        assert {leaf.text for leaf in leaves} == {d.name.text for d in claim.definitions}
        assert _names_in(found.claim.body) <= {d.name.text for d in claim.definitions}
        assert len(claim.assumptions) == len(found.claim.assumptions)
        for formula in (*claim.assumptions, *claim.conclusions):
            assert to_tex(formula).isascii()
            shown = "".join(ElementTree.fromstring(to_html(formula)).itertext())
            assert all(part.text in shown for part in formula.walk() if part.kind in ("variable", "upright"))


def _names_in(term):
    seen, pending = {term}, [term]
    for part in pending:
        pending += set(part.args) - seen
        seen.update(part.args)
    return {part.data for part in seen if part.op in ("named", "opaque")}
