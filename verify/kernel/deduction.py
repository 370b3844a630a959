"""A deduction refutes the negation of its goal, one step at a time.

A step is a JSON list: a rule's name, then its arguments. A term is written either as [op, data?, args...]
or as a number: every subterm is numbered when it first occurs, in a fact or in a step.
"""

from collections.abc import Callable, Mapping
from typing import Any

from verify.kernel import rules
from verify.kernel.errors import InputError, Rejected, Undecided
from verify.kernel.limits import spend
from verify.kernel.normalize import Normalizer, conjoin
from verify.kernel.notation import FALSE, conjuncts, lam, not_
from verify.kernel.signatures import PLAIN_OPERATIONS
from verify.kernel.syntax import read_rational, read_type
from verify.kernel.terms import Term, make, num, retype, var
from verify.kernel.types import BOOL, VARIABLES

Step = list[Any]
Statements = Callable[[str, str], Term]  # ("axiom" or "lemma", its name) to its statement

_NORMAL_FORMS: dict[bool, dict[Term, Term]] = {False: {}, True: {}}  # they depend on the mode alone


class Deduction:
    def __init__(self, goal: Term, statements: Statements, unroll: bool) -> None:
        self.normal = Normalizer(unroll, _NORMAL_FORMS[unroll])
        self.facts: dict[Term, None] = {}  # in order of arrival; never a conjunction
        self.terms: list[Term] = []
        self.numbers: dict[Term, int] = {}
        self.suppositions: list[tuple[Term, int]] = []  # each with the count of facts before it
        self._statements = statements
        self._add(not_(goal))

    def holds(self, formula: Term) -> bool:
        return all(part in self.facts for part in conjuncts(formula))

    def check(self, steps: list[Step]) -> None:
        for position, step in enumerate(steps, 1):
            try:
                self.step(step)
            except (Rejected, InputError, Undecided) as error:
                rule = step[0] if isinstance(step, list) and step else None
                raise Rejected(f"step {position} ({rule!r:.20}): {error}") from None
        if self.suppositions or not self.holds(FALSE):
            raise Rejected("the deduction ends without a contradiction")

    def step(self, step: Step) -> Term:
        """Take one step, and return the fact that it adds."""
        match step:
            case ["suppose", formula]:
                supposed = self._normal_term(formula)
                self.suppositions.append((supposed, len(self.facts)))
                return self._add(supposed)
            case ["discharge"]:
                if not self.suppositions or not self.holds(FALSE):
                    raise Rejected("no supposition has led to a contradiction")
                supposed, count = self.suppositions.pop()
                while len(self.facts) > count:
                    self.facts.popitem()
                return self._add(not_(supposed))
            case ["resolve", clause]:
                return self._add(self._resolve(self._normal_term(clause)))
            case ["axiom" | "lemma" as kind, str(name), dict(types)]:
                return self._add(self._statement(kind, name, types))
            case ["instantiate", universal, *values]:
                return self._add(rules.instantiate(self._normal_term(universal), *map(self._term, values)))
            case ["obtain", universal, count] if type(count) is int and count > 0:
                return self._add(rules.obtain(self._normal_term(universal), count))
            case ["expand", universal]:
                return self._add(rules.expand(self.normal, self._normal_term(universal)))
            case ["unfold", call]:
                return self._add(rules.unfold(self._normal_term(call)))
            case ["evaluate", formula]:
                return self._add(rules.evaluate(self._term(formula)))
            case ["arith", list(products), list(equations)]:
                return self._add(self._arith(products, equations))
        raise Rejected("no rule has this form")

    def _resolve(self, clause: Term) -> Term:
        """From "not all of these", drop those that hold."""
        if clause.op != "not" or not self.holds(clause):
            raise Rejected("the clause is not a known negation")
        spend(len(parts := conjuncts(not_(clause))))
        return not_(conjoin(part for part in parts if not self.holds(part)))

    def _statement(self, kind: str, name: str, types: Mapping[str, Any]) -> Term:
        choice = {read_type(variable): read_type(chosen) for variable, chosen in types.items()}
        if not set(choice) <= set(VARIABLES):
            raise Rejected("only a type variable can be given a type")
        return retype(self._statements(kind, name), choice)

    def _arith(self, products: list[Any], equations: list[Any]) -> Term:
        if not all(isinstance(row, list) and row for row in products):
            raise Rejected("a product must be a weight and its factors")
        if not all(isinstance(row, list) and len(row) == 2 for row in equations):
            raise Rejected("an equation must be a multiplier and a term")
        return rules.arith(
            self.normal,
            [(read_rational(row[0]), [self._normal_term(factor) for factor in row[1:]]) for row in products],
            [(self._term(multiplier), self._term(p)) for multiplier, p in equations],
        )

    def _add(self, formula: Term) -> Term:
        if formula.type != BOOL:
            raise Rejected("a fact must be a formula")
        fact = self._number(self.normal(formula))
        spend(len(parts := conjuncts(fact)))
        self.facts.update(dict.fromkeys(parts))
        return fact

    def _number(self, term: Term) -> Term:
        if term not in self.numbers:
            for arg in term.args:
                self._number(arg)
            self.numbers[term] = len(self.terms)
            self.terms.append(term)
        return term

    def _normal_term(self, written: Any) -> Term:
        return self.normal(self._term(written))

    def _term(self, written: Any) -> Term:
        term = self._read(written)
        if term.loose:
            raise Rejected("a term has an unbound variable")
        return term

    def _read(self, written: Any) -> Term:
        match written:
            case int() if type(written) is int and 0 <= written < len(self.terms):
                return self.terms[written]
            case ["num", value]:
                term = num(read_rational(value))
            case ["var", int(index), type_] if type(index) is int and index >= 0:
                term = var(index, read_type(type_))
            case ["lam", type_, body]:
                term = lam(read_type(type_), self._read(body))
            case ["set" | "seq" as op, type_, *members]:
                term = make(op, *map(self._read, members), data=read_type(type_))
            case ["opaque", str(name), body] if name.isidentifier():
                term = make("opaque", self._read(body), data=name)
            case ["witness", universal, position] if type(position) is int:
                term = rules.witness(self._read(universal), position)
            case [str(op), *args] if op in PLAIN_OPERATIONS:
                term = make(op, *map(self._read, args))
            case _:
                raise Rejected("a term is malformed")
        return self._number(term)
