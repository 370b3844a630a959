"""Calls with several arguments, which terms take one at a time."""

from collections.abc import Sequence
from functools import reduce

from verify.kernel.terms import Term, make, substitute


def apply(f: Term, *arguments: Term) -> Term:
    return reduce(lambda g, x: make("app", g, x), arguments, f)


def spine(term: Term) -> tuple[Term, list[Term]]:
    """The function that a term applies, and its arguments."""
    arguments: list[Term] = []
    while term.op == "app":
        term, argument = term.args
        arguments.insert(0, argument)
    return term, arguments


def reduced(f: Term, arguments: Sequence[Term]) -> tuple[int, Term]:
    """How many arguments the leading `lam`s of `f` take, and the call with those put in."""
    count = 0
    while f.op == "lam" and count < len(arguments):
        f, count = f.args[0], count + 1
    return count, apply(substitute(f, arguments[:count]), *arguments[count:])
