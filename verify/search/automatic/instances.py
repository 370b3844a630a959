"""An instance that satisfies a claim's assumptions, and a counterexample at the smallest size."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations, takewhile

from verify.claimfiles.loading import Entry
from verify.kernel.claims import Claim
from verify.kernel.definedness import defined
from verify.kernel.errors import Undecided, Undefined
from verify.kernel.notation import and_, not_
from verify.kernel.obligations import Terms, closure, read_range, read_values
from verify.kernel.terms import Term, listing, make, num, replace
from verify.kernel.types import REAL, SET, fits
from verify.search.automatic.cases import each_case, growing_sizes, size_parameters
from verify.search.automatic.models import Texts, find_model, satisfies
from verify.search.automatic.values import argument_names, signature
from verify.search.certify import evaluates_true

_LARGEST_INSTANCE = 8
_VENN_SETS = 3
_TELLING_SIZE = 3  # an instance on fewer elements says little


def admissible(claim: Claim, domains: Terms) -> Term:
    """That the parameters lie in their ranges and satisfy the assumptions."""
    return and_(*[make("in", p, domain) for p, domain in domains.items()], *claim.assumptions)


def simple_functions(claim: Claim, fixed: Terms) -> Texts:
    """The size of the set, or 1, for each numeric function that has no value yet."""
    texts = {}
    for name, parameter in claim.parameters.items():
        wanted, result = signature(parameter.type)
        if parameter not in fixed and wanted and fits(result, REAL):
            names = argument_names(wanted)
            sets = [argument for argument, type_ in zip(names, wanted, strict=True) if type_ == SET]
            texts[name] = f"lambda {', '.join(names)}: {f'len({sets[0]})' if sets else 1}"
    return texts


def _fails(entry: Entry, formula: Term, chosen: Terms) -> bool:
    """Whether a conjunct fails on the values chosen so far."""
    for part in formula.args:
        if part.free and part.free <= chosen.keys():
            with suppress(Undecided):
                if not evaluates_true(entry, replace(part, chosen)):
                    return True
    return False


def _instance_cases(entry: Entry, domains: Terms, fixed: Terms, formula: Term) -> Iterator[Terms]:
    """Those whose ground sets are large enough to be telling come first."""
    sizing = size_parameters(entry.claim)
    free = [p for p in sizing if p not in fixed and p not in domains]
    small = []
    for _, sizes in takewhile(lambda entry: entry[0] <= _LARGEST_INSTANCE, growing_sizes(free)):
        for case in each_case(domains, fixed | sizes, lambda chosen: not _fails(entry, formula, chosen)):
            if _fails(entry, formula, case):
                continue
            numbers = [case[p].data for p in sizing if p not in fixed and case[p].op == "num"]
            if max(numbers, default=_TELLING_SIZE) < _TELLING_SIZE:
                small.append(case)
            else:
                yield case
    yield from reversed(small)


def instance(entry: Entry, ranges: Mapping[str, str]) -> Texts | None:
    """Values that extend the claim's `example(...)`, with functions that are not zero if there are any."""
    claim, given = entry.claim, entry.settings("example") or {}
    domains, fixed = read_range(claim, ranges), read_values(claim, given)
    if all(p in fixed or p is claim.best for p in claim.parameters.values()):
        return given
    formula, simple = admissible(claim, domains), simple_functions(claim, fixed)
    attempts = [(given | simple, False), (given, True), (given, False)] if simple else [(given, False)]
    undefined = None
    for stage in (attempts[:2], attempts[2:]):
        for case in _instance_cases(entry, domains, fixed, formula) if stage else ():
            for texts, nonzero in stage:
                try:
                    found = find_model(claim, formula, case | read_values(claim, texts), texts, nonzero)
                except Undefined as error:
                    undefined, found = error, None
                if found is not None:
                    return (
                        found if given else {name: found[name] for name in claim.parameters if name in found}
                    )
    if undefined is not None:
        raise undefined
    return None


def counterexample_on_regions(entry: Entry, ranges: Mapping[str, str], sizes: Terms) -> Texts | None:
    """One in which no two elements lie in the same ones of the claim's few sets."""
    claim = entry.claim
    sets = [parameter for parameter in claim.parameters.values() if parameter.type == SET]
    if ranges or len(sizes) != 1 or not 1 <= len(sets) <= _VENN_SETS:
        return None
    formula, (size,) = and_(*claim.assumptions, not_(claim.conclusion)), sizes.values()
    for regions in combinations(reversed(range(2 ** len(sets))), size.data):
        members = [[num(e) for e, region in enumerate(regions) if region >> j & 1] for j in range(len(sets))]
        case = sizes | {
            parameter: listing("set", some) for parameter, some in zip(sets, members, strict=True)
        }
        if not _fails(entry, formula, case) and (found := find_model(claim, formula, case)) is not None:
            return found
    return None


def counterexample(entry: Entry, ranges: Mapping[str, str], sizes: Terms) -> Texts | None:
    """Values within the ranges that satisfy the assumptions and falsify the conclusion."""
    claim = entry.claim
    domains = read_range(claim, ranges)
    formula = and_(*claim.assumptions, not_(claim.conclusion))

    def may_fail(chosen: Terms) -> bool:
        if not claim.body.free <= domains.keys():
            return not _fails(entry, formula, chosen)
        rest = closure(claim.body, {p: d for p, d in domains.items() if p not in chosen}, [])
        with suppress(Undecided):
            return not evaluates_true(entry, replace(rest, chosen))
        return True

    for case in each_case(domains, sizes, may_fail):
        if (found := find_model(claim, formula, case)) is not None:
            return found
        if (found := find_model(claim, not_(defined(claim.body)), case)) is not None:
            try:
                satisfies(claim, claim.body, found)
            except Undefined as error:
                where = ", ".join(f"{name} = {text}" for name, text in found.items())
                raise Undefined(f"{error}, for example at {where:.300}") from None
    return None
