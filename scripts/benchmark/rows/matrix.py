"""`matrix` against PARI/GP solving, and inverting, the same M."""

from collections.abc import Iterator
from random import Random

from scripts.benchmark.harness import Comparison, Timed, require, time_call, time_process, time_verify
from verify.constructions.matrix import matrix

# PARI gets the nodes, and M with its columns scaled to integers, on which it is much faster. It prints its
# own milliseconds, then x* or the inverse, one number a line.
_PROGRAM = """
t = {nodes}; l = #t; gettime();
S = matrix(l, l, i, j, (t[j]^i - (t[j] - 1)^i) * t[j]^(l - i));
X = {solve};
X = matrix(l, #X, j, i, X[j, i] * t[j]^(l - 1));
print(gettime());
for(j = 1, l, for(i = 1, #X, print(X[j, i])));
"""


def compare(random: Random) -> Iterator[Comparison]:
    require("gp", "Debian package pari-gp")
    drawn = sorted(random.sample(range(1, 1000), 60))
    for inverse, target in (False, 4), (True, 2):
        yield from _compare(200, None, inverse, target)
        yield from _compare(len(drawn), drawn, inverse, None)


def _compare(ell: int, nodes: list[int] | None, inverse: bool, target: int | None) -> Iterator[Comparison]:
    options = ["--inverse"] * inverse + (["--nodes", ",".join(map(str, nodes))] if nodes else [])
    process = time_verify("matrix", "--ell", ell, *options)
    call = time_call(lambda: matrix(ell, nodes, inverse))
    solve = "S^-1" if inverse else "matsolve(S, matrix(l, 1, i, j, i))"
    program = _PROGRAM.format(nodes=list(call.answer.nodes), solve=solve)
    peer = time_process("gp", "-qf", "-s", "1G", "--default", "nbthreads=1", stdin=program)
    milliseconds, *numbers = peer.answer.split()

    work = f"matrix{' --inverse' * inverse}, ℓ = {ell}{', drawn nodes' if nodes else ''}"
    for kind, ours, seconds in (
        ("process", process, peer.seconds),
        ("call", call.read(vars), int(milliseconds) / 1000),
    ):
        rows = ours.answer["inverse"] or [ours.answer["solution"]]
        answer = [str(entry) for row in rows for entry in row]
        yield Comparison(
            f"{work}: {kind}", "PARI/GP", Timed(ours.seconds, answer), Timed(seconds, numbers), target
        )
