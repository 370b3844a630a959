"""The two fast routines that may stand in for the evaluator. A verdict that rests on one says so.

A routine is a module with `stand_ins()`, which maps the terms of packaged definitions to Python functions
of the same meaning. A definition is recognised by its whole body, never by its name alone.
"""

from collections.abc import Iterable
from importlib import import_module

from verify.kernel.errors import Rejected
from verify.kernel.operations import Value
from verify.kernel.terms import Term

ROUTINES = {"table": "verify.routines.table_stand_ins", "zeta": "verify.routines.zeta_stand_ins"}


def stand_ins(names: Iterable[str]) -> dict[Term, Value]:
    found: dict[Term, Value] = {}
    for name in names:
        if name not in ROUTINES:
            raise Rejected(f"there is no trusted routine {name!r:.40}")
        found |= import_module(ROUTINES[name]).stand_ins()
    return found
