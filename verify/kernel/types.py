"""Simple types. Int is a subtype of Real, and functions take one argument at a time."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from verify.kernel.errors import InputError

Type = tuple[Any, ...]  # a name, then the types it is built from

BOOL: Type = ("Bool",)
INT: Type = ("Int",)
REAL: Type = ("Real",)
SET: Type = ("Set", INT)
VARIABLES: tuple[Type, ...] = (("T",), ("U",), ("V",))  # each stands for any type but a function's


class TypeMismatch(InputError):
    """An ill-typed term."""


def function(*types: Type) -> Type:
    """The type of a function from all but the last of `types` to the last."""
    return reduce(lambda result, argument: ("Fn", argument, result), reversed(types))


def container(kind: str, element: Type) -> Type:
    if element[0] == "Fn":
        raise TypeMismatch("a set or sequence cannot hold functions")
    return (kind, element)


def fits(given: Type, wanted: Type) -> bool:
    """Whether every value of type `given` has type `wanted`."""
    if given == wanted or (given, wanted) == (INT, REAL):
        return True
    if given[0] != wanted[0]:
        return False
    if given[0] == "Fn":
        return fits(wanted[1], given[1]) and fits(given[2], wanted[2])
    return fits(given[1], wanted[1])


def join(first: Type, second: Type) -> Type:
    """The wider of two types whose values can be compared."""
    if "Fn" in (first[0], second[0]):
        raise TypeMismatch("functions cannot be compared or chosen between")
    if fits(first, second):
        return second
    if fits(second, first):
        return first
    raise TypeMismatch(f"{spell(first)} and {spell(second)} do not go together")


def variables_in(type_: Type) -> set[Type]:
    return {type_} if type_ in VARIABLES else set().union(*map(variables_in, type_[1:]))


def specialize(type_: Type, choice: Mapping[Type, Type]) -> Type:
    return choice.get(type_) or (type_[0], *(specialize(part, choice) for part in type_[1:]))


def spell(type_: Type) -> str:
    """The type as a claim file writes it."""
    if type_ == SET:
        return "Set"
    if type_ == function(SET, REAL):
        return "SetFunction"
    if len(type_) == 1:
        return str(type_[0])
    parts = list(type_[1:])
    while type_[0] == "Fn" and parts[-1][0] == "Fn":
        parts += parts.pop()[1:]
    return f"{type_[0]}[{', '.join(map(spell, parts))}]"
