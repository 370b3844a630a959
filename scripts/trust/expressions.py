"""Random well-typed expressions over a few fixed names. Loops reuse those names, so shadowing is common."""

import ast
import re
from random import Random

from verify.kernel.claims import read_module
from verify.kernel.syntax import parse_expression, type_of
from verify.kernel.terms import Term, replace, symbol

Grammar = dict[str, tuple[list[str], list[str]]]  # for each sort, its leaves and its compound forms

TYPES = {"i": "Int", "j": "Int", "x": "Real", "y": "Real", "p": "Bool", "A": "Set", "B": "Set"}
TYPES |= {"s": "Seq[Int]", "f": "SetFunction"}
VALUES = {
    "Int": ["-2", "-1", "0", "1", "2", "3"],
    "Real": ["-3/2", "-1", "0", "1/3", "1/2", "1", "2", "5/2"],
    "Bool": ["True", "False"],
    "Set": ["set()", "{0}", "{-1, 2}", "{0, 1}", "{0, 1, 2}", "{1, 3}"],
    "Seq[Int]": ["[]", "[0]", "[1, 1]", "[2, 0, -1]"],
    "SetFunction": ["lambda S: len(S)", "lambda S: sum(e * e for e in S) / 2 - 1", "lambda S: 0"],
}


def forms(text: str) -> list[str]:
    return [form.strip() for form in re.split(r";|\n", text) if form.strip()]


EVERYTHING: Grammar = {
    "Int": (
        forms("i; j; i; j; 0; 1; 2; -1; 3"),
        forms("""$Int + $Int; $Int - $Int; $Int * $Int; -$Int; $Int ** 2; $Int // $Int; $Int % $Int
        floor($Real); ceil($Real); abs($Int); min($Int, $Int); max($Int, $Int, $Int); $Int if $Bool else $Int
        len($Set); len($Seq); len($Family); len($Reals); len({$Bool, $Bool}); $Seq[$Int]
        factorial($Small); binomial($Small, $Small); (lambda i: $Int)($Int); (lambda A, j: $Int)($Set, $Int)
        sum($Int for i in $Set); sum($Int for j in $Seq); prod($Int for j in $Set); max($Int for i in $Set)
        min($Set); sum($Int for i in $Set for j in range(i) if $Bool); sum($Int for s in tuples($Set, 2))
        min($Int for i in $Set for j in range(i))"""),
    ),
    "Small": (forms("i; j; 0; 1; 2; -1"), forms("$Small + 1; $Small - $Small")),
    "Real": (
        forms("x; y; x; y; i; 0; 1; 0.5; (2 / 3); -2"),
        forms("""$Int; $Real + $Real; $Real - $Real; $Real * $Real; $Real / $Real; 1 / $Real; $Real ** $Small
        $Real ** -2; $Real % $Real; abs($Real); max($Real, $Real); $Real if $Bool else $Real; f($Set)
        sum($Real for j in $Set); sum($Real for A in $Family); sum($Real for x in $Reals)
        prod($Real for i in $Set if $Bool); mean($Real for i in $Set); prob($Bool for B in $Family)
        min($Real for x in $Reals); [$Real, $Real][$Small]; table({{0}: 2, set(): 1 / 2}, $Real)($Set)"""),
    ),
    "Bool": (
        forms("p; True; False; (i <= j); (x < y); (i in A); (A <= B)"),
        forms("""$Real <= $Real; $Real < $Real; $Real == $Real; $Real > $Real; $Int >= $Int; $Int < $Int
        $Int != $Int; $Int <= $Real < $Int; $Bool and $Bool; $Bool or $Bool; not $Bool; implies($Bool, $Bool)
        $Bool == $Bool; $Bool if $Bool else $Bool; $Int in $Set; $Int in $Set; $Real in $Set; $Real in $Reals
        $Int not in $Seq; $Set in $Family; $Seq in tuples($Set, $Small); $Set <= $Set; $Set < $Set
        $Set >= $Reals; $Set == $Set; $Seq == $Seq; $Family == $Family; all($Bool for i in $Set)
        any($Bool for j in $Set if $Bool); all($Bool for A in $Family); any($Bool for x in $Reals)"""),
    ),
    "Set": (
        forms("A; B; A; B; set(); {0}; {1, 2}; {i}"),
        forms("""$Set | $Set; $Set & $Set; $Set - $Set; {$Int}; {$Int, $Int}; range($Small); set($Seq)
        range($Small, $Small); $Set if $Bool else $Set; {i for i in $Set if $Bool}; {$Int for j in $Set}
        {$Int for A in $Family for i in A}"""),
    ),
    "Reals": (
        forms("{x}; {x, y}; {0.5, 1}; A"),
        forms("{$Real for i in $Set}; $Reals | $Set; $Reals & $Set"),
    ),
    "Family": (
        forms("subsets(A); {A, B}; subsets(B, 1)"),
        forms("subsets($Set); subsets($Set, $Small); {$Set, $Set}; {$Set for i in $Set}; $Family - $Family"),
    ),
    "Seq": (
        forms("s; []; [i, 1]"),
        forms("[$Int, $Int]; [$Int for i in range($Small)]; [$Int for j in $Seq]"),
    ),
}

SYMBOLS = {name: symbol(name, type_of(ast.parse(text, mode="eval").body)) for name, text in TYPES.items()}


def expression(random: Random, sort: str, depth: int, grammar: Grammar = EVERYTHING) -> str:
    leaves, compound = grammar[sort]
    if depth <= 0 or not compound:
        return random.choice(leaves)

    def part(hole: re.Match[str]) -> str:
        return expression(random, hole[1], depth - random.choice([1, 1, 2, 3]), grammar)

    return "(" + re.sub(r"\$(\w+)", part, random.choice(compound)) + ")"


def any_expression(random: Random) -> str:
    return expression(random, random.choice(["Bool", "Bool", "Real", "Int", "Set"]), random.randint(1, 4))


def point(random: Random) -> dict[str, str]:
    """A value for each name."""
    return {name: random.choice(VALUES[type_]) for name, type_ in TYPES.items()}


def term_of(text: str) -> Term:
    scope = read_module("", "text").scope("text", "text")
    scope.names = dict(SYMBOLS)
    return scope.term(parse_expression(text, "text"))


def at(term: Term, values: dict[str, str]) -> Term:
    return replace(term, {SYMBOLS[name]: term_of(text) for name, text in values.items()})
