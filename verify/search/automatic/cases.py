"""The values of a claim's ranged parameters, and of those that set the size of a ground set."""

from collections.abc import Callable, Iterator
from itertools import count, product

from verify.kernel.claims import Claim
from verify.kernel.evaluate import Evaluator
from verify.kernel.normalize import literal
from verify.kernel.obligations import Terms
from verify.kernel.terms import Term, num, replace
from verify.kernel.types import INT
from verify.search.automatic.subterms import natural_order, walk


def each_case(
    domains: Terms, given: Terms, worthwhile: Callable[[Terms], bool] = lambda _: True
) -> Iterator[Terms]:
    """The given values with each choice for the other ranged parameters, small values first.

    A partial choice that is not `worthwhile` is not extended.
    """
    parameter = next((p for p in domains if p not in given), None)
    if parameter is None:
        yield given
        return
    domain = replace(domains[parameter], given)
    for value in sorted(literal(Evaluator()(domain), domain.type).args, key=natural_order):
        if worthwhile(chosen := given | {parameter: value}):
            yield from each_case(domains, chosen, worthwhile)


def size_parameters(claim: Claim) -> list[Term]:
    """The integer parameters that are the end of a `range` or `ground`."""
    ends = {leaf for term in walk(claim.body) if term.op == "range" for leaf in term.free}
    return [p for p in claim.parameters.values() if p in ends and p.type == INT]


def growing_sizes(parameters: list[Term]) -> Iterator[tuple[int, Terms]]:
    """Every choice of natural numbers, with the largest of them, by which they are ordered."""
    if not parameters:
        yield 0, {}
        return
    for largest in count():
        for sizes in sorted(product(range(largest + 1), repeat=len(parameters)), key=sum):
            if largest in sizes:
                yield largest, dict(zip(parameters, map(num, sizes), strict=True))
