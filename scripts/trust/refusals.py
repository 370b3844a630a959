"""python -m scripts.trust.refusals: time `verify check` on certificates past a limit, within 4 GB."""

import json
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

MEMORY = 4 * 2**30


def certificate(*lines: str, steps: list[Any] | None = None, before: str = "") -> str:
    body = "".join(f"    {line}\n" for line in lines)
    statement = "evaluate" if steps is None else {"unroll": False, "steps": steps}
    document = {"format": 1, "id": "c", "verdict": "proved", "source": f"{before}\n@claim\ndef c():\n{body}"}
    return json.dumps(document | {"evidence": {"statement": statement, "instance": "evaluate"}})


def _doubling(first: str, step: str, show: str) -> str:
    return certificate(f"a = {first}", *[f"a = {step}"] * 60, f"show({show})")


_CALLS = "def d0(n: Int): return floor(n / 3)\n" + "".join(
    f"def d{i + 1}(n: Int): return d{i}(2 * n) + d{i}(2 * n + 1)\n" for i in range(60)
)
_POWER = "all((a + b + c + d + e) ** 500 >= 0 " + " ".join(f"for {v} in Real" for v in "abcde") + ")"

# Refused before the work is done.
AT_ONCE = {
    "a tower of powers": certificate("show(9 ** 9 ** 9 ** 9 > 0)"),
    "the subsets of 60 elements": certificate("show(len(subsets(ground(60))) > 0)"),
    "a range of 10^12": certificate("show(sum(range(10 ** 12)) > 0)"),
    "a factorial": certificate("show(factorial(10 ** 9) > 0)"),
    "a binomial": certificate("show(binomial(10 ** 9, 10 ** 8) > 0)"),
    "repeated squaring": _doubling("3", "a * a", "a > 0"),
    "a product of 1,000 long numbers": certificate(
        "show(True)",
        steps=[
            ["evaluate", ["le", ["num", "0"], ["mul", *[["pow", ["num", "3"], ["num", "500000"]]] * 1000]]]
        ],
    ),
    "a range of long numbers": certificate("show(len(range(2 ** 10000, 2 ** 10000 + 10 ** 6)) > 0)"),
    "a decimal": certificate("show(1e999999999 > 0)"),
    "two nested loops": certificate("show(all(i + j >= 0 for i in range(10 ** 6) for j in range(10 ** 6)))"),
    "ten nested loops": certificate(
        f"show(sum({'+'.join('abcdefghij')} {' '.join(f'for {v} in range(10)' for v in 'abcdefghij')}) > 0)"
    ),
    "a long sum": certificate(f"show({'1 + ' * 10**5}1 > 0)"),
    "a deep term": certificate("a = 1", *["a = floor(a)"] * 1000, "show(a > 0)"),
    "deep JSON": "[" * 10**6,
}
# Refused once the certificate's allowance of work is used up.
AFTER_WORK = {
    "nested loops with a varying range": certificate(
        "show(all(i + j >= 0 for i in range(10 ** 6) for j in range(i, i + 10 ** 6)))"
    ),
    "2^60 calls": certificate("show(d60(0) > 0)", before=_CALLS),
    "2^60 calls, written out": certificate("show(all(d60(n) * n > 0 for n in Int))", before=_CALLS, steps=[]),
    "sequences nested 60 deep": _doubling("[0]", "[a, a]", "len({a}) > 0"),
    "a large polynomial": certificate(f"show({_POWER})", steps=[]),
    "many large sets": certificate("show(sum(len(range(i, i + 10 ** 6)) for i in range(10 ** 4)) > 0)"),
    "many long products": certificate(
        "a = 3 ** 300000", "show(all((a + i) * a > 0 for i in range(10 ** 6)))"
    ),
}


def check_within_memory(path: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, "-m", "verify", "check", "--jobs", "1", str(path)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY)),
        capture_output=True,
        text=True,
        timeout=300,
    )


def main() -> int:
    codes = set()
    with TemporaryDirectory() as folder:
        path = Path(folder, "c.json")
        for name, text in (AT_ONCE | AFTER_WORK).items():
            path.write_text(text)
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            run = check_within_memory(path)
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            codes.add(run.returncode)
            reason = run.stderr.strip().rpartition(": ")[2]
            print(f"{name:36} exit {run.returncode} {sum(usage[:2]) - before:5.1f} s  {reason}", flush=True)
    print(f"largest process: {usage.ru_maxrss // 1024} MB")
    return int(codes != {3})


if __name__ == "__main__":
    sys.exit(main())
