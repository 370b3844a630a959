"""What must be shown of a claim for it to earn a verdict. A certificate never states its own goal."""

from collections.abc import Callable, Iterable, Mapping

from verify.kernel.builtins import as_set
from verify.kernel.certificate import Certificate
from verify.kernel.claims import Claim
from verify.kernel.errors import InputError, Rejected
from verify.kernel.expressions import Scope
from verify.kernel.notation import ONE, ZERO, and_, for_all, implies, less, not_
from verify.kernel.syntax import parse_expression, read_rational
from verify.kernel.terms import Term, bind_each, make, num, replace
from verify.kernel.types import fits

Terms = dict[Term, Term]  # by parameter


def _outside(claim: Claim) -> Scope:
    """A scope that has the file's definitions and none of the claim's names."""
    scope = claim.scope.inner()
    scope.names, scope.file, scope.owner = {}, claim.name, "a parameter's value"
    return scope


def _parameter(claim: Claim, name: str) -> Term:
    if name not in claim.parameters or claim.parameters[name] is claim.best:
        raise InputError(f"{claim.name} has no parameter {name!r:.40} to set")
    return claim.parameters[name]


def read_range(claim: Claim, written: Mapping[str, str]) -> Terms:
    """Each parameter's finite domain, which may depend on the parameters before it."""
    scope, domains = _outside(claim), {}
    for name, text in written.items():
        parameter = _parameter(claim, name)
        domains[parameter] = as_set(scope.term(parse_expression(text, name)))
        if not fits(domains[parameter].type, ("Set", parameter.type)):
            raise InputError(f"the range of `{name}` must be a set or sequence of its values")
        scope.name(name, parameter)
    return domains


def read_values(claim: Claim, written: Mapping[str, str]) -> Terms:
    """Each parameter's value, which may mention the parameters before it."""
    scope, values = _outside(claim), {}
    for name, text in written.items():
        parameter = _parameter(claim, name)
        values[parameter] = scope.name(name, scope.typed(parse_expression(text, name), parameter.type))
    return values


def closure(body: Term, domains: Terms, parameters: Iterable[Term]) -> Term:
    """`body` for all the parameters: first those that have a domain, then the rest over their types."""
    body = bind_each([p for p in parameters if p not in domains], body, "all")
    for parameter, domain in reversed(domains.items()):
        body = for_all(parameter, body, domain)
    return body


def obligations(claim: Claim, certificate: Certificate) -> dict[str, Term]:
    """The closed formulas, by name, that together establish the certificate's verdict."""
    verdict = certificate.verdict
    domains, values = read_range(claim, certificate.range), read_values(claim, certificate.values)
    parameters, assumptions = list(claim.parameters.values()), and_(*claim.assumptions)
    affirmed = verdict == ("checked" if domains else "proved")
    if (certificate.best or certificate.attained) and not (affirmed and claim.best is not None):
        raise Rejected("there is no best constant to give")
    if claim.kind == "lemma" and verdict == "lemma" and not domains and not values:
        return {"statement": claim.statement}
    if claim.kind == "claim" and verdict == "vacuous" and not values:
        return {"contradiction": closure(not_(assumptions), domains, parameters)}
    if claim.kind == "claim" and verdict == "refuted" and not domains and claim.best is None:
        rest = [parameter for parameter in parameters if parameter not in values]
        return {"counterexample": not_(closure(replace(claim.body, values), {}, rest))}
    if claim.kind != "claim" or not affirmed:
        raise Rejected(f"the verdict {verdict!r:.20} does not fit this claim, its range or its values")
    parameters = [parameter for parameter in parameters if parameter is not claim.best]
    if set(values) != set(parameters):
        raise Rejected("the instance must give every parameter a value")
    instance = and_(*[make("in", p, domain) for p, domain in domains.items()], assumptions)
    if claim.best is None:
        return {"statement": closure(claim.body, domains, parameters), "instance": replace(instance, values)}

    c, best = claim.best, num(read_rational(certificate.best))
    better = less(best, c) if is_lower_bound(claim) else less(c, best)
    strict = replace(map_comparison(claim, _strictly), {c: best})
    found = {"statement": closure(replace(claim.body, {c: best}), domains, parameters)}
    if certificate.attained:  # an instance meets the bound with a positive right side, so none better holds
        return found | {"instance": replace(and_(instance, not_(strict)), values)}
    return found | {
        "instance": replace(instance, values),
        "unattained": closure(implies(assumptions, strict), domains, parameters),
        "optimal": for_all(c, implies(better, not_(closure(claim.body, domains, parameters)))),
    }


def _is_multiple(term: Term, c: Term) -> bool:
    """Whether a term is c times something that does not involve c."""
    involved = [arg for arg in term.args if c in arg.free]
    return term is c or (term.op == "mul" and len(involved) == 1 and _is_multiple(involved[0], c))


def map_comparison(claim: Claim, change: Callable[[Term, Term], Term]) -> Term:
    """The conclusion, with `change(comparison, rhs)` for its comparison of something with `c * rhs`."""
    c = claim.best
    assert c is not None

    def visit(formula: Term) -> Term:
        if formula.op == "all" and not any(c in domain.free for domain in formula.args[1:]):
            f, *domain = formula.args
            return make("all", make("lam", visit(f.args[0]), data=f.data), *domain)
        sides = [side for side in formula.args if c in side.free]
        if formula.op != "le" or len(sides) != 1 or not _is_multiple(sides[0], c):
            raise InputError(
                "a `Best` claim must show `lhs >= c * rhs` or `lhs <= c * rhs`, perhaps under `all`"
            )
        return change(formula, replace(sides[0], {c: ONE}))

    if any(c in assumption.free for assumption in claim.assumptions):
        raise InputError("a `Best` parameter cannot occur in the assumptions")
    return visit(claim.conclusion)


def _strictly(comparison: Term, rhs: Term) -> Term:
    return implies(less(ZERO, rhs), less(*comparison.args))


def is_lower_bound(claim: Claim) -> bool:
    """Whether a `Best` claim shows `lhs >= c * rhs`, so that a larger constant is better."""
    formula = map_comparison(claim, lambda comparison, _: comparison)
    while formula.op == "all":
        formula = formula.args[0].args[0]
    return claim.best in formula.args[0].free
