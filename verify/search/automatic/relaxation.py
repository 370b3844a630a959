"""The inequalities in force on a branch, as a linear program in which each monomial is an unknown."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from verify.kernel import rules
from verify.kernel.notation import FALSE
from verify.kernel.polynomials import Monomial, Polynomial, total
from verify.kernel.terms import Term
from verify.search.automatic.blocks import Block, Floats, Integers, Matrix, scramble, single, stacked
from verify.search.automatic.facts import Fact, absurdity
from verify.search.automatic.pivoting import solve_by_pivoting
from verify.search.automatic.programs import INFINITY, Margin, SolverFailure, lightest_support
from verify.search.automatic.symmetry import Quotient, mask_of, quotient, unreduced
from verify.search.farkas import Row, exact_weights

TOLERANCE = 1e-7
_HUGE = fmpq(10) ** 100
_SHORT = 2  # rows
_LARGE = 200  # unknowns
_PRIMAL = 4  # simplex, in HiGHS; over many branches it takes half the time of the dual
_LONG = 300  # rows of a combination that is worth shortening in a large program,
_FEW_ORBITS = 400  # if symmetry leaves no more unknowns than this
ONE_IS_POSITIVE = single({(): fmpq(1)}, strict=True)


@dataclass(frozen=True, eq=False)
class Rows:
    """A block in force. `justify` gives a row as a normal inequality, and the fact that holds it."""

    source: Term | None
    block: Block
    justify: Callable[[int], tuple[Term, Fact]] | None = None


Place = tuple[Rows, int]  # a row of a block


class Relaxation:
    def __init__(self) -> None:
        self.stack: list[Rows] = [Rows(None, ONE_IS_POSITIVE)]
        self.promising: set[int] = set()  # the shapes of rows that have served before
        self.polishes = 24  # how many more refutations are worth shortening
        self._reset()

    def _reset(self) -> None:
        self.columns: dict[Monomial, int] = {(): 0}
        self._matrices: dict[Block, Matrix] = {}
        self._program: Margin | None = None
        self._loaded: dict[Block, int] = {}  # with its first row in the program
        self._on: dict[Block, None] = {}
        self.point: Floats | None = None  # the last solution
        self.exact: dict[Monomial, fmpq] | None = None  # the last that pivoting found
        self._satisfied = 0  # how much of the stack that point is known to satisfy

    def truncate(self, size: int) -> None:
        del self.stack[size:]
        self._satisfied = min(self._satisfied, size)
        if size == 1 and self._matrices:
            self._reset()

    def exchange(self, position: int, rows: Rows) -> None:
        self.stack[position], self._satisfied = rows, min(self._satisfied, position)

    def matrix(self, block: Block) -> Matrix:
        if block not in self._matrices:
            numbers = [self.columns.setdefault(monomial, len(self.columns)) for monomial in block.monomials]
            self._matrices[block] = replace(
                block.matrix, columns=np.array(numbers, np.int64)[block.matrix.columns]
            )
        return self._matrices[block]

    def whole(self) -> Matrix:
        return stacked([self.matrix(rows.block) for rows in self.stack])

    def locate(self, numbers: Integers) -> list[Place]:
        """Where rows of the whole matrix come from."""
        firsts = np.cumsum([0, *(len(rows.block.matrix) for rows in self.stack)])
        places = np.searchsorted(firsts, numbers, side="right") - 1
        return [
            (self.stack[place], int(row - firsts[place])) for place, row in zip(places, numbers, strict=True)
        ]

    def value(self, polynomial: Polynomial) -> float:
        """At the last solution, where a monomial that no row mentions is zero."""
        assert self.point is not None
        size, found = len(self.point), 0.0
        for monomial, coefficient in polynomial.items():
            if (column := self.columns.get(monomial, size)) < size:
                found += _approximately(coefficient) * self.point[column]
        return float(found / self.point[0])

    @property
    def is_large(self) -> bool:
        """Whether one solve by an interior-point method beats simplex from the last solution."""
        return max(len(rows.block.monomials) for rows in self.stack) > _LARGE

    def reduced(self) -> Quotient:
        matrix = self.whole()
        return quotient(matrix, list(self.columns)) if self.is_large else unreduced(matrix, len(self.columns))

    def refute(self) -> Fact | None:
        """A refutation of the rows, or None with `point` set to a solution."""
        try:
            support = self._conflict()
        except SolverFailure:
            return self.refute_exactly()
        if support is None:
            return None
        if self.polishes and len(support) > _SHORT and not self.is_large:
            self.polishes -= 1
            lighter = lightest_support(self.whole(), len(self.columns))
            if lighter is not None and len(lighter) <= len(support):
                support = [[place] for place in self.locate(lighter)]
        return _refutation(support) or self.refute_exactly([place for orbit in support for place in orbit])

    @property
    def is_delicate(self) -> bool:
        """Whether some row's numbers differ so much in size that floats may misjudge it."""
        return any(rows.block.is_delicate for rows in self.stack)

    def solve_exactly(self, first: Sequence[Place] = ()) -> dict[Monomial, fmpq] | list[Place]:
        """A solution, scaled by its entry at (), or the rows of an absurd combination."""
        places = self.locate(np.arange(len(self.whole())))
        numbers = {place: i for i, place in enumerate(places)}
        rows = [
            ({self.columns[m]: c for m, c in r.block.polynomial(i).items()}, bool(r.block.matrix.strict[i]))
            for r, i in places
        ]
        found = solve_by_pivoting(rows, [numbers[place] for place in first])
        if isinstance(found, list):
            return [places[i] for i in found]
        return {monomial: found.get(j, fmpq(0)) for monomial, j in self.columns.items()}

    def refute_exactly(self, first: Sequence[Place] = ()) -> Fact | None:
        found = self.solve_exactly(first)
        if isinstance(found, list):
            return _refutation([[place] for place in found])
        self.point, self._satisfied = np.array(list(map(_approximately, found.values()))), len(self.stack)
        self.exact = found
        return None

    def remember(self, numbers: Integers) -> None:
        """Note rows that served in a refutation, in a way that holds for any names of the functions."""
        self.promising.update(self._shapes(self.whole().take(numbers)).tolist())

    def _shapes(self, matrix: Matrix) -> NDArray[np.uint64]:
        return matrix.fingerprints(scramble(np.array([mask_of(m) + 1 for m in self.columns], np.uint64)))

    def _likely_rows(self, matrix: Matrix) -> Iterator[Integers]:
        """Those on the elements that the strict rows mention, then those that served before, and then all."""
        masks = np.array([max(mask_of(monomial), 0) for monomial in self.columns])[matrix.columns]
        mentioned = np.bitwise_or.reduce(masks[matrix.strict[matrix.owners]])
        if mentioned and len(outside := matrix.owners[masks & ~mentioned != 0]):
            yield np.flatnonzero(np.bincount(outside, minlength=len(matrix)) == 0)
        if self.promising:
            sizes = [len(rows.block.matrix) for rows in self.stack]
            served = np.array([shape in self.promising for shape in self._shapes(matrix).tolist()])
            yield np.flatnonzero(served | np.repeat(np.array(sizes) <= _LARGE, sizes))
        yield np.arange(len(matrix))

    def _solve_large(self) -> list[list[Place]] | None:
        matrix = self.whole()
        for numbers in self._likely_rows(matrix):
            reduced = quotient(matrix.take(numbers), list(self.columns))
            program = Margin(solver="ipm")
            program.add(reduced.matrix, reduced.width)
            if (outcome := program.solve()).point is None:
                orbits = [numbers[reduced.orbit(row)] for row in outcome.support]
                if self.polishes and sum(map(len, orbits)) > _LONG:
                    orbits = self._shortened(matrix, orbits)
                self.remember(np.concatenate(orbits))
                return [self.locate(orbit) for orbit in orbits]
            point = outcome.point[reduced.columns]
        self.point = point
        return None

    def _shortened(self, matrix: Matrix, orbits: list[Integers]) -> list[Integers]:
        """Writing and checking a row costs far more than solving for it."""
        self.polishes -= 1
        reduced = quotient(matrix, list(self.columns))
        if (
            reduced.width > _FEW_ORBITS
            or (rows := lightest_support(reduced.matrix, reduced.width, 3)) is None
        ):
            return orbits
        return min(orbits, [reduced.orbit(row) for row in rows], key=lambda some: sum(map(len, some)))

    def allows(self, *blocks: Block) -> bool:
        """Whether more blocks seem consistent with the rest. The last solution is kept."""
        before = self.point, self._satisfied
        self.stack += [Rows(None, block) for block in blocks]
        allowed = self._conflict() is None
        del self.stack[-len(blocks) :]
        self.point, self._satisfied = before
        return allowed

    def _still_holds(self) -> bool:
        added = [self.matrix(rows.block) for rows in self.stack[self._satisfied :]]
        if self.point is None:
            return False
        self.point = np.append(self.point, np.zeros(len(self.columns) - len(self.point)))
        return all((matrix.times(self.point) >= matrix.strict - TOLERANCE).all() for matrix in added)

    def _conflict(self) -> list[list[Place]] | None:
        """The rows of an absurd combination, grouped by symmetry."""
        if self._still_holds():
            pass
        elif self.is_large:
            if (support := self._solve_large()) is not None:
                return support
        elif (outcome := self._synchronized().solve()).point is None:
            return [[place] for place in self._sources(outcome.support)]
        else:
            self.point = outcome.point
        self._satisfied = len(self.stack)
        return None

    def _synchronized(self) -> Margin:
        wanted = dict.fromkeys(rows.block for rows in self.stack)
        if self._program is None or self._program.height > 500 + 3 * sum(len(b.matrix) for b in wanted):
            self._program, self._loaded, self._on = Margin(presolve="off", simplex_strategy=_PRIMAL), {}, {}
        program = self._program
        off, on = [b for b in self._on if b not in wanted], [b for b in wanted if b not in self._on]
        for blocks, lower in ((off, -INFINITY), ([b for b in on if b in self._loaded], 0.0)):
            if blocks:
                numbers = [np.arange(len(block.matrix)) + self._loaded[block] for block in blocks]
                program.bound(np.sort(np.concatenate(numbers)), lower)
        new, height = [block for block in on if block not in self._loaded], program.height
        for block in new:
            self._loaded[block], height = height, height + len(block.matrix)
        if new:
            program.add(stacked([self.matrix(block) for block in new]), len(self.columns))
        self._on = wanted
        return program

    def _sources(self, support: Integers) -> list[Place]:
        in_force = {rows.block: rows for rows in reversed(self.stack)}
        blocks, firsts = list(self._loaded), list(self._loaded.values())
        places = np.searchsorted(firsts, support, side="right") - 1
        pairs = zip(places.tolist(), support.tolist(), strict=True)
        return [(in_force[blocks[p]], row - firsts[p]) for p, row in pairs if blocks[p] in in_force]


def _approximately(value: fmpq) -> float:
    return float(max(min(value, _HUGE), -_HUGE))


def row_of(form: Polynomial, strict: bool) -> Row:
    return Row(cast("Mapping[Hashable, fmpq]", form), ">" if strict else ">=")


def _refutation(support: list[list[Place]]) -> Fact | None:
    """The refutation of inequalities that have one absurd combination with equal weights in each orbit."""
    justified = ([rows.justify(i) for rows, i in orbit if rows.justify] for orbit in support)
    orbits, sums = [orbit for orbit in justified if orbit], []
    for orbit in orbits:
        if (false := next((fact for _, fact in orbit if fact.formula is FALSE), None)) is not None:
            return false
        rows = [rules.inequality(formula) for formula, _ in orbit]
        sums.append(row_of(rows[0][0] if len(rows) == 1 else total(form for form, _ in rows), rows[0][1]))
    weights = exact_weights(sums)
    if weights is None:
        return None
    used = [(weight, formula, fact) for j, weight in weights.items() for formula, fact in orbits[j]]
    return absurdity([fact for *_, fact in used], [(weight, [formula]) for weight, formula, _ in used])
