"""The matrix M of Lemmas 3 and 4: M[i][j] = C_{1/t_j}(i), for i and j from 1 to ℓ."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from math import log10, prod
from operator import truediv
from typing import cast

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat, fmpz_poly, nmod, nmod_poly

from verify.kernel.errors import InputError, LimitError
from verify.rationals import Number, brief, integer, rational

MAX_ELL = 400
# Bounds on ℓ² times the digits of the longest node, which governs the length of the answer's numbers.
MAX_SIZE = 480_000
MAX_SIZE_TO_INVERT = 150_000
# Bounds on ℓ² (to invert, ℓ³) times the digits of the pivots' lcm, which governs the time of FLINT's solver.
# Long nodes with unrelated differences reach these first.
MAX_WORK = 10**9
MAX_WORK_TO_INVERT = 4 * 10**9

_PRIME = 2**61 - 1

Rows = tuple[tuple[fmpq, ...], ...]


@dataclass(frozen=True)
class Matrix:
    """M on `nodes`, with the solution x* of M·x = (1, …, ℓ), and M's inverse if it was asked for."""

    nodes: tuple[fmpq, ...]
    determinant: fmpq
    solution: tuple[fmpq, ...]
    inverse: Rows | None

    def entries(self) -> Rows:
        """The rows of M."""
        sizes = range(1, len(self.nodes) + 1)
        return tuple(tuple(t * (1 - (1 - 1 / t) ** i) for t in self.nodes) for i in sizes)


