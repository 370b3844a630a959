"""The values of a claim's ranged parameters, and of those that set the size of a ground set."""

from collections.abc import Callable, Iterator
from itertools import combinations, count, product

from verify.claimfiles.printing import natural_order
from verify.kernel.claims import Claim
from verify.kernel.evaluate import Evaluator
from verify.kernel.normalize import literal
from verify.kernel.obligations import Terms
from verify.kernel.terms import Term, listing, num, replace
from verify.kernel.types import INT, SET
from verify.search.automatic.subterms import walk

_VENN_SETS = 3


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


def set_parameters(claim: Claim) -> list[Term]:
    return [parameter for parameter in claim.parameters.values() if parameter.type == SET]


def region_cases(claim: Claim, size: int, given: Terms) -> Iterator[Terms]:
    """Values for a few sets, on `size` elements of which no two lie in the same sets. These are few."""
    sets = [parameter for parameter in set_parameters(claim) if parameter not in given]
    for regions in (
        combinations(reversed(range(2 ** len(sets))), size) if 1 <= len(sets) <= _VENN_SETS else ()
    ):
        members = [[num(e) for e, region in enumerate(regions) if region >> j & 1] for j in range(len(sets))]
        yield given | {p: listing("set", some) for p, some in zip(sets, members, strict=True)}
