"""python -m scripts.trust.kernel_mutation [--count N] [--seed N]: do the tests notice a fault in the kernel?

Each mutant is one small change to a copy of the package in a temporary folder. Survivors are printed.
"""

import argparse
import ast
import os
import resource
import shutil
import signal
import sys
from collections.abc import Iterator
from importlib.util import cache_from_source
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import hypothesis  # noqa: F401 (loaded once, before the forks)
import pytest

ROOT = Path(__file__).parents[2]
TESTS = ["tests/kernel", "tests/trust/test_comparisons.py", "tests/axioms"]
CPU_SECONDS = 30

_SWAPS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq}
_SWAPS |= {ast.NotEq: ast.Eq, ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.In: ast.NotIn, ast.NotIn: ast.In}
_SWAPS |= {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add}
_OPPOSITES = {"all": "any", "any": "all", "and_": "or_", "or_": "and_", "TRUE": "FALSE", "FALSE": "TRUE"}
_OPPOSITES |= {"ZERO": "ONE", "ONE": "ZERO", "INT": "REAL", "REAL": "INT", "min": "max", "max": "min"}


def changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare():
            for i, op in enumerate(node.ops):
                yield ast.Compare(
                    node.left, [*node.ops[:i], _SWAPS[type(op)](), *node.ops[i + 1 :]], node.comparators
                )
        case ast.BinOp() if type(node.op) in _SWAPS:
            yield ast.BinOp(node.left, _SWAPS[type(node.op)](), node.right)
        case ast.BoolOp():
            for i in range(len(node.values)):
                yield ast.BoolOp(node.op, node.values[:i] + node.values[i + 1 :])
        case ast.UnaryOp():
            yield node.operand
        case ast.Call(func=ast.Name(id="not_" | "lift" | "negative"), args=[argument, *_]):
            yield argument
        case ast.Call(func=ast.Name(id="and_" | "_every" | "implies" | "_when"), args=[_, _, *_]):
            yield from (argument for argument in node.args if not isinstance(argument, ast.Starred))
        case ast.Name(ctx=ast.Load()) if node.id in _OPPOSITES:
            yield ast.Name(_OPPOSITES[node.id])
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=0 | 1):
            yield ast.Constant(1 - node.value)
        case ast.Raise() | ast.Expr(value=ast.Call()):
            yield ast.Pass()


def mutants() -> list[tuple[str, str, bytes]]:
    """Each as its file, a description, and the file's new text."""
    found = []
    for path in sorted((ROOT / "verify/kernel").glob("*.py")):
        lines = path.read_bytes().splitlines(keepends=True)
        for node in ast.walk(ast.parse(b"".join(lines))):
            for new in changes(node):
                text = ast.unparse(new) if isinstance(new, ast.stmt) else f"({ast.unparse(new)})"
                head = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
                tail = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
                label = f"{path.name}:{node.lineno}: {ast.unparse(node):.70} -> {text:.70}"
                found.append((path.name, label, head + text.encode() + tail))
    return found


def passes(copy: Path) -> bool:
    """Whether the tests pass on the copy, within the limits on time and memory."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    os.chdir(copy)
    sys.path.insert(0, str(copy))
    for name in [name for name in sys.modules if name.partition(".")[0] in ("scripts", "verify")]:
        del sys.modules[name]
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    os._exit(pytest.main(["-x", "-q", "--tb=no", "-p", "no:cacheprovider", *TESTS]))


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="*", default=[""], help="prefixes such as rules.py or rules.py:40:")
    arguments = parser.parse_args()
    every = [mutant for mutant in mutants() if mutant[1].startswith(tuple(arguments.only))]
    chosen, survivors = Random(arguments.seed).sample(every, min(arguments.count, len(every))), 0
    with TemporaryDirectory() as folder:
        copy = Path(folder)
        for name in ("verify", "scripts", "tests"):
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        if not passes(copy):
            sys.exit("the tests fail on the unchanged kernel")
        for name, label, text in chosen:
            path = copy / "verify/kernel" / name
            original = path.read_bytes()
            _rewrite(path, text)
            if passes(copy):
                survivors += 1
                print(label, flush=True)
            _rewrite(path, original)
    print(f"{len(chosen) - survivors} of {len(chosen)} mutants killed, sampled from {len(every)}")
    return 0


def _rewrite(path: Path, text: bytes) -> None:
    path.write_bytes(text)
    Path(cache_from_source(str(path))).unlink(missing_ok=True)


if __name__ == "__main__":
    sys.exit(main())
