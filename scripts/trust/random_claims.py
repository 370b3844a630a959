"""Settle a random claim, check its certificate, and compare the verdict with z3 and with brute force."""

import ast
import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from random import Random
from typing import Any

from scripts.trust.expressions import Grammar, expression, forms
from scripts.trust.python_meaning import UNDEFINED, call, compiled, subsets
from verify.claimfiles.loading import ClaimFile
from verify.kernel.certificate import Certificate, loads
from verify.kernel.errors import LimitError, Undecided
from verify.kernel.limits import budget
from verify.search.certify import lemma_entry
from verify.search.settle import settle
from verify.store.checking import check_certificate
from verify.store.writing import dumps

_LOGIC = "$Bool or $Bool; $Bool and $Bool; not $Bool; implies($Bool, $Bool); "
_COMPARISONS = "$Real <= $Real; $Real < $Real; $Real == $Real; $Real >= $Real"
ARITHMETIC: Grammar = {
    "Bool": (
        forms("(x <= y); (i < j); (x >= 0); (i >= 1); (2 * i == j); (x != i)"),
        forms(_LOGIC + _COMPARISONS),
    ),
    "Real": (
        forms("x; y; x; y; i; j; 0; 1; (1 / 2)"),
        forms("""$Real + $Real; $Real - $Real; 2 * $Real; $Real / 3; $Real * $Real; abs($Real); floor($Real)
        min($Real, $Real); max($Real, $Real); $Real if $Bool else $Real"""),
    ),
}
SET_FUNCTIONS: Grammar = {
    "Bool": (forms("(f({0}) >= 0); (f({0, 1}) <= f({0}) + f({1})); (f({0}) <= f(N))"), forms(_COMPARISONS)),
    "Real": (
        forms("f(N); f(set()); f({0}); f({1}); f({0, 1}); f({1, 2}); f({0, 2})"),
        forms("""$Real + $Real; $Real + $Real; 2 * $Real; $Real - $Real; max($Real, $Real); min($Real, $Real)
        sum(f({e}) for e in N); sum(f(N - {e}) for e in N)"""),
    ),
}
GROUND = frozenset(range(3))
_SETS = sorted(subsets(GROUND), key=sorted)
_PAIRS = list(itertools.product(_SETS, repeat=2))
# The properties by their textbook definitions, which are not the library's. Each gives a list of conditions.
PROPERTIES = {
    "normalized(f)": lambda f: [f(frozenset()) == 0],
    "nonnegative(f, N)": lambda f: [f(a) >= 0 for a in _SETS],
    "monotone(f, N)": lambda f: [f(a) <= f(b) for a, b in _PAIRS if a < b],
    "submodular(f, N)": lambda f: [f(a) + f(b) >= f(a | b) + f(a & b) for a, b in _PAIRS],
    "subadditive(f, N)": lambda f: [f(a) + f(b) >= f(a | b) for a, b in _PAIRS],
}


