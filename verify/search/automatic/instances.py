"""An instance that satisfies a claim's assumptions, and is not a trivial one."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations, takewhile

from verify.claimfiles.loading import Entry
from verify.kernel.claims import Claim
from verify.kernel.errors import LimitError, Undecided, Undefined
from verify.kernel.limits import budget
from verify.kernel.notation import and_
from verify.kernel.obligations import Terms, read_range, read_values
from verify.kernel.terms import Term, make, replace
from verify.kernel.types import REAL, SET, fits
from verify.search.automatic.cases import each_case, growing_sizes, size_parameters
from verify.search.automatic.clock import is_late
from verify.search.automatic.models import Texts, find_model, satisfies
from verify.search.automatic.values import argument_names, plain_value, signature
from verify.search.certify import evaluates_true

_LARGEST_INSTANCE = 8
_WORK_OVER_SIZES = 10**8
_FEW_FUNCTIONS = 3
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


def fails(entry: Entry, formula: Term, chosen: Terms) -> bool:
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
        for case in each_case(domains, fixed | sizes, lambda chosen: not fails(entry, formula, chosen)):
            if fails(entry, formula, case):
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
    functions = [claim.parameters[name] for name in simple]
    sizes = range(len(functions), -1, -1) if len(functions) <= _FEW_FUNCTIONS else (len(functions), 0)
    is_sized = all(p in fixed or p in domains for p in size_parameters(claim))
    undefined = None
    for nonzero in (some for size in sizes for some in combinations(functions, size)):
        attempts = [given | simple, given] if simple and len(nonzero) == len(functions) else [given]
        try:
            with budget(work=float("inf") if is_sized else _WORK_OVER_SIZES):
                cases = _instance_cases(entry, domains, fixed, formula)
                for case, texts in ((case, texts) for case in cases for texts in attempts):
                    try:
                        found = find_model(claim, formula, case | read_values(claim, texts), texts, nonzero)
                    except Undefined as error:
                        undefined, found = error, None
                    if found is not None:
                        found = _enlivened(claim, formula, found, simple)
                        return found if given else {n: found[n] for n in claim.parameters if n in found}
        except LimitError:
            if is_sized or is_late():
                raise
    if undefined is not None:
        raise undefined
    return None


def _enlivened(claim: Claim, formula: Term, texts: Texts, simple: Texts) -> Texts:
    """A function that is zero only because nothing constrains it gets its simple value."""
    for name, text in simple.items():
        with suppress(Undecided):
            is_zero = texts[name] == plain_value(claim.parameters[name].type)
            if is_zero and satisfies(claim, formula, texts | {name: text}):
                texts = texts | {name: text}
    return texts
