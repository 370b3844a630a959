"""python -m scripts.trust.scaling: check a chain of inequalities at growing lengths."""

import gc
import time
from concurrent.futures import ProcessPoolExecutor

from flint import fmpq

from verify.kernel import limits
from verify.kernel.certificate import Certificate, loads
from verify.kernel.checker import check, claim_of
from verify.kernel.notation import conjuncts
from verify.kernel.obligations import obligations
from verify.kernel.terms import num
from verify.search.builder import Builder
from verify.store.writing import dumps


def chain(length: int, start: int) -> str:
    """A certificate that f never falls from {start} to {start + length}, if it never falls in one step."""
    source = (
        "@lemma\ndef c(f: SetFunction):\n    assume(all(f({k}) <= f({k + 1}) for k in Int))\n"
        f"    show(f({{{start}}}) <= f({{{start + length}}}))\n"
    )
    draft = Certificate(id="c", verdict="lemma", source=source)
    return dumps(
        Certificate(id="c", verdict="lemma", source=source, evidence=_evidence(draft, length, start))
    )


def _evidence(draft: Certificate, length: int, start: int) -> dict[str, object]:
    goal = obligations(claim_of(draft), draft)["statement"]
    proof = Builder(goal, lambda *_: goal, unroll=False)
    known = conjuncts(proof.on("resolve", proof.obtain(proof.goal)))
    (rising,), (fails,) = (
        [part for part in known if (part.op == "all") == wanted] for wanted in (True, False)
    )
    links = []
    for k in range(start, start + length):
        links.append(proof.on("resolve", proof.instantiate(rising, num(k))))
    proof.on("resolve", proof.arith([(fmpq(1), [link]) for link in [*links, fails]]))
    return {"statement": proof.evidence()}


def cost(text: str) -> tuple[int, float]:
    """The work and the CPU seconds of checking."""
    work, seconds = limits._meter.spent, time.process_time()
    check(loads(text), {}.__getitem__)
    return limits._meter.spent - work, time.process_time() - seconds


def measure(length: int) -> tuple[int, int, float]:
    """Bytes, work and seconds. The check has a process of its own, so that it finds nothing cached."""
    with ProcessPoolExecutor(1) as pool:
        text = pool.submit(chain, length, 10**6).result()
    with ProcessPoolExecutor(1) as pool:
        return len(text), *pool.submit(cost, text).result()


if __name__ == "__main__":
    gc.set_threshold(100_000, 50, 100)
    for length in (100, 1_000, 10_000):
        print("{:6} links {:9} bytes {:10} units {:6.2f} s".format(length, *measure(length)))
