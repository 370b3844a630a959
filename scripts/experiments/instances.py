"""The objectives of the experiments. Random entries are rounded to six places, and are exact from then on."""

import csv
from importlib.resources import files
from itertools import islice

import numpy as np


def _written(matrix):
    return np.char.mod("%.6f", matrix).tolist()


def boston():
    """The first 14 rows of Boston Housing (Harrison and Rubinfeld, 1978), all 14 columns, from mlxtend."""
    with files("mlxtend").joinpath("data/data/boston_housing.csv").open() as file:
        return list(islice(csv.reader(file), 14))


def gaussian_rows(draw, n, d, correlation):
    covariance = (1 - correlation) * np.eye(d) + correlation
    return draw.multivariate_normal(np.zeros(d), covariance, n, method="cholesky")


def experiments(draw, correlation):
    return _written(gaussian_rows(draw, 12, 6, correlation))


def covariance(draw, n=10):
    """A random orthogonal basis, with eigenvalues uniform on [0, 1]."""
    basis = np.linalg.qr(draw.normal(size=(n, n)))[0]
    matrix = basis * draw.random(n) @ basis.T
    return _written((matrix + matrix.T) / 2)


def packing(draw, n=6, constraints=20):
    """Maximize the sum of x subject to Ax ≤ 1 and 0 ≤ x ≤ 1, with entries of A uniform on [0, 1]."""
    rows = np.vstack([np.ones(n), draw.random((constraints, n)), np.eye(n)])
    return _written(np.column_stack([rows, np.arange(len(rows)) > 0]))
