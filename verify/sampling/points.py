"""Random values for a claim's parameters that satisfy its assumptions."""

from collections.abc import Callable, Mapping
from random import Random

from verify.kernel.claims import Claim
from verify.kernel.terms import Term
from verify.kernel.types import Type
from verify.sampling.interpreter import Interpreter, NoValue, Unbounded, Value

Point = dict[Term, Value]

_RETRIES = 12  # of one parameter, before the point is begun again
_UNIVERSE = 5


def _conjuncts(formula: Term) -> list[Term]:
    return [part for arg in formula.args for part in _conjuncts(arg)] if formula.op == "and" else [formula]


class Points:
    """Draws the parameters in order, and tests each assumption as soon as its parameters have values.

    Independent values seldom meet an assumption such as `x in S`, so a value is often made from earlier ones,
    and a function often has a shape: positive, constant, additive, a permutation. Type variables are Int.
    """

    def __init__(self, claim: Claim, example: Mapping[Term, Term], evaluate: Interpreter, random: Random):
        self._example, self._evaluate, self._random = example, evaluate, random
        self._assumptions = [part for assumption in claim.assumptions for part in _conjuncts(assumption)]
        self._due: dict[Term, list[Term]] = {parameter: [] for parameter in claim.parameters.values()}
        self._closed = [assumption for assumption in self._assumptions if not assumption.free]
        for assumption in self._assumptions:
            if assumption.free:
                self._due[[p for p in self._due if p in assumption.free][-1]].append(assumption)
        self._point: Point = {}
        self.obstacle = "no values that were drawn satisfy its assumptions"

    def draw(self) -> Point | None:
        """One attempt. Some keep part of the claim's own example, and draw the rest."""
        self._point = {}
        kept = self._random.choice([0, 0.5, 0.9]) if self._example else 0
        for parameter, assumptions in self._due.items():
            for _ in range(_RETRIES):
                self._point.pop(parameter, None)
                self._evaluate.spend(5)
                try:
                    self._point[parameter] = self._candidate(parameter, assumptions, kept)
                except NoValue:
                    continue
                if self._hold(assumptions):
                    break
            else:
                return None
        return self._point if self._hold(self._closed) else None

    def _hold(self, assumptions: list[Term]) -> bool:
        self._evaluate.at(self._point)
        try:
            return all(map(self._evaluate, assumptions))
        except Unbounded:
            self.obstacle = "an assumption quantifies over a whole type"
            return False
        except NoValue:
            return False

    def _candidate(self, parameter: Term, assumptions: list[Term], kept: float) -> Value:
        self._evaluate.at(self._point)
        if parameter in self._example and self._random.random() < kept:
            return self._evaluate(self._example[parameter])
        for assumption in assumptions:
            if assumption.op in ("eq", "in") and parameter in assumption.args:
                first, second = assumption.args
                other = second if first is parameter else first
                if parameter in other.free:
                    continue
                if assumption.op == "eq" and other.type == parameter.type:
                    return self._evaluate(other)
                if other.type == ("Set", parameter.type) and (members := self._evaluate(other)):
                    return self._random.choice(list(members))
        earlier = self._earlier(parameter.type)
        if earlier and self._random.random() < 0.15:
            return self._random.choice(earlier)
        return self.value(parameter.type)

    def _earlier(self, type_: Type) -> list[Value]:
        return [value for parameter, value in self._point.items() if parameter.type == type_]

    def value(self, type_: Type) -> Value:
        random = self._random
        match type_[0]:
            case "Bool":
                return random.random() < 0.5
            case "Real":
                return self._reals()()
            case "Set":
                return self._set(type_)
            case "Seq":
                length = random.choice([random.randint(0, 4), *self._sizes()])
                return tuple(self._member(type_[1]) for _ in range(length))
            case "Fn":
                return self._function(type_)
        return random.choice((-2, -1, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 7))

    def _member(self, type_: Type) -> Value:
        is_whole = len(type_) == 1 and type_[0] not in ("Bool", "Real")
        return self._random.randrange(_UNIVERSE) if is_whole else self._evaluate.rounded(self.value(type_))

    def _sizes(self) -> list[int]:
        return [size for size in self._earlier(("Int",)) if 0 <= size <= 8]

    def _set(self, type_: Type) -> frozenset[Value]:
        random = self._random
        wholes = self._earlier(type_)
        if type_[1] == ("Int",):
            wholes += map(range, self._sizes())
        fresh = frozenset(self._member(type_[1]) for _ in range(random.choice((0, 1, 2, 3, 3, 4, 4, 5, 6))))
        if not wholes or random.random() < 0.25:
            return fresh
        whole = frozenset(random.choice(wholes))
        part = frozenset(member for member in whole if random.random() < 0.6)
        return random.choice([part, part, part, whole, fresh | whole, fresh - whole])

    def _reals(self) -> Callable[[], Value]:
        """One law of real numbers. All but the last fill every digit."""
        precision, random = self._evaluate.precision, self._random
        bits = 4 * precision.digits

        def between(low: int, high: int) -> Callable[[], Value]:
            return lambda: low + (high - low) * precision.number(random.getrandbits(bits)) / 2**bits

        laws = [between(-3, 3), between(-3, 3), between(0, 1), between(0, 1), between(1, 5)]
        return random.choice([*laws, lambda: random.randint(0, 2)])

    def _function(self, type_: Type) -> Callable[[Value], Value]:
        """A function whose values are drawn when they are first asked for."""
        wanted = []
        while type_[0] == "Fn":
            wanted.append(type_[1][0])
            type_ = type_[2]
        rule, values = self._rule(wanted, type_), {}

        def curried(given: tuple[Value, ...]) -> Value:
            if len(given) < len(wanted):
                return lambda x: curried((*given, self._evaluate.rounded(x)))
            if given not in values:
                if any(map(callable, given)):
                    raise NoValue("a parameter takes a function")
                self._evaluate.spend(3)
                values[given] = rule(*given)
            return values[given]

        return curried(())  # type: ignore[no-any-return]

    def _rule(self, wanted: list[str], result: Type) -> Callable[..., Value]:
        random = self._random
        fresh = self._reals() if result == ("Real",) else lambda: self._member(result)
        constant, table = fresh(), dict[Value, Value]()

        def weight(key: Value) -> Value:
            return table[key] if key in table else table.setdefault(key, fresh())

        shapes: list[Callable[..., Value]] = [lambda *_: constant]
        if result == ("Real",):
            shapes.append(lambda *_: 0)
            if wanted == ["Set"]:
                shapes += [lambda s: sum(map(weight, s)), lambda s: max(map(weight, s), default=0)] * 2
                shapes.append(lambda s: weight(len(s)))
            if wanted == ["Int", "Int"]:
                shapes += [lambda i, j: weight(frozenset([i, j])), lambda i, j: weight((i, j)) * (i <= j)]
                shapes.append(lambda i, j: weight(i) * (i == j))
        elif result[0] in ("Int", "T", "U", "V") and wanted in (["Int"], ["T"], ["U"], ["V"]):
            size = random.choice([_UNIVERSE, *self._sizes()])
            order = dict(enumerate(random.sample(range(size), size)))
            shapes += [lambda i: order.get(i, i)] * 3
        elif result == ("Set", ("Int",)) and wanted == ["Int"]:
            width = random.choice([1, 2, *self._sizes()])
            shapes += [lambda i: frozenset(range(i * width, (i + 1) * width))] * 2
        return random.choice(shapes) if random.random() < 0.4 else lambda *_: fresh()
