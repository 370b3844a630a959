"""Evidence for an obligation, by evaluation or by a ground deduction."""

from collections.abc import Callable, Iterable

from verify.claimfiles.loading import Entry
from verify.kernel.notation import not_
from verify.kernel.terms import Term
from verify.search.automatic.facts import Fact, establish
from verify.search.automatic.subterms import GROUND
from verify.search.automatic.tableau import Tableau
from verify.search.builder import Builder
from verify.search.certify import Evidence, start_deduction


def deduce(
    entry: Entry,
    obligation: Term,
    extra: Callable[[Builder], Fact] | None = None,
    promising: Iterable[int] = (),
    ignored: Iterable[Term] = (),
    most_cases: float = float("inf"),
) -> Evidence:
    """`extra` gives one more fact to start from. Raises OpenBranch if the search ends without a proof."""
    builder = start_deduction(entry, obligation, unroll=True)
    tableau = Tableau(GROUND)
    tableau.cases_left = most_cases
    tableau.ignored.update(ignored)
    tableau.relaxation.promising.update(promising)
    tableau.add(Fact(not_(builder.goal)))
    if extra is not None:
        tableau.add(extra(builder))
    establish(builder, tableau.refute())
    return builder.evidence()
