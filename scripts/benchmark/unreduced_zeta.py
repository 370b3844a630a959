"""The peer of `zeta`: numpy over all p^ℓ polynomials and all sets, with no use of symmetry.

Equal blocks are merged, and a level stops at its first witness. Prints JSON: its own seconds and the results.
"""

import json
import sys
import time
from itertools import combinations
from typing import Any

import numpy as np


def unreduced_zeta(p: int, ell: int) -> list[dict[str, Any]]:
    coefficients = np.indices((p,) * ell, dtype=np.int32).reshape(ell, -1)
    blocks = np.zeros(p**ell, dtype=np.min_scalar_type(2**p - 1))
    results = []
    for x in range(p):
        values = sum(row * pow(x, i, p) for i, row in enumerate(coefficients)) % p
        bits = 1 << np.asarray(values, dtype=blocks.dtype)
        alive = blocks & bits == 0
        coefficients, blocks = coefficients[:, alive], (blocks | bits)[alive]
        witness = _witness(p, ell, *np.unique(blocks, return_counts=True))
        results.append({"z": x + 1, "children": len(blocks), "symmetric": not witness, "witness": witness})
    return results


def _witness(p: int, ell: int, blocks: Any, counts: Any) -> list[dict[str, Any]] | None:
    for size in range(1, min(ell, p) + 1):
        covers = (
            {"set": list(chosen), "covered": int(counts @ (blocks & sum(1 << e for e in chosen) != 0))}
            for chosen in combinations(range(p), size)
        )
        first = next(covers)
        if other := next((cover for cover in covers if cover["covered"] != first["covered"]), None):
            return [first, other]
    return None


if __name__ == "__main__":
    start = time.process_time()
    answer = unreduced_zeta(*map(int, sys.argv[1:]))
    print(json.dumps({"seconds": time.process_time() - start, "results": answer}))
