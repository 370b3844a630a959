"""`zeta`, for all z, against an enumeration in numpy that does not reduce by symmetry."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from random import Random

from scripts.benchmark import unreduced_zeta
from scripts.benchmark.harness import Comparison, Timed, time_call, time_process, time_verify
from verify.constructions.zeta import Zeta, zeta


def compare(random: Random) -> Iterator[Comparison]:
    for p, ell, target in (31, 4, 30), (random.choice([11, 13, 17, 19, 23]), 4, None):
        peer = time_process(sys.executable, unreduced_zeta.__file__, p, ell).read(json.loads)
        process = time_verify("zeta", "--p", p, "--ell", ell).read(lambda answer: answer["results"])
        call = time_call(partial(zeta, p, ell)).read(_as_json)
        for kind, ours, seconds in ("process", process, peer.seconds), ("call", call, peer.answer["seconds"]):
            theirs = Timed(seconds, peer.answer["results"])
            yield Comparison(f"zeta, p = {p}, ℓ = {ell}: {kind}", "numpy, unreduced", ours, theirs, target)


def _as_json(result: Zeta) -> object:
    return json.loads(json.dumps([level.document() for level in result.results]))
