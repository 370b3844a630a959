"""The dependency graphs. Certified edges are read off the certificates; printed ones are declared."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import networkx as nx

from verify.catalogue.review import StatementReview
from verify.reporting.contents import Contents, Result
from verify.reporting.layering import Edge, Placement, place

_ACROSS_A_PAGE, _ACROSS_A_PANEL = 8, 3
_TITLES = {"ops.hashing": "threshold hashing"}  # of files whose names say too little
_MOST_NODES = 60  # in the picture of one result's ancestors


@dataclass(frozen=True)
class Node:
    title: str
    state: str  # a status or a verdict; "support" for a file of lemmas
    caption: str
    link: str
    tooltip: str


@dataclass(frozen=True)
class Drawing:
    nodes: dict[str, Node]
    edges: dict[Edge, str]  # "certified", "printed", or "broken" for a printed one after a false statement
    placement: Placement


@dataclass(frozen=True)
class Routes:
    """A statement's ancestors: by the paper's proof, and by the certificates of its unrefuted claims."""

    printed: Drawing | None
    certified: Drawing | None
    false_citations: list[StatementReview]


def _drawing(nodes: dict[str, Node], edges: dict[Edge, str], across: int) -> Drawing | None:
    joined = {end for edge in edges for end in edge}
    shown = {name: node for name, node in nodes.items() if name in joined}
    return Drawing(shown, edges, place(list(shown), edges, across)) if edges else None


def _statement_node(found: StatementReview) -> Node:
    status = str(found.status)
    return Node(found.statement.title, status, status, f"{found.id}.html", found.statement.summary)


def _standing_node(found: StatementReview) -> Node:
    return Node(found.statement.title, "proved", "what stands", f"{found.id}.html", "its unrefuted claims")


def _reduced(edges: Iterable[Edge]) -> list[Edge]:
    """Without those that a path implies."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from(edges)
    return sorted((nx.transitive_reduction(graph) if nx.is_directed_acyclic_graph(graph) else graph).edges)


def false_citations(contents: Contents, name: str) -> list[StatementReview]:
    """The false statements on which a statement's printed proof rests."""
    cited = nx.ancestors(contents.printed_graph(), name)
    return [found for found in contents.statements.values() if found.id in cited and found.status == "false"]


def _printed_edges(contents: Contents, graph: nx.DiGraph[str]) -> dict[Edge, str]:
    false = {name for name in graph if contents.statements[name].status == "false"}
    broken = false.union(*(nx.descendants(graph, name) for name in false))
    return {(a, b): "broken" if a in broken else "printed" for a, b in sorted(graph.edges)}


def printed_route(contents: Contents, name: str) -> Drawing | None:
    """All that the paper's own proof of a statement cites, directly or not."""
    graph = contents.printed_graph()
    graph = graph.subgraph({name} | nx.ancestors(graph, name))
    nodes = {name: _statement_node(found) for name, found in contents.statements.items()}
    return _drawing(nodes, _printed_edges(contents, graph), _ACROSS_A_PANEL)


def certified_route(contents: Contents, targets: list[Result]) -> Drawing | None:
    """What some claims rest on, with one node for each file of a paper, and no edge that a path implies."""
    used = dict.fromkeys(result for target in targets for result in (target, *target.ancestors()))
    groups: dict[str, list[Result]] = {}
    for result in used:
        if not result.file.startswith("library."):
            groups.setdefault(result.file or result.page, []).append(result)
    group_of = {result: name for name, members in groups.items() for result in members}
    graph: nx.DiGraph[str] = nx.DiGraph()
    for result, name in group_of.items():
        graph.add_edges_from((group_of[r], name) for r in result.uses if group_of.get(r, name) != name)
    if len(graph) > _MOST_NODES:
        return None
    nodes = {name: _group_node(contents, members, members[0] in targets) for name, members in groups.items()}
    return _drawing(nodes, dict.fromkeys(_reduced(graph.edges), "certified"), _ACROSS_A_PANEL)


def _group_node(contents: Contents, members: list[Result], is_target: bool) -> Node:
    """It speaks only of the results that are used, so a false statement's repair is not shown as false."""
    first, found = members[0], contents.statements.get(members[0].file)
    tooltip = ", ".join(sorted(member.name for member in members))
    if found and is_target:
        return _standing_node(found) if found.status == "false" else _statement_node(found)
    if not first.entry:
        return Node(first.name, first.verdict, first.verdict, first.link, tooltip)
    roles = sorted({member.role for member in members} - {""})
    lemmas = f"{len(members)} lemma{'s' * (len(members) > 1)}"
    if not found:
        title = _TITLES.get(first.file) or first.file.partition(".")[2].replace("_", " ")
        link = first.link if roles else f"lemmas.html#{first.file}"
        return Node(
            title, "support", lemmas, link, f"{' '.join(first.entry.file.summary.split())} ({tooltip})"
        )
    state, caption = ("proved", ", ".join(roles)) if roles else ("support", f"its {lemmas}")
    return Node(found.statement.title, state, caption, f"{found.id}.html", tooltip)


def two_routes(contents: Contents, name: str) -> Routes:
    standing = [claim for claim in contents.claims[name] if claim.verdict != "refuted"]
    return Routes(
        printed_route(contents, name), certified_route(contents, standing), false_citations(contents, name)
    )


def paper_graph(contents: Contents, statements: Iterable[StatementReview]) -> Drawing | None:
    """An edge is certified where a claim of one statement uses a claim of another, perhaps through lemmas.

    What is proved under a false statement has a node of its own: no certificate rests on a refuted claim.
    """

    @cache
    def nearest_claims(result: Result) -> frozenset[Result]:
        return frozenset().union(*({r} if r.statement else nearest_claims(r) for r in result.uses))

    nodes = {found.id: _statement_node(found) for found in statements}
    printed = _printed_edges(contents, contents.printed_graph().subgraph(nodes))
    edges = {edge: printed[edge] for edge in _reduced(printed)}

    def node_of(claim: Result) -> str:
        assert claim.statement
        if claim.statement.status != "false" or claim.verdict == "refuted":
            return claim.file
        nodes[name := f"{claim.file} standing"] = _standing_node(claim.statement)
        return name

    certified = {
        (node_of(cited), node_of(claim))
        for name in list(nodes)
        for claim in contents.claims[name]
        for cited in sorted(nearest_claims(claim), key=lambda result: result.id)
        if cited.file != name and cited.file in nodes
    }
    # Where both run, a broken printed edge is the one that a reader must not miss.
    edges |= {edge: "certified" for edge in _reduced(certified) if edges.get(edge) != "broken"}
    return _drawing(nodes, edges, _ACROSS_A_PAGE)
