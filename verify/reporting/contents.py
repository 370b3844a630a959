"""What a report is about: certificates that the kernel accepted in this run, and the page of each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import networkx as nx

from verify.catalogue.review import Review, StatementReview
from verify.catalogue.showing import show
from verify.catalogue.statements import is_open, select
from verify.claimfiles.loading import Entry, packaged_entry
from verify.kernel.errors import InputError, LimitError, Rejected
from verify.store.acceptance import Outcome, in_catalogue
from verify.store.checking import check


@dataclass(eq=False)
class Result:
    """A claim or a lemma. Only a claim that is marked open has no accepted certificate."""

    outcome: Outcome
    entry: Entry | None  # for one of the catalogue
    statement: StatementReview | None = None  # of which it is a claim
    page: str = ""
    uses: list["Result"] = field(default_factory=list, repr=False)
    used_by: list["Result"] = field(default_factory=list, repr=False)

    @property
    def id(self) -> str:
        return self.outcome.id

    @property
    def name(self) -> str:
        return self.id.rpartition(".")[2]

    @property
    def file(self) -> str:
        return self.id.rpartition(".")[0]

    @property
    def verdict(self) -> str:
        return "undecided" if self.outcome.error else self.outcome.accepted.verdict

    @property
    def role(self) -> str:
        return str(self.entry.options.get("role", "")) if self.entry else ""

    @property
    def link(self) -> str:
        return f"{self.page}#claim-{self.name}" if self.statement else self.page

    def ancestors(self) -> list["Result"]:
        """All that it rests on."""
        found = dict.fromkeys(pending := list(self.uses))
        for result in pending:
            pending += [lemma for lemma in result.uses if lemma not in found]
            found.update(dict.fromkeys(result.uses))
        return list(found)


@dataclass(frozen=True)
class Contents:
    statements: dict[str, StatementReview]  # by id, in the papers' order
    claims: dict[str, list[Result]]  # of each statement
    own: list[Result]  # the claims of a user
    lemmas: list[Result]  # everything else that has a certificate
    whole: bool  # whether the statements are all those of the catalogue

    @property
    def results(self) -> list[Result]:
        return [*(claim for claims in self.claims.values() for claim in claims), *self.own, *self.lemmas]

    def printed_graph(self) -> "nx.DiGraph[str]":
        """From each statement to those whose printed proofs cite it."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.statements)
        for name, found in self.statements.items():
            graph.add_edges_from((cited, name) for cited in found.statement.printed_route if cited in graph)
        return graph


def gather(path: Path, only: Sequence[str] = (), jobs: int | None = 1) -> Contents:
    """Check the certificates. Raises Rejected if one fails, or if a statement lacks one."""
    if only:
        selection = select(only)
        if not selection.statements and not selection.unreadable:
            raise InputError("`--only` must name a statement or a paper; `verify show` lists them")
        names = [*(found.id for found in selection.statements), *selection.unreadable]
        review = show(*names, folder=path, check=True, jobs=jobs)
        _refuse(review.failures)
        return _contents(review.statements, review.outcomes.values(), whole=False)
    outcomes = check(path, jobs=jobs).outcomes
    _refuse([outcome for outcome in outcomes if outcome.error])
    catalogued = {outcome.id: outcome for outcome in outcomes if in_catalogue(outcome.id)}
    cited = _with_lemmas(outcome for outcome in outcomes if not in_catalogue(outcome.id))
    if not path.is_dir() or all(o in cited or o.accepted.verdict == "lemma" for o in catalogued.values()):
        return _contents([], outcomes, whole=False)
    selection = select()
    missing = Rejected("no certificate; `verify all` makes it, and `--only ID` reports on part of the papers")
    for name, entry in selection.entries.items():
        if entry.kind == "claim" and not is_open(entry):
            catalogued.setdefault(name, Outcome(name, error=missing))
    review = Review(selection, catalogued, checked=True)
    _refuse(review.failures)
    return _contents(review.statements, outcomes, whole=True)


def _refuse(failures: list[Outcome]) -> None:
    if failures:
        first = min(failures, key=lambda outcome: str(outcome.error).startswith("it rests on"))
        assert first.error
        more = f" (and {len(failures) - 1} more)" if failures[1:] else ""
        kind = {kind.exit_code: kind for kind in (Rejected, InputError, LimitError)}[first.error.exit_code]
        raise kind(f"no report: {first.path or first.id}: {first.error}{more}")


def _with_lemmas(roots: Iterable[Outcome]) -> dict[Outcome, None]:
    found: dict[Outcome, None] = {}
    pending = list(roots)
    for outcome in pending:
        if outcome not in found:
            found[outcome] = None
            pending += outcome.lemmas.values()
    return found


def _contents(statements: list[StatementReview], roots: Iterable[Outcome], whole: bool) -> Contents:
    roots = dict.fromkeys(roots)
    results: dict[Outcome, Result] = {}
    claims = {
        found.id: [
            results.setdefault(c.outcome, Result(c.outcome, c.entry, found, f"{found.id}.html"))
            for c in found.claims
        ]
        for found in statements
    }
    own: list[Result] = []
    lemmas: list[Result] = []
    copies: dict[object, Result] = {}
    pages = {name.lower() for name in claims}
    for outcome in _with_lemmas(roots):
        if outcome in results:
            continue
        result = Result(outcome, packaged_entry(outcome.id) if in_catalogue(outcome.id) else None)
        is_own = outcome in roots and result.verdict != "lemma" and not (statements and result.entry)
        # Bundles repeat their lemmas, which get one page between them.
        key = outcome if is_own else (outcome.id, outcome.source, *outcome.lemmas, outcome.axioms)
        results[outcome] = copies.setdefault(key, result)
        if results[outcome] is result:
            result.page = _page_for(("claim-" if is_own else "lemma-") + outcome.id, pages)
            (own if is_own else lemmas).append(result)
    for result in dict.fromkeys(results.values()):
        result.uses = [results[lemma] for lemma in result.outcome.lemmas.values()]
        for lemma in result.uses:
            lemma.used_by.append(result)
    lemmas.sort(key=lambda lemma: lemma.id)
    return Contents({found.id: found for found in statements}, claims, own, lemmas, whole)


def _page_for(name: str, taken: set[str]) -> str:
    """A file name that is safe anywhere, and new even where letter case is ignored."""
    stem = re.sub(r"[^A-Za-z0-9_.-]", "_", name)[:100]
    page = next(free for i in count(1) if (free := stem if i == 1 else f"{stem}-{i}").lower() not in taken)
    taken.add(page.lower())
    return f"{page}.html"
