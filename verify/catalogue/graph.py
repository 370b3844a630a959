"""The dependency graph. Its edges are read off the certificates, from each lemma to what cites it."""

from __future__ import annotations

from collections.abc import Iterable

import networkx as nx

from verify.kernel.certificate import Certificate


def dependency_graph(certificates: Iterable[Certificate]) -> nx.DiGraph[str]:
    """A node is an id, with its `verdict` and own `axioms`. A lemma that is not given has neither."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for certificate in certificates:
        graph.add_node(certificate.id, verdict=certificate.verdict, axioms=frozenset(certificate.axioms))
        graph.add_edges_from((lemma, certificate.id) for lemma in certificate.lemmas)
    return graph


def cycles(graph: nx.DiGraph[str]) -> dict[str, list[str]]:
    """For each id that rests on itself, one cycle among the ids that it is entangled with."""
    found: dict[str, list[str]] = {}
    for part in nx.strongly_connected_components(graph):
        if len(part) > 1 or graph.has_edge(min(part), min(part)):
            cycle = [edge[0] for edge in nx.find_cycle(graph.subgraph(part), min(part))]
            found |= dict.fromkeys(part, [*cycle, cycle[0]][::-1])
    return found


def order_of_work(graph: nx.DiGraph[str]) -> list[str]:
    """Every id, after all that it rests on. Those of a cycle stand together."""
    parts = nx.condensation(graph)
    return [name for part in nx.topological_sort(parts) for name in sorted(parts.nodes[part]["members"])]


def inherited_axioms(graph: nx.DiGraph[str], claim_id: str) -> frozenset[str]:
    """The axioms of a claim and of all that it rests on."""
    used = [graph.nodes[name].get("axioms", ()) for name in (claim_id, *nx.ancestors(graph, claim_id))]
    return frozenset().union(*used)
