"""All instances of a universal inequality at once, computed on arrays with sets as bit masks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from math import lcm
from typing import Any

import numpy as np
from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel.errors import LimitError, Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import spend
from verify.kernel.normalize import literal
from verify.kernel.notation import conjuncts
from verify.kernel.terms import Term, make
from verify.kernel.types import BOOL, INT, REAL, SET, Type
from verify.search.automatic.blocks import EXACT_FLOATS, Block, Integers, from_entries
from verify.search.automatic.subterms import is_inequality, is_unknown

MOST_ROWS = 2**21
_BITS = 62
_SMALL = 2**15  # integers stay below this, so that no product of a few overflows


class _Unsupported(Exception):
    """The formula is left to the normaliser, one instance at a time."""


@dataclass(frozen=True, eq=False)
class Family:
    block: Block
    values: Callable[[int], list[Term]]  # at which the universal gives a row
    part: Callable[[int], Term]  # the conjunct of the body that the row comes from
    is_single: bool  # whether that is the whole body


@dataclass(frozen=True)
class _Cases:
    """Values of the bound variables, innermost first; `origin` is the row that each case belongs to."""

    variables: tuple[Integers, ...]
    origin: Integers

    def extended(self, parents: Integers, values: Integers) -> "_Cases":
        return _Cases((values, *(v[parents] for v in self.variables)), self.origin[parents])


def _encode(value: Any, type_: Type) -> int:
    if type_ == SET and all(0 <= e < _BITS for e in value):
        return sum(1 << e for e in value)
    if type_ in (INT, BOOL) and abs(value) < _SMALL:
        return int(value)
    raise _Unsupported


def _decode(code: int, type_: Type) -> Any:
    return frozenset(e for e in range(code.bit_length()) if code >> e & 1) if type_ == SET else code


@cache
def _literal(code: int, type_: Type) -> Term:
    return literal(_decode(code, type_), type_)


def _by_evaluator(term: Term, cases: _Cases) -> tuple[list[Any], Integers]:
    """A term's values, evaluated once for each choice of its own variables, and which each case takes."""
    leaves = sorted(term.free, key=lambda leaf: leaf.data[0])
    keys = np.stack(
        [np.zeros_like(cases.origin), *(cases.variables[leaf.data[0]] for leaf in leaves)], axis=1
    )
    choices, which = np.unique(keys, axis=0, return_inverse=True) if leaves else (keys[:1], keys[:, 0])
    evaluate, environment, values = Evaluator(), [None] * term.loose, []
    for choice in choices.tolist():
        for leaf, code in zip(leaves, choice[1:], strict=True):
            environment[leaf.data[0]] = _decode(code, leaf.type)
        values.append(evaluate(term, tuple(environment)))
    return values, which.reshape(-1)


def _array(term: Term, cases: _Cases) -> Integers:
    """A set, integer or truth value that involves no unknown, in each case."""
    if term.op == "var":
        return cases.variables[int(term.data[0])]
    if term.loose and term.op in _OPERATIONS and all(arg.type in (SET, INT, BOOL) for arg in term.args):
        arguments = [_array(arg, cases) for arg in term.args]
        if term.op == "set" and any(((x < 0) | (x >= _BITS)).any() for x in arguments):
            raise _Unsupported
        result = _OPERATIONS[term.op](*arguments).astype(np.int64)
        if term.type == INT and np.abs(result).max(initial=0) >= _SMALL:
            raise _Unsupported
        return np.asarray(result)
    values, which = _by_evaluator(term, cases)
    return np.array([_encode(value, term.type) for value in values], np.int64)[which]


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "union": lambda *xs: reduce(np.bitwise_or, xs),
    "inter": lambda *xs: reduce(np.bitwise_and, xs),
    "and": lambda *xs: reduce(np.bitwise_and, xs),
    "diff": lambda a, b: a & ~b,
    "set": lambda *xs: reduce(np.bitwise_or, [1 << x for x in xs]),
    "len": np.bitwise_count,
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: reduce(lambda a, b: np.clip(a * b, -_SMALL, _SMALL), xs),
    "le": np.less_equal,
    "not": np.logical_not,
}


def _members(domain: Term, cases: _Cases) -> tuple[Integers, Integers]:
    """Each pair of a case and a member of the domain in that case."""
    if is_unknown(domain):
        raise _Unsupported
    if domain.op == "filter":
        parents, values = _members(domain.args[1], cases)
        kept = _array(domain.args[0].args[0], cases.extended(parents, values)) != 0
        return parents[kept], values[kept]
    if domain.op in ("subsets", "choose") and domain.args[0].type == SET:
        masks = _array(domain.args[0], cases)
        _check_size(float(np.exp2(np.bitwise_count(masks).astype(np.float64)).sum()))
        parents, values = np.arange(len(masks)), np.zeros_like(masks)
        for e in range(int(masks.max(initial=0)).bit_length()):
            has = masks[parents] >> e & 1 == 1
            parents, values = np.append(parents, parents[has]), np.append(values, values[has] | 1 << e)
        if domain.op == "choose":
            kept = np.bitwise_count(values) == _array(domain.args[1], cases)[parents]
            parents, values = parents[kept], values[kept]
        return parents, values
    if domain.type != SET:
        raise _Unsupported
    masks = _array(domain, cases)
    _check_size(float(np.bitwise_count(masks).sum()))
    parents, values = np.nonzero(masks[:, None] >> np.arange(int(masks.max(initial=0)).bit_length()) & 1)
    return parents, values


