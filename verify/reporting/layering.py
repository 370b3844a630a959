"""Place a directed graph in rows, with its edges running down: Sugiyama's method, in its plainest form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, count, pairwise
from random import Random
from statistics import fmean

import networkx as nx

NODE_WIDTH, NODE_HEIGHT = 116, 40
_ROW_HEIGHT, _GAP, _LANE, _MARGIN = 80, 10, 0, 6
_SWEEPS, _MOST_STARTS = 8, 30

Point = tuple[float, float]
Edge = tuple[str, str]


@dataclass(frozen=True)
class Placement:
    """The centre of each node, and each edge as an SVG path."""

    width: float
    height: float
    centres: dict[str, Point]
    paths: dict[Edge, str]


def place(nodes: Sequence[str], edges: Iterable[Edge], across: int) -> Placement:
    """At most `across` nodes share a row. An edge that would close a cycle runs upwards."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(nodes)
    downwards = {}
    for a, b in edges:
        downwards[a, b] = (b, a) if nx.has_path(graph, b, a) else (a, b)
        graph.add_edge(*downwards[a, b])
    level = _levels(graph, across)

    # An edge gets a lane in each row that it passes. Edges that leave one node share their lanes.
    chains: dict[Edge, list[Hashable]] = {
        (a, b): [a, *((a, i) for i in range(level[a] + 1, level[b])), b] for a, b in graph.edges
    }
    rows: list[list[Hashable]] = [[] for _ in range(max(level.values()) + 1)]
    links: nx.DiGraph[Hashable] = nx.DiGraph()
    links.add_nodes_from(nodes)
    for node in nodes:
        rows[level[node]].append(node)
    for (a, _), chain in chains.items():
        for i, lane in enumerate(chain[1:-1], level[a] + 1):
            rows[i] += [lane] * (lane not in links)
        links.add_edges_from(pairwise(chain))

    x = _columns(_untangled(rows, links), links)
    y = {item: _MARGIN + NODE_HEIGHT / 2 + i * _ROW_HEIGHT for i, row in enumerate(rows) for item in row}
    paths = {}
    for edge, (a, b) in downwards.items():
        points = [(x[item], y[item] + side * NODE_HEIGHT / 2) for item in chains[a, b] for side in (-1, 1)][
            1:-1
        ]
        parents = sorted(links.pred[b], key=x.__getitem__)
        spread = (parents.index(chains[a, b][-2]) + 1) / (len(parents) + 1) - 0.5
        points[-1] = x[b] + spread * NODE_WIDTH * 0.9, points[-1][1] - 6
        paths[edge] = _path(points if edge == (a, b) else points[::-1])
    width = max(x[item] + _width(item) / 2 for item in x) + _MARGIN
    height = max(y.values()) + NODE_HEIGHT / 2 + _MARGIN
    return Placement(round(width), height, {node: (round(x[node], 1), y[node]) for node in nodes}, paths)


def _levels(graph: nx.DiGraph[str], across: int) -> dict[str, int]:
    """Stack the nodes from the bottom up, then move each to where its edges are shortest."""
    height: dict[str, int] = {}
    filled: Counter[int] = Counter()
    order = [node for generation in nx.topological_generations(graph) for node in generation]
    for node in reversed(order):
        lowest = max((height[successor] + 1 for successor in graph[node]), default=0)
        height[node] = next(i for i in count(lowest) if filled[i] < max(across * 3 // 4, 3))
        filled[height[node]] += 1
    for node in order * 3:
        below, above = ([height[other] for other in side[node]] for side in (graph.succ, graph.pred))
        filled[height[node]] -= 1
        rows = range(max(below, default=-1) + 1, min(above, default=max(filled) + 1))
        height[node] = min(
            (sum(abs(i - j) for j in below + above), filled[i], i) for i in rows if filled[i] < across
        )[2]
        filled[height[node]] += 1
    used = sorted(set(height.values()), reverse=True)
    return {node: used.index(i) for node, i in height.items()}


def _untangled(rows: list[list[Hashable]], links: nx.DiGraph[Hashable]) -> list[list[Hashable]]:
    """Sort each row by the mean place of its neighbours, down and up in turn, from several seeded starts."""
    tried, random = [], Random(0)
    for sweep in range(_SWEEPS * min(1 + len(links) // 3, _MOST_STARTS)):
        if sweep % _SWEEPS == 0:
            rows = [random.sample(row, len(row)) for row in rows]
        neighbours, order = (links.succ, rows[::-1]) if sweep % 2 else (links.pred, rows)
        spot = {item: (i + 0.5) / len(row) for row in rows for i, item in enumerate(row)}
        for row in order:
            row.sort(key=lambda item: fmean([spot[other] for other in neighbours[item]] or [spot[item]]))
            spot |= {item: (i + 0.5) / len(row) for i, item in enumerate(row)}
        crossings = sum(
            (spot[a] - spot[c]) * (spot[b] - spot[d]) < 0
            for row in rows
            for (a, b), (c, d) in combinations(links.out_edges(row), 2)
        )
        tried.append((crossings, [list(row) for row in rows]))
        if not crossings:
            break
    return min(tried, key=lambda attempt: attempt[0])[1]


def _width(item: Hashable) -> int:
    return NODE_WIDTH if isinstance(item, str) else _LANE


def _columns(rows: list[list[Hashable]], links: nx.DiGraph[Hashable]) -> dict[Hashable, float]:
    """Draw each item towards its neighbours, as far as its row's order and the widest row allow."""
    span = max(sum(_width(item) + _GAP for item in row) for row in rows) - _GAP
    x: dict[Hashable, float] = dict.fromkeys(links, span / 2)
    for row in (rows + rows[::-1]) * _SWEEPS:
        offsets = [_width(row[0]) / 2]
        for left, right in pairwise(row):
            offsets.append(offsets[-1] + (_width(left) + _width(right)) / 2 + _GAP)
        slack = span - offsets[-1] - _width(row[-1]) / 2
        blocks: list[list[float]] = []  # pooling adjacent violators gives the least squares in this order
        for item, offset in zip(row, offsets, strict=True):
            blocks.append(
                [fmean([x[other] for other in nx.all_neighbors(links, item)] or [x[item]]) - offset]
            )
            while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
                blocks[-2:] = [blocks[-2] + blocks[-1]]
        shifts = [min(max(fmean(block), 0), slack) for block in blocks for _ in block]
        x |= {item: offset + shift for item, offset, shift in zip(row, offsets, shifts, strict=True)}
    return {item: column + _MARGIN for item, column in x.items()}


def _path(points: list[Point]) -> str:
    curves = [
        f"C{a:.0f} {(b + d) / 2:.0f} {c:.0f} {(b + d) / 2:.0f} {c:.0f} {d:.0f}"
        for (a, b), (c, d) in pairwise(points)
    ]
    return "M{:.0f} {:.0f}".format(*points[0]) + "".join(curves)
