"""Exact, checkable mathematics about set functions.

Each command of `verify` is a function here. They load on first use, so that importing the package costs
nothing and checking a certificate never loads search code.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "verify_all": "verify.catalogue.updating",
    "check": "verify.store.checking",
    "diff": "verify.store.comparing",
    "show": "verify.catalogue.showing",
    "analyze": "verify.setfunctions.analysis",
    "matrix": "verify.constructions.matrix",
    "zeta": "verify.constructions.zeta",
    "gap": "verify.constructions.gap",
    "tightness": "verify.constructions.tightness",
    "optimize": "verify.sampling.optimization.optimize",
    "sample": "verify.sampling.checks.runner",
    "prove": "verify.proving.settling",
    "report": "verify.reporting.site",
    "latex": "verify.export.latex",
    "VerifyError": "verify.kernel.errors",
    "InputError": "verify.kernel.errors",
    "LimitError": "verify.kernel.errors",
    "Rejected": "verify.kernel.errors",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
