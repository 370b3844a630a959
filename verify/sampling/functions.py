"""Set functions that value many sets at once, exactly. Calling one on sets gives their samples."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import comb

import networkx as nx
import numpy as np
from flint import fmpq

from verify.sampling.samples import Array, Samples, Sets, over_common_denominator


class Function(ABC):
    n: int

    @abstractmethod
    def __call__(self, sets: Sets) -> Samples: ...

    def value(self, elements: Collection[int]) -> fmpq:
        return self(Sets.of(self.n, [elements])).value(0)

    def explains(self, samples: Samples) -> bool:
        """Whether every sample has this function's value."""
        own = self(samples.sets)
        mine, theirs = own.numerators.astype(object), samples.numerators.astype(object)
        return bool(np.all(mine * samples.denominator == theirs * own.denominator))


class ByOverlaps(Function):
    """Σᵢ profileᵢ(|S ∩ partᵢ|)."""

    def __init__(self, n: int, *terms: tuple[Collection[int], Callable[[int], fmpq | int]]) -> None:
        self.n = n
        self._parts = [part for part, _ in terms]
        self._starts = np.cumsum([0, *(len(part) + 1 for part in self._parts)])
        values = [profile(count) for part, profile in terms for count in range(len(part) + 1)]
        self._numerators, self._denominator = over_common_denominator(values)

    def __call__(self, sets: Sets) -> Samples:
        places = [start + sets.overlaps(part) for start, part in zip(self._starts, self._parts, strict=False)]
        return Samples(sets, self._numerators[np.array(places)].sum(axis=0), self._denominator)

    def mean_marginals(self, size: int) -> list[fmpq]:
        """Each element's mean marginal contribution to a uniform set of `size` − 1 others."""
        means = [fmpq(0)] * self.n
        for start, part in zip(self._starts, self._parts, strict=False):
            steps = np.diff(self._numerators[start : start + len(part) + 1]).tolist()
            total = sum(
                step * comb(len(part) - 1, count) * comb(self.n - len(part), size - 1 - count)
                for count, step in enumerate(steps[:size])
            )
            for element in part:
                means[element] += fmpq(total, comb(self.n - 1, size - 1) * self._denominator)
        return means


@dataclass
class Vectorized(Function):
    """An integer-valued function given by a formula on whole batches of sets."""

    n: int
    formula: Callable[[Sets], Array]

    def __call__(self, sets: Sets) -> Samples:
        return Samples(sets, self.formula(sets))


def budget_additive(weights: Array, budget: int | None = None) -> Function:
    """The sum of the set's weights, up to the budget if there is one."""
    return Vectorized(len(weights), lambda sets: sets.totals(weights).clip(0, budget))


def unit_demand(weights: Array) -> Function:
    """The largest weight in the set."""

    def largest(sets: Sets) -> Array:
        values = np.zeros(len(sets), dtype=weights.dtype)
        np.maximum.at(values, sets.owners, weights[sets.elements])
        return values

    return Vectorized(len(weights), largest)


class OnGraph(Function):
    """A function of a bipartite graph whose nodes on one side are the elements that have any value.

    Only a set's trace on those elements matters, so each trace is valued once.
    """

    def __init__(self, n: int, graph: "nx.Graph[object]", denominator: int = 1) -> None:
        self.n, self.graph, self._denominator = n, graph, denominator
        self._in_graph = np.zeros(n, dtype=bool)
        self._in_graph[[node for node in graph if isinstance(node, int)]] = True
        self._known: dict[tuple[int, ...], int] = {}

    @abstractmethod
    def _numerator(self, elements: Sequence[int]) -> int: ...

    def __call__(self, sets: Sets) -> Samples:
        kept = self._in_graph[sets.elements]
        traces = Sets(self.n, np.bincount(sets.owners[kept], minlength=len(sets)), sets.elements[kept])
        numerators = np.zeros(len(sets), dtype=np.int64)
        for index in np.flatnonzero(traces.sizes).tolist():
            trace = tuple(traces[index])
            if trace not in self._known:
                self._known[trace] = self._numerator(trace)
            numerators[index] = self._known[trace]
        return Samples(sets, numerators, self._denominator)


class Coverage(OnGraph):
    """The total `weight` of the children next to the set."""

    def __init__(self, n: int, graph: "nx.Graph[object]") -> None:
        weights = nx.get_node_attributes(graph, "weight")
        numerators, denominator = over_common_denominator(list(weights.values()))
        self._weights = dict(zip(weights, numerators.tolist(), strict=True))
        super().__init__(n, graph, denominator)

    def _numerator(self, elements: Sequence[int]) -> int:
        return int(sum(self._weights[child] for child in nx.node_boundary(self.graph, elements)))


class Matching(OnGraph):
    """An OXS function of 0/1 unit-demand clauses: the size of the set's largest matching to them."""

    def _numerator(self, elements: Sequence[int]) -> int:
        partners = nx.bipartite.hopcroft_karp_matching(nx.Graph(self.graph.edges(elements)), elements)
        return len(partners) // 2