def matrix(
    ell: Number | None = None, nodes: str | Iterable[Number] | None = None, inverse: bool = False
) -> Matrix:
    """Solve M·x = (1, …, ℓ) exactly, and invert M if `inverse` is set.

    `nodes` are distinct non-zero rationals, as a list or as text such as "2,6,7". Left out, they come from
    Lemma 3's inductive search. Raises InputError for bad parameters and LimitError for a job too large.
    """
    chosen = read_nodes(ell, nodes)
    ell = len(chosen)
    job = "inverting" if inverse else "solving"
    longest = max(sum(map(str.isdigit, str(t))) for t in chosen)
    if longest > (allowed := (MAX_SIZE_TO_INVERT if inverse else MAX_SIZE) // ell**2):
        raise LimitError(f"at ell = {ell}, {job} M is limited to nodes of {allowed:,} digits")
    reduced = _Triangular(chosen)
    allowed = MAX_WORK_TO_INVERT // ell**3 if inverse else MAX_WORK // ell**2
    if any(common.bit_length() * log10(2) > allowed for common in accumulate(reduced.pivots(), fmpz.lcm)):
        raise LimitError(
            f"at ell = {ell}, {job} M is limited to a common denominator of {allowed:,} digits; "
            "take shorter or fewer nodes"
        )
    return Matrix(chosen, _determinant(chosen), reduced.solution(), reduced.inverse() if inverse else None)


def read_nodes(ell: Number | None, nodes: str | Iterable[Number] | None) -> tuple[fmpq, ...]:
    """The user's nodes, validated; or ℓ nodes from the search."""
    if isinstance(nodes, str):
        nodes = nodes.split(",") if "," in nodes else nodes.split()
    given = None if nodes is None else list(nodes)
    if ell is None:
        if not given:
            raise InputError("give ell, or at least one node")
        ell = len(given)
    size = integer(ell, "ell", least=1)
    if given is not None and len(given) != size:
        raise InputError(f"ell is {brief(size)}, but the number of nodes is {len(given)}")
    if size > MAX_ELL:
        raise LimitError(f"ell is limited to {MAX_ELL}")
    if given is None:
        return search_nodes(size, count(1))
    chosen = tuple(rational(t, f"node {j}") for j, t in enumerate(given, 1))
    if 0 in chosen:
        raise InputError("a node is 0, where C_{1/t} is undefined")
    node, repeats = Counter(chosen).most_common(1)[0]
    if repeats > 1:
        raise InputError(f"the node {brief(node)} is repeated, which makes M singular")
    return chosen


def search_nodes(ell: int, candidates: Iterable[int]) -> tuple[fmpq, ...]:
    """Lemma 3's induction: t_j is the next candidate that leaves the leading j×j block of M invertible.

    The elimination runs modulo a prime, where a non-zero pivot proves that the exact one is non-zero.
    """
    nodes: list[fmpq] = []
    reduced: list[nmod_poly] = []  # Columns, held as polynomials for FLINT's vector arithmetic.
    for t in candidates:
        miss = 1 - 1 / nmod(t, _PRIME)
        column = nmod_poly(list(accumulate(miss**i for i in range(ell))), _PRIME)
        for row, earlier in enumerate(reduced):
            column -= earlier * column[row]
        if pivot := column[len(nodes)]:
            reduced.append(column * (1 / pivot))
            nodes.append(fmpq(t))
        if len(nodes) == ell:
            break
    return tuple(nodes)


def _determinant(nodes: Sequence[fmpq]) -> fmpq:
    """Differences of M's rows form the Vandermonde matrix of the 1 − 1/t_j."""
    gaps = (prod((t - earlier for earlier in nodes[:j]), start=fmpq(1)) for j, t in enumerate(nodes))
    return prod(gaps, start=fmpq(1)) / prod(nodes, start=fmpq(1)) ** (len(nodes) - 1)


class _Triangular:
    """M brought to a triangular integer matrix T = R·M·D, on which FLINT's solver is many times faster.

    Row i of M holds the values of 1 + q + … + q^(i−1) at q = 1 − 1/t_j, so every polynomial in q of degree
    below ℓ is a combination of the rows. With t_j = a_j/b_j and u = 1 − q, row r of R (from 0) forms

        N_r = u^(ℓ−1−r) · Π_{i<r} (b_i − a_i·u) / divisor_r,

    where the divisor takes out the row's common factor. D scales column j by a_j^(ℓ−1).
    """

    def __init__(self, nodes: Sequence[fmpq]) -> None:
        self.ell = len(nodes)
        self.nodes = [(t.p, t.q) for t in nodes]
        self.scales = [a ** (self.ell - 1) for a, _ in self.nodes]
        self.divisors: list[fmpz] = []
        rows = []
        columns = [(a, b, b ** (self.ell - 1)) for a, b in self.nodes]
        for r, (a_r, b_r) in enumerate(self.nodes):
            divisor = fmpz_poly([entry for _, _, entry in columns]).content()
            self.divisors.append(divisor)
            rows.append([fmpz(0)] * r + [entry // divisor for _, _, entry in columns])
            columns = [(a, b, entry // b * (b_r * a - a_r * b)) for a, b, entry in columns[1:]]
        self.triangle = fmpz_mat(rows)

    def pivots(self) -> list[fmpz]:
        return [self.triangle[r, r] for r in range(self.ell)]

    def solution(self) -> tuple[fmpq, ...]:
        """x* = D·T⁻¹·R·y. As y holds the rows' values at u = 0, only the last entry of R·y is not zero."""
        last = prod((b for _, b in self.nodes[:-1]), start=fmpq(1)) / self.divisors[-1]
        column = self._solve(fmpz_mat(self.ell, 1, [0] * (self.ell - 1) + [1]))
        return tuple(column[j, 0] * (last * scale) for j, scale in enumerate(self.scales))

    def inverse(self) -> Rows:
        """M⁻¹ = D·T⁻¹·R."""
        operations, product = [], fmpz_poly([1])  # the N_r in powers of u, where their coefficients are short
        for r, (a, b) in enumerate(self.nodes):
            operations.append([fmpz(0)] * (self.ell - 1 - r) + product.coeffs())
            product *= fmpz_poly([b, -a])
        identity = fmpz_mat([[int(i == j) for j in range(self.ell)] for i in range(self.ell)])
        # Each row of T⁻¹ goes over its own denominator, so the product is of integers and is reduced once.
        numerators, factors = [], []
        for row, scale in zip(self._solve(identity).tolist(), self.scales, strict=True):
            whole, denominator = fmpq_mat([list(map(truediv, row, self.divisors))]).numer_denom()
            numerators.append(whole.entries())
            factors.append(fmpq(scale, denominator))
        rows = []
        for factor, in_u in zip(factors, (fmpz_mat(numerators) * fmpz_mat(operations)).tolist(), strict=True):
            in_q = fmpz_poly(in_u)(fmpz_poly([1, -1]))
            rows.append(tuple(factor * (in_q[i] - in_q[i + 1]) for i in range(self.ell)))
        return tuple(rows)

    def _solve(self, right: fmpz_mat) -> fmpq_mat:
        return cast(fmpq_mat, self.triangle.solve(right))
