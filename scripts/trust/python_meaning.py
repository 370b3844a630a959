"""What Python itself makes of a generated expression, with exact numbers. It shares nothing with the kernel.

Only text that these scripts generate is run here.
"""

import ast
import itertools
import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

UNDEFINED = (ZeroDivisionError, ValueError, IndexError)


class TooLarge(Exception):
    """The case would take too long to be worth comparing."""


def _small(count: int, limit: int) -> int:
    if count > limit:
        raise TooLarge
    return count


def subsets(whole: frozenset[Any], size: int | None = None) -> frozenset[Any]:
    sizes = range(_small(len(whole), 6) + 1)
    parts = (itertools.combinations(whole, k) for k in sizes if size in (None, k))
    return frozenset(map(frozenset, itertools.chain(*parts)))


def tuples(alphabet: frozenset[Any], length: int) -> frozenset[Any]:
    _small(len(alphabet) ** _small(max(length, 0), 6), 100)
    return frozenset(itertools.product(alphabet, repeat=length) if length >= 0 else ())


def _mean(values: Any) -> Fraction:
    listed = list(values)
    return Fraction(sum(listed)) / len(listed)


class _Range(frozenset[int]):
    """A set that is looped over in rising order."""

    def __iter__(self) -> Any:
        return iter(sorted(super().__iter__()))


NAMES: dict[str, Any] = {
    "Fraction": Fraction,
    "set": frozenset,
    "range": lambda *ends: _Range(range(*(_small(abs(end), 12) and end for end in ends))),
    "all": lambda values: all(list(values)),
    "any": lambda values: any(list(values)),
    "binomial": lambda n, k: math.comb(n, k) if k >= 0 else 0 * math.comb(n, 0),
    "factorial": lambda n: math.factorial(_small(n, 30)),
    "index": lambda entries, i: entries[i if i >= 0 else len(entries)],
    "power": lambda base, n: base**n if _small(abs(n), 30) == n else Fraction(base) ** n,
    "table": lambda entries, default: lambda key: entries.get(key, default),
    "mean": _mean,
    "prob": _mean,
    "subsets": subsets,
    "tuples": tuples,
    **{name: getattr(math, name) for name in ("floor", "ceil", "prod")},
}


def call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


class Exact(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.Constant(value=float(value)):
                return call("Fraction", ast.Constant(str(value)))
            case ast.BinOp(op=ast.Div()):
                return ast.BinOp(call("Fraction", node.left), node.op, node.right)
            case ast.BinOp(op=ast.Pow()):
                return call("power", node.left, node.right)
            case ast.Set() | ast.SetComp():
                return call("set", node)
            case ast.List() | ast.ListComp():
                return call("tuple", node)
            case ast.Subscript():
                return call("index", node.value, node.slice)
            case ast.Call(func=ast.Name(id="implies"), args=[given, then]):
                return ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), given), then])
        return node


def compiled(text: str, transformer: type[ast.NodeTransformer] = Exact) -> Callable[[Mapping[str, Any]], Any]:
    tree = ast.fix_missing_locations(transformer().visit(ast.parse(text, mode="eval")))
    code = compile(tree, "generated", "eval")
    return lambda names: eval(code, NAMES | dict(names))


def python_value(text: str, point: Mapping[str, str]) -> Any:
    """Raises one of UNDEFINED, or TooLarge."""
    return compiled(text)({name: compiled(value)({}) for name, value in point.items()})
