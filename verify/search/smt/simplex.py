"""Exact incremental simplex over monomials, after Dutertre and de Moura."""

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel.limits import spend
from verify.kernel.rules import inequality
from verify.kernel.terms import Term

Conflict = list[tuple[fmpq, Term]]  # weighted inequalities whose sum is absurd
Bound = tuple[fmpq, Term, fmpq]  # its value, its inequality, and the weight that scales that to the variable

_MARGIN = fmpq(1, 2**100)  # stands in for strictness; the kernel has the last word
_ZERO = fmpq(0)


class Simplex:
    def __init__(self) -> None:
        self.columns: dict[poly.Monomial, int] = {}
        self.values: list[fmpq] = []
        self._bounds: tuple[list[Bound | None], list[Bound | None]] = ([], [])  # lower, upper
        self._rows: dict[int, dict[int, fmpq]] = {}  # a basic variable in terms of the others
        self._users: list[dict[int, None]] = []  # the rows that each variable occurs in
        self._slacks: dict[Term, int] = {}
        self._readings: dict[Term, tuple[int, bool, Bound]] = {}
        self._suspects: set[int] = set()
        self.trail: list[tuple[int, bool, Bound | None]] = []

    def require(self, literal: Term) -> Conflict | None:
        variable, upper, bound = self._read(literal)
        sign = -1 if upper else 1
        same, opposite = self._bounds[upper][variable], self._bounds[not upper][variable]
        if same and sign * same[0] >= sign * bound[0]:
            return None
        if opposite and sign * opposite[0] < sign * bound[0]:
            return [(bound[2], literal), (opposite[2], opposite[1])]
        self.trail.append((variable, upper, same))
        self._bounds[upper][variable] = bound
        if variable in self._rows:
            self._suspects.add(variable)
        elif sign * self.values[variable] < sign * bound[0]:
            self._move(variable, bound[0])
        return None

    def undo(self, length: int) -> None:
        while len(self.trail) > length:
            variable, upper, previous = self.trail.pop()
            self._bounds[upper][variable] = previous

    def check(self) -> Conflict | None:
        pivots = 0
        while self._suspects:
            basic = min(self._suspects)
            lower, upper, value = self._bounds[0][basic], self._bounds[1][basic], self.values[basic]
            violated = lower if lower and value < lower[0] else upper if upper and value > upper[0] else None
            if violated is None or basic not in self._rows:
                self._suspects.remove(basic)
                continue
            conflict, movable = [(violated[2], violated[1])], []
            for variable, coefficient in self._rows[basic].items():
                limit = self._bounds[(coefficient > 0) == (violated is lower)][variable]
                if limit and limit[0] == self.values[variable]:
                    conflict.append((abs(coefficient) * limit[2], limit[1]))
                else:
                    movable.append(variable)
            if not movable:
                return conflict
            pivots += 1  # sparse pivots first; Bland's rule later, so that it ends
            entering = min(movable) if pivots > 50 else min(movable, key=lambda v: len(self._users[v]))
            self._move(entering, self.values[entering] + (violated[0] - value) / self._rows[basic][entering])
            self._pivot(basic, entering)
        return None

    def _read(self, literal: Term) -> tuple[int, bool, Bound]:
        if literal not in self._readings:
            p, strict = inequality(literal)
            leading = p[poly.monomials(p)[0]]
            form = {monomial: coefficient / leading for monomial, coefficient in p.items() if monomial}
            value = ((_MARGIN if strict else 0) - p.get((), _ZERO)) / leading
            self._readings[literal] = self._variable(form), leading < 0, (value, literal, 1 / abs(leading))
        return self._readings[literal]

    def _new_variable(self) -> int:
        self.values.append(_ZERO)
        self._bounds[0].append(None)
        self._bounds[1].append(None)
        self._users.append({})
        return len(self.values) - 1

    def _variable(self, form: poly.Polynomial) -> int:
        for monomial in form:
            if monomial not in self.columns:
                self.columns[monomial] = self._new_variable()
        if len(form) == 1:
            return self.columns[next(iter(form))]
        key = poly.to_term(form)
        if key not in self._slacks:
            slack = self._slacks[key] = self._new_variable()
            self._rows[slack] = {}
            for monomial, coefficient in form.items():
                column = self.columns[monomial]
                self._add_to_row(slack, coefficient, self._rows.get(column, {column: fmpq(1)}))
                self.values[slack] += coefficient * self.values[column]
        return self._slacks[key]

    def _add_to_row(self, basic: int, factor: fmpq, form: dict[int, fmpq]) -> None:
        row = self._rows[basic]
        for variable, coefficient in form.items():
            total = row.get(variable, _ZERO) + factor * coefficient
            if total:
                row[variable], self._users[variable][basic] = total, None
            else:
                del row[variable], self._users[variable][basic]

    def _move(self, variable: int, value: fmpq) -> None:
        step, self.values[variable] = value - self.values[variable], value
        for basic in self._users[variable]:
            self.values[basic] += self._rows[basic][variable] * step
        self._suspects.update(self._users[variable])

    def _pivot(self, leaving: int, entering: int) -> None:
        row = self._rows.pop(leaving)
        for variable in row:
            del self._users[variable][leaving]
        coefficient = row.pop(entering)
        solved = {variable: -c / coefficient for variable, c in row.items()} | {leaving: 1 / coefficient}
        users, self._users[entering] = self._users[entering], {}
        spend(len(users) * len(solved))
        for basic in users:
            self._add_to_row(basic, self._rows[basic].pop(entering), solved)
        self._rows[entering] = {}
        self._add_to_row(entering, fmpq(1), solved)
        self._suspects.add(entering)