class RandomClaim:
    def __init__(self, random: Random) -> None:
        self.of_sets = random.random() < 0.4
        grammar = SET_FUNCTIONS if self.of_sets else ARITHMETIC
        self.properties = random.sample(list(PROPERTIES), random.randint(2, 4)) if self.of_sets else []
        assumed = [
            expression(random, "Bool", random.randint(0, 2), grammar) for _ in range(random.randint(0, 3))
        ]
        self.assumed = " and ".join(["True", *assumed])
        self.random = random
        # Most random conclusions are plainly false. One that survives a few points is a harder test.
        few = random.sample(list(self.points()), random.choice([0, 10, 60]))
        for _ in range(10):
            self.shown = expression(random, "Bool", random.randint(1, 3), grammar)
            if False not in self.brute_force(few):
                break

    def __str__(self) -> str:
        parameters = "f: SetFunction" if self.of_sets else "x: Real, y: Real, i: Int, j: Int"
        assumed = ", ".join([*self.properties, self.assumed])
        return f"@claim\ndef c({parameters}):\n N = ground(3)\n assume({assumed})\n show({self.shown})\n"

    def points(self) -> Iterator[dict[str, Any]]:
        if not self.of_sets:
            reals, whole = [Fraction(n, 2) for n in (-3, -1, 0, 1, 2, 4)], range(-1, 3)
            yield from (
                dict(zip("xyij", p, strict=True)) for p in itertools.product(reals, reals, whole, whole)
            )
        for _ in range(150 * self.of_sets):
            cap, weights = self.random.randint(1, 5), [self.random.randint(-1, 3) for _ in GROUND]
            table = {s: min(cap, sum(weights[e] for e in s)) + (self.random.random() < 0.1) for s in _SETS}
            yield {"f": table.__getitem__, "N": GROUND}

    def brute_force(self, points: Any) -> set[bool]:
        """The truth values of the conclusion at those points that satisfy the assumptions."""
        assumed, shown = compiled(self.assumed), compiled(self.shown)
        return {
            shown(point)
            for point in points
            if assumed(point) and all(all(PROPERTIES[name](point["f"])) for name in self.properties)
        }

    def solver(self) -> tuple[str, str]:
        """Whether z3 can satisfy the assumptions, and whether it can with the conclusion false."""
        import z3

        table = {s: z3.Real(str(sorted(s))) for s in _SETS}
        names = {"f": table.__getitem__, "N": GROUND, "x": z3.Real("x"), "y": z3.Real("y")}
        names |= {"i": z3.ToReal(z3.Int("i")), "j": z3.ToReal(z3.Int("j")), "number": z3.RealVal}
        names |= {
            "And": z3.And,
            "Or": z3.Or,
            "Not": z3.Not,
            "If": z3.If,
            "implies": z3.Implies,
            "abs": z3.Abs,
        }
        names |= {"min": lambda a, b: z3.If(a <= b, a, b), "max": lambda a, b: z3.If(a <= b, b, a)}
        names |= {"floor": lambda a: z3.ToReal(z3.ToInt(a))}
        solver = z3.Solver()
        solver.set(rlimit=10**6, timeout=5000)
        solver.add(compiled(self.assumed, _ForSolver)(names))
        solver.add(*reduce(list.__add__, (PROPERTIES[name](names["f"]) for name in self.properties), []))
        satisfiable = str(solver.check())
        solver.add(z3.Not(compiled(self.shown, _ForSolver)(names)))
        return satisfiable, str(solver.check())


class _ForSolver(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Set):
            return call("set", node)
        match node := self.generic_visit(node):
            case ast.Constant() if type(node.value) is int:
                return call("number", node)
            case ast.BoolOp():
                return call(type(node.op).__name__, *node.values)
            case ast.UnaryOp(op=ast.Not()):
                return call("Not", node.operand)
            case ast.IfExp():
                return call("If", node.test, node.body, node.orelse)
        return node


def _certificate(claim: RandomClaim) -> Certificate | None:
    entry = ClaimFile(str(claim), "random").entries["c"]
    try:
        with budget(work=3 * 10**6, seconds=10):
            found = settle(entry)
    except (Undecided, LimitError):
        return None
    for name in (pending := list(found.lemmas)):
        if name not in {lemma.id for lemma in found.bundle}:
            found.bundle.append(settle(lemma_entry(entry, name)))
            pending += found.bundle[-1].lemmas
    return check_certificate(loads(dumps(found))).certificate


def compare(random: Random, with_solver: bool = True) -> str:
    """The verdict. Raises AssertionError if z3 or brute force contradicts it."""
    claim = RandomClaim(random)
    certificate = _certificate(claim)
    if certificate is None:
        return "undecided"
    verdict, seen = certificate.verdict, claim.brute_force(claim.points())
    assert {"proved": False not in seen, "vacuous": not seen, "refuted": True}[verdict], str(claim)
    if verdict != "vacuous":
        try:
            point = {"N": GROUND} | {name: compiled(text)({}) for name, text in certificate.values.items()}
            assert claim.brute_force([point]) == {verdict == "proved"}, (str(claim), certificate.values)
        except UNDEFINED as error:
            raise AssertionError((str(claim), certificate.values)) from error
    if not with_solver:
        return verdict
    satisfiable, fails = claim.solver()
    assert satisfiable != ("sat" if verdict == "vacuous" else "unsat"), str(claim)
    assert fails != ("unsat" if verdict == "refuted" else "sat"), str(claim)
    return f"{verdict}, z3 undecided" if "unknown" in (satisfiable, fails) else verdict