def _check_size(count: float) -> None:
    if count > MOST_ROWS:
        raise LimitError(f"past the limit of {MOST_ROWS} instances of one assumption")
    spend(int(count))


class _Entries:
    """The entries of rows, as fractions of one denominator."""

    def __init__(self) -> None:
        self.monomials: dict[poly.Monomial, int] = {}
        self.parts: list[tuple[Integers, Integers, Any, int]] = []  # rows, columns, numerators, denominator

    def add(self, p: poly.Polynomial, cases: _Cases, weights: Any, denominator: int) -> None:
        """Add a polynomial, times `weights / denominator`, to the row of each case."""
        for monomial, coefficient in p.items():
            numerators, below = weights * float(self._small(coefficient.p)), denominator * int(coefficient.q)
            for atom in monomial:
                if atom.free and not is_unknown(atom):
                    values, which = _by_evaluator(atom, cases)
                    if not all(isinstance(value, int | fmpq) for value in values):
                        raise _Unsupported
                    common = lcm(*(int(value.denominator) for value in values))
                    scaled = np.array([self._small(value * common) for value in values], np.float64)
                    numerators, below = numerators * scaled[which], below * common
            fixed = tuple(atom for atom in monomial if not atom.loose)
            self._add_unknowns(
                fixed, [a for a in monomial if a.loose and is_unknown(a)], cases, numerators, below
            )

    def _add_unknowns(
        self, fixed: poly.Monomial, varying: list[Term], cases: _Cases, weights: Any, denominator: int
    ) -> None:
        match varying:
            case []:
                columns = np.full(len(cases.origin), self._column(fixed))
            case [Term(op="sum", args=[f, domain])]:
                parents, values = _members(domain, cases)
                summand = poly.product(poly.from_term(f.args[0]), {fixed: fmpq(1)})
                self.add(summand, cases.extended(parents, values), weights[parents], denominator)
                return
            case [Term(op="app", args=[head, x], type=type_)] if (
                not head.args and not head.loose and not is_unknown(x) and type_ == REAL
            ):
                codes, which = np.unique(_array(x, cases), return_inverse=True)
                atoms = [make("app", head, _literal(code, x.type)) for code in codes.tolist()]
                columns = np.array([self._column((*fixed, atom)) for atom in atoms], np.int64)[which]
            case _:
                raise _Unsupported
        self.parts.append((cases.origin, columns, weights, denominator))

    def _column(self, atoms: poly.Monomial) -> int:
        monomial = tuple(sorted(atoms, key=Term.order)) if len(atoms) > 1 else atoms
        return self.monomials.setdefault(monomial, len(self.monomials))

    @staticmethod
    def _small(whole: Any) -> int:
        if abs(whole) > EXACT_FLOATS:
            raise _Unsupported
        return int(whole.numerator)

    def arrays(self) -> tuple[Integers, Integers, Any]:
        common = lcm(*(denominator for *_, denominator in self.parts))
        values = np.concatenate([w * float(self._small(common // below)) for _, _, w, below in self.parts])
        if np.abs(values).max(initial=0) > EXACT_FLOATS:
            raise _Unsupported
        return np.concatenate([p[0] for p in self.parts]), np.concatenate([p[1] for p in self.parts]), values


@lru_cache(maxsize=8)
def family_of(universal: Term) -> Family | None:
    """The rows of a normal universal formula, if its body is inequalities in values of unknown functions."""
    body, domains = universal, []
    while body.op == "all" and len(body.args) == 2:
        domains.append(body.args[1])
        body = body.args[0].args[0]
    parts = conjuncts(body)
    if not parts or not all(is_inequality(part) and is_unknown(part) for part in parts):
        return None
    try:
        return _family(domains, parts)
    except (_Unsupported, Undecided):
        return None


def _family(domains: list[Term], parts: tuple[Term, ...]) -> Family:
    cases = _Cases((), np.zeros(1, np.int64))
    for domain in domains:
        cases = cases.extended(*_members(domain, cases))
    count, entries = len(cases.origin), _Entries()
    for index, part in enumerate(parts):
        p = poly.from_term((part.args[0] if part.op == "not" else part).args[1])
        if all(atom.type == INT for monomial in p for atom in monomial):
            raise _Unsupported
        rows = _Cases(cases.variables, np.arange(count) + index * count)
        entries.add(p, rows, np.full(count, -1.0 if part.op == "not" else 1.0), 1)
    matrix = from_entries(*entries.arrays(), np.repeat([part.op == "not" for part in parts], count))
    kept = matrix.distinct()
    matrix, monomials = matrix.take(kept), list(entries.monomials)

    def polynomial(row: int) -> poly.Polynomial:
        span = slice(matrix.starts[row], matrix.starts[row + 1])
        pairs = zip(matrix.columns[span].tolist(), matrix.values[span].tolist(), strict=True)
        return {monomials[column]: fmpq(int(value)) for column, value in pairs}

    def values(row: int) -> list[Term]:
        pairs = zip(reversed(cases.variables), domains, strict=True)
        return [_literal(int(codes[kept[row] % count]), domain.type[1]) for codes, domain in pairs]

    block = Block(matrix, monomials, polynomial)
    return Family(block, values, lambda row: parts[kept[row] // count], len(parts) == 1)
