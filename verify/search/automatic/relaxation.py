"""The inequalities in force on a branch, as a linear program in which each monomial is an unknown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from flint import fmpq

from verify.kernel import rules
from verify.kernel.errors import Undecided
from verify.kernel.notation import FALSE
from verify.kernel.polynomials import Monomial, Polynomial
from verify.search.automatic.blocks import Block, Floats, Integers, Matrix, single, stacked
from verify.search.automatic.facts import Fact, absurdity
from verify.search.automatic.programs import Margin
from verify.kernel.terms import Term
from verify.search.farkas import Row, exact_weights

TOLERANCE = 1e-7
ONE_IS_POSITIVE = single({(): fmpq(1)}, strict=True)


@dataclass(frozen=True, eq=False)
class Rows:
    """A block in force. `justify` gives a row as a normal inequality, and the fact that holds it."""

    source: Term | None
    block: Block
    justify: Callable[[int], tuple[Term, Fact]] | None = None


class Relaxation:
    def __init__(self) -> None:
        self.stack: list[Rows] = [Rows(None, ONE_IS_POSITIVE)]
        self._reset()

    def _reset(self) -> None:
        self.columns: dict[Monomial, int] = {(): 0}
        self._matrices: dict[Block, Matrix] = {}
        self._program: Margin | None = None
        self._loaded: dict[Block, int] = {}  # with its first row in the program
        self._on: dict[Block, None] = {}
        self.point: Floats | None = None  # the last solution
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

    def each_row(self) -> Iterator[tuple[Rows, int]]:
        return ((rows, i) for rows in self.stack for i in range(len(rows.block.matrix)))

    def locate(self, numbers: Integers) -> list[tuple[Rows, int]]:
        """Where rows of the whole matrix come from."""
        firsts = np.cumsum([0, *(len(rows.block.matrix) for rows in self.stack)])
        places = np.searchsorted(firsts, numbers, side="right") - 1
        return [
            (self.stack[place], int(row - firsts[place])) for place, row in zip(places, numbers, strict=True)
        ]

    def value(self, polynomial: Polynomial) -> float:
        """At the last solution, where a monomial that no row mentions is zero."""
        assert self.point is not None
        size, total = len(self.point), 0.0
        for monomial, coefficient in polynomial.items():
            if (column := self.columns.get(monomial, size)) < size:
                total += _approximately(coefficient) * self.point[column]
        return float(total / self.point[0])

    def refute(self) -> Fact | None:
        """A refutation of the rows, or None with `point` set to a solution."""
        support = self._conflict()
        if support is None:
            return None
        refutation = combine([rows.justify(i) for rows, i in support if rows.justify])
        if refutation is None:
            raise Undecided("floating point is too coarse to tell whether these inequalities are consistent")
        return refutation

    def allows(self, block: Block) -> bool:
        """Whether one more block seems consistent with the rest. The last solution is kept."""
        before = self.point, self._satisfied
        self.stack.append(Rows(None, block))
        allowed = self._conflict() is None
        self.stack.pop()
        self.point, self._satisfied = before
        return allowed

    def _still_holds(self) -> bool:
        added = [self.matrix(rows.block) for rows in self.stack[self._satisfied :]]
        if self.point is None:
            return False
        self.point = np.append(self.point, np.zeros(len(self.columns) - len(self.point)))
        return all((matrix.times(self.point) >= matrix.strict - TOLERANCE).all() for matrix in added)

    def _conflict(self) -> list[tuple[Rows, int]] | None:
        if not self._still_holds():
            outcome = self._synchronized().solve()
            if outcome.point is None:
                return self._sources(outcome.support)
            self.point = outcome.point
        self._satisfied = len(self.stack)
        return None

    def _synchronized(self) -> Margin:
        wanted = dict.fromkeys(rows.block for rows in self.stack)
        if self._program is None or self._program.height > 500 + 3 * sum(len(b.matrix) for b in wanted):
            self._program, self._loaded, self._on = Margin(presolve="off"), {}, {}
        program = self._program
        off, on = [b for b in self._on if b not in wanted], [b for b in wanted if b not in self._on]
        for blocks, state in ((off, False), ([b for b in on if b in self._loaded], True)):
            if blocks:
                numbers = [np.arange(len(block.matrix)) + self._loaded[block] for block in blocks]
                program.switch(np.sort(np.concatenate(numbers)), state)
        new, height = [block for block in on if block not in self._loaded], program.height
        for block in new:
            self._loaded[block], height = height, height + len(block.matrix)
        if new:
            program.add(stacked([self.matrix(block) for block in new]), len(self.columns))
        self._on = wanted
        return program

    def _sources(self, support: Integers) -> list[tuple[Rows, int]]:
        in_force = {rows.block: rows for rows in reversed(self.stack)}
        blocks, firsts = list(self._loaded), list(self._loaded.values())
        places = np.searchsorted(firsts, support, side="right") - 1
        pairs = zip(places.tolist(), support.tolist(), strict=True)
        return [(in_force[blocks[p]], row - firsts[p]) for p, row in pairs if blocks[p] in in_force]


def _approximately(value: fmpq) -> float:
    return (
        float(max(min(value, fmpq(10) ** 100), -(fmpq(10) ** 100)))
        if value.height_bits() > 300
        else float(value)
    )


def row_of(inequality: Term) -> Row:
    form, strict = rules.inequality(inequality)
    return Row(form, ">" if strict else ">=")  # type: ignore[arg-type]


def combine(inequalities: list[tuple[Term, Fact]]) -> Fact | None:
    """The refutation of inequalities that have one absurd combination."""
    for _, fact in inequalities:
        if fact.formula is FALSE:
            return fact
    weights = exact_weights([row_of(formula) for formula, _ in inequalities])
    if weights is None:
        return None
    return absurdity(
        [inequalities[j][1] for j in weights], [(w, [inequalities[j][0]]) for j, w in weights.items()]
    )
