"""A-optimal design in floats at β = σ = 1. Greedy and the semidefinite relaxation each order all the rows."""

import cvxpy
import numpy as np


def unit_rows(rows):
    rows = np.array(rows, float)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def greedy_order(rows):
    """All the gains of a step come from one product, and the posterior from a rank-one update."""
    posterior, order = np.eye(rows.shape[1]), []
    for _ in rows:
        moved = rows @ posterior
        spread = 1 + np.sum(moved * rows, axis=1)
        gains = np.sum(moved**2, axis=1) / spread
        gains[order] = -np.inf
        order.append(best := int(gains.argmax()))
        posterior -= np.outer(moved[best], moved[best]) / spread[best]
    return order


def plain_greedy_order(rows):
    """One matrix inverse for each candidate."""
    precision, order = np.eye(rows.shape[1]), []
    for _ in rows:
        rest = (e for e in range(len(rows)) if e not in order)
        order.append(min(rest, key=lambda e: np.trace(np.linalg.inv(precision + np.outer(rows[e], rows[e])))))
        precision += np.outer(rows[order[-1]], rows[order[-1]])
    return order


def relaxed_order(rows, solver):
    """The rows by falling weight in the best mixture of total weight 1."""
    n, d = rows.shape
    weights, bound = cvxpy.Variable(n, nonneg=True), cvxpy.Variable((d, d), symmetric=True)
    outer = np.einsum("ei,ej->ije", rows, rows).reshape(d * d, n)
    precision = np.eye(d) + cvxpy.reshape(outer @ weights, (d, d), order="C")
    above_inverse = cvxpy.bmat([[precision, np.eye(d)], [np.eye(d), bound]]) >> 0
    problem = cvxpy.Problem(cvxpy.Minimize(cvxpy.trace(bound)), [above_inverse, cvxpy.sum(weights) == 1])
    problem.solve(solver=solver)
    if problem.status != cvxpy.OPTIMAL:
        raise RuntimeError(f"{solver} ended with the status {problem.status}")
    return np.argsort(-weights.value, kind="stable").tolist()
