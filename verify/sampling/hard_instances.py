"""The paper's hard instances, as functions that can be sampled and optimized."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import networkx as nx
import numpy as np
from flint import fmpq

from verify.constructions.gap import gap
from verify.constructions.matrix import matrix
from verify.sampling.functions import ByOverlaps, Coverage, Function, Matching
from verify.sampling.samples import Array, Samples


@dataclass(frozen=True)
class GoodAmongBad:
    """Definition 1: `functions[r]` is g on part r and b on every other part; g and b agree up to size ℓ.

    `blind_value` bounds the mean over r of the value of any set chosen without knowing r.
    """

    kind: str
    ell: int
    parts: list[range]
    functions: list[Function]
    all_bad: Function
    blind_value: fmpq

    @property
    def n(self) -> int:
        return self.all_bad.n

    @property
    def k(self) -> int:
        return len(self.parts[0])

    @cached_property
    def good_value(self) -> fmpq:
        """g(k). The optimum can be larger, by taking a few elements of each bad part."""
        return self.functions[0].value(self.parts[0])

    def share(self, value: fmpq) -> fmpq:
        """A value as a share of g(k), up to 1. This is never below its ratio to the optimum."""
        return min(value / self.good_value, fmpq(1))

    def __str__(self) -> str:
        return f"{self.kind}: n={self.n}, k={self.k}, m={len(self.parts)}, ℓ={self.ell}"

    def even_split(self) -> list[int]:
        return [part[i] for i in range(self.k) for part in self.parts][: self.k]

    def revealed_part(self, samples: Samples) -> int | None:
        """The good part, or None if the values are those that every part being bad would give."""
        if self.all_bad.explains(samples):
            return None
        return next(r for r, function in enumerate(self.functions) if function.explains(samples))


def _parts(k: int, m: int) -> list[range]:
    return [range(i * k, (i + 1) * k) for i in range(m)]


@cache
def symmetric_coverage(n: int, k: int, m: int, ell: int) -> GoodAmongBad:
    """The class of Theorem 2 on the symmetric g and b, whose 2^k children a part stay implicit."""
    pair, parts = gap(ell, k, m), _parts(k, m)

    def function(good: int | None) -> Function:
        return ByOverlaps(n, *((part, pair.good if i == good else pair.bad) for i, part in enumerate(parts)))

    blind = pair.good(k // m) + (m - 1) * pair.bad(k // m)
    return GoodAmongBad("coverage", ell, parts, [function(r) for r in range(m)], function(None), blind)


def polynomial_values(coefficients: Array, points: Iterable[int], p: int) -> Array:
    """Row a, column x: Σᵢ aᵢ·xⁱ mod p."""
    powers = np.array([[pow(x, i, p) for x in points] for i in range(coefficients.shape[1])])
    values: Array = coefficients @ powers % p
    return values


@cache
def compact_coverage(n: int, p: int, m: int, thresholds: tuple[int, ...]) -> GoodAmongBad:
    """The repaired compact class of Theorem 1, on parts of prime size p, with every child in a graph.

    Each threshold r stands for the node t = p/r. Its children are the polynomials h of degree below ℓ
    modulo p, and element x covers h if h(x) < r.
    """
    ell, parts = len(thresholds), _parts(p, m)
    terms = list(zip(thresholds, matrix(nodes=[fmpq(p, r) for r in thresholds]).solution, strict=True))
    hashes = polynomial_values(np.array(list(product(range(p), repeat=ell))), range(p), p)

    def function(good: int | None) -> Function:
        graph: nx.Graph[object] = nx.Graph()
        for i, part in enumerate(parts):
            for r, x in terms:
                if (x < 0) == (i == good):
                    for h, covers in enumerate(hashes < r):
                        parents = (part.start + np.flatnonzero(covers)).tolist()
                        _add_child(graph, (i, r, h), abs(x) / (r * p ** (ell - 1)), parents)
            if i == good:
                for element in part:
                    _add_child(graph, ("own", element), fmpq(1), [element])
        return Coverage(n, graph)

    # g ≤ |S| + G and b ≤ B, with G and B the total weights of their hashed children.
    blind = fmpq(p, m) + sum((-x if x < 0 else (m - 1) * x) * fmpq(p, r) for r, x in terms)
    return GoodAmongBad(
        "compact coverage", ell, parts, [function(r) for r in range(m)], function(None), blind
    )


def _add_child(graph: "nx.Graph[object]", child: object, weight: fmpq, parents: Sequence[int]) -> None:
    graph.add_node(child, weight=weight)
    graph.add_edges_from((parent, child) for parent in parents)


def hidden_oxs(n: int, nonzero: int, good: Collection[int], ell: int) -> Function:
    """Theorem 3's function: each good element has its own clause, and the other non-zero ones share ℓ."""
    graph: nx.Graph[object] = nx.Graph()
    graph.add_edges_from((element, ("own", element)) for element in good)
    graph.add_edges_from((e, ("shared", i)) for e in range(nonzero) if e not in good for i in range(ell))
    return Matching(n, graph)
