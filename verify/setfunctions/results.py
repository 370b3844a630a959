"""What `analyze` returns."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flint import fmpq

from verify.setfunctions.estimates import Estimates
from verify.setfunctions.objectives import KnownBounds
from verify.setfunctions.properties import Witness

PROPERTIES = ("monotone", "submodular", "supermodular", "subadditive", "coverage", "xos", "gross_substitutes")
_NEED_BUDGET = (
    "optimum",
    "greedy",
    "greedy_worst",
    "guarantee",
    "alpha_greedy",
    "gamma_greedy",
    "guarantee_greedy",
)


@dataclass
class Analysis:
    """The results of `analyze`. None is undefined, not asked for, or out of reach; `notes` says which."""

    elements: list[Hashable]
    k: int | None
    properties: dict[str, bool | None] = field(default_factory=lambda: dict.fromkeys(PROPERTIES))
    witnesses: dict[str, Witness] = field(default_factory=dict)
    coverage_weights: list[dict[str, Any]] | None = None
    alpha: fmpq | None = None
    gamma: fmpq | None = None
    total_curvature: fmpq | None = None
    optimum: fmpq | None = None
    greedy: fmpq | None = None
    greedy_worst: fmpq | None = None
    guarantee: fmpq | None = None
    alpha_greedy: fmpq | None = None
    gamma_greedy: fmpq | None = None
    guarantee_greedy: fmpq | None = None
    attained_at: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each parameter, the sets that attain it; for the optimum, its set; for greedy, its run."""
    bounds: KnownBounds | None = None
    estimates: Estimates | None = None
    certificate: Path | None = None
    notes: list[str] = field(default_factory=list)

    def document(self) -> dict[str, Any]:
        """What `--json` prints."""
        document = {"n": len(self.elements), **vars(self)}
        document["witnesses"] = {name: vars(witness) for name, witness in self.witnesses.items()}
        document |= {key: vars(part) for key in ("bounds", "estimates") if (part := document[key])}
        return {key: value for key, value in document.items() if self.k or key not in _NEED_BUDGET}

    def __str__(self) -> str:
        from verify.setfunctions.text import describe

        return describe(self)
