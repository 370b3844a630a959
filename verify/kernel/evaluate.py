"""The exact evaluator. It turns a term into nested closures; nothing of the user's is ever executed."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from operator import itemgetter

from flint import ctx

from verify.kernel.balls import PRECISION
from verify.kernel.calls import spine
from verify.kernel.errors import LimitError, Undecided, Undefined
from verify.kernel.limits import WORK, check_members, spend
from verify.kernel.operations import OPERATIONS, OutOfDomain, Value, sequence, weigh
from verify.kernel.signatures import BINDERS
from verify.kernel.terms import Term, uses_variable
from verify.kernel.types import INT

Environment = tuple[Value, ...]  # the values of the bound variables, innermost first
Code = Callable[[Environment], Value]

# Results of these are kept, by the values of their free variables, so that loops do not recompute them.
_COSTLY = BINDERS | {"lam", "range", "subsets", "choose", "tuples", "tabulate"}
_KEPT_RESULTS = 2**15
_WORK = dict.fromkeys(_COSTLY, 8) | {"app": 6, "inv": 6, "floor": 6, "add": 2, "mul": 2}  # otherwise 1


def _largest(values: Iterable[Value]) -> Value:
    largest = max(values, default=None)
    if largest is None:
        raise OutOfDomain("has nothing to choose from")
    return largest


_GATHER: dict[str, Callable[[Iterable[Value]], Value]] = {
    "all": all,
    "sum": lambda values: reduce(OPERATIONS["add"], values, 0),
    "prod": lambda values: reduce(OPERATIONS["mul"], values, 1),
    "max": _largest,
    "image": frozenset,
    "tabulate": sequence,
}


@cache
def _cost(term: Term) -> int:
    """Operations to evaluate a term once. Loops and calls pay as they run; a closed term's value is kept."""
    if term.op == "lam" or not term.free:
        return 1
    return _WORK.get(term.op, 1) + sum(map(_cost, term.args))


class Evaluator:
    """`stand_ins` gives values, from trusted routines, to use in place of some definitions."""

    def __init__(self, stand_ins: Mapping[Term, Value] | None = None) -> None:
        self._stand_ins = stand_ins or {}
        self._compiled: dict[Term, Code] = {}

    def __call__(self, term: Term, environment: Environment = ()) -> Value:
        spend(_cost(term))
        with ctx.workprec(PRECISION):
            return self._compile(term)(environment)

    def _compile(self, term: Term) -> Code:
        if term not in self._compiled:
            code = self._translate(term)
            if term.op in ("set", "seq", "image", "tabulate") and term.type[1][0] in ("Set", "Seq"):
                code = _then(code, weigh)
            if term.op in _COSTLY or (term.args and not term.free):
                code = _remembering(term, code)
            self._compiled[term] = code
        return self._compiled[term]

    def _translate(self, term: Term) -> Code:
        op = term.op
        if op == "num" or term in self._stand_ins:
            value = self._stand_ins.get(term, term.data)
            return lambda _: value
        if op == "var":
            return itemgetter(term.data[0])
        if op in ("symbol", "witness") or (op == "all" and len(term.args) == 1):
            return _unknown
        if op == "lam":
            return self._function(term)
        if op in BINDERS or op == "tabulate":
            return _placed(term, self._loop(term))
        if op == "app" and (call := self._known_call(*spine(term))):
            return call
        parts = [self._compile(arg) for arg in term.args]
        if op in ("named", "opaque"):
            return parts[0]
        if op == "and":
            return _conjunction(parts)
        if op == "ite":
            condition, then, otherwise = parts
            return lambda environment: (then if condition(environment) else otherwise)(environment)
        if op == "lookup":
            return _lookup(*parts)
        operation = OPERATIONS[op]
        if len(parts) == 1:
            return _placed(term, _then(parts[0], operation))
        if len(parts) == 2:
            left, right = parts
            return _placed(term, lambda environment: operation(left(environment), right(environment)))
        return lambda environment: operation(*[part(environment) for part in parts])

    def _function(self, term: Term) -> Code:
        inner = term.args[0]
        body, cost = self._function(inner) if inner.op == "lam" else self._compile(inner), 1 + _cost(inner)

        def close(environment: Environment) -> Value:
            def call(x: Value) -> Value:
                spend(cost)
                return body((x, *environment))

            return call

        return close

    def _known_call(self, f: Term, arguments: list[Term]) -> Code | None:
        """A call of a definition runs its body at once, with no function made for each argument."""
        if f.op not in ("named", "opaque") or f in self._stand_ins:
            return None
        body = f.args[0]
        for _ in arguments:
            if body.op != "lam":
                return None
            body = body.args[0]
        code, cost, parts = self._compile(body), 1 + _cost(body), [self._compile(x) for x in arguments]
        if {leaf.type for leaf in body.free} <= {INT, ("Seq", INT)}:  # other values are slow to look up
            code = _remembering(body, code)

        def run(environment: Environment) -> Value:
            spend(cost)
            return code(tuple([part(environment) for part in parts])[::-1])

        return run

    def _loop(self, term: Term) -> Code:
        op, function, domain = term.op, self._function(term.args[0]), self._compile(term.args[1])

        def run(environment: Environment) -> Value:
            f, members = function(environment), domain(environment)
            if not term.free and self._passes(term) > WORK:
                raise LimitError("past the limit on work")
            if op == "tabulate":
                check_members(members)
                members = range(members)
            return frozenset(filter(f, members)) if op == "filter" else _GATHER[op](map(f, members))

        return run

    def _passes(self, term: Term) -> int:
        """How often the innermost of directly nested loops over closed sets is due to run."""
        if term.op not in BINDERS or len(term.args) < 2 or term.args[1].free:
            return 1
        count, body = len(self._compile(term.args[1])(())), term.args[0].args[0]
        return count * self._passes(body) if count and uses_variable(body) else count


def _then(code: Code, operation: Callable[[Value], Value]) -> Code:
    return lambda environment: operation(code(environment))


def _conjunction(parts: list[Code]) -> Code:
    def run(environment: Environment) -> bool:
        for part in parts:  # noqa: SIM110  # `all` over a generator takes twice as long
            if not part(environment):
                return False
        return True

    return run


def _unknown(_: Environment) -> Value:
    raise Undecided("evaluation cannot settle an unknown, or a quantifier over a whole type")


def _placed(term: Term, code: Code) -> Code:
    """Name the place where a partial operation fails."""
    if term.op not in ("inv", "pow", "log", "sqrt", "factorial", "binomial", "index", "max"):
        return code

    def run(environment: Environment) -> Value:
        try:
            return code(environment)
        except OutOfDomain as failure:
            raise Undefined(f"{term.data or 'a term'} {failure}") from None

    return run


def _lookup(key: Code, keys: Code, values: Code, default: Code) -> Code:
    @cache
    def table() -> dict[Value, Value]:
        return dict(zip(keys(()), values(()), strict=False))

    return lambda environment: table().get(key(environment), default(environment))


def _remembering(term: Term, code: Code) -> Code:
    indices = [leaf.data[0] for leaf in term.free if leaf.op == "var"]
    results: dict[Value, Value] = {}
    key_of: Code = itemgetter(*indices) if indices else lambda _: None

    def run(environment: Environment) -> Value:
        key = key_of(environment)
        try:
            result = results.get(key)
        except Undecided:  # an inexact number is no key
            return code(environment)
        if result is None:
            if len(results) >= _KEPT_RESULTS:
                results.clear()
            result = results[key] = code(environment)
        return result

    return run
