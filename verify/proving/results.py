"""What `prove` returns. A verdict is read off the certificate that the kernel accepted."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any, overload

from flint import fmpq

from verify.claimfiles.loading import Entry
from verify.kernel.checker import Checked
from verify.kernel.errors import InputError
from verify.kernel.syntax import read_rational
from verify.proving import cautions, display
from verify.proving.derivation import Derivation, derivation
from verify.proving.violation import Violation, violation
from verify.proving.wording import readable

_MOST_JSON_SUMMANDS = 300


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The answer for one claim, in one case of the values that were set."""

    entry: Entry
    values: dict[str, str] = field(default_factory=dict)
    checked: Checked | None = None  # None if it is undecided
    reason: str | None = None  # why it is undecided, and what to try
    certificate: Path | None = None  # the file, if one was written

    @property
    def claim(self) -> str:
        return self.entry.name

    @property
    def verdict(self) -> str:
        return "undecided" if self.checked is None else self.checked.certificate.verdict

    @property
    def holds(self) -> bool:
        return self.verdict in ("proved", "checked")

    def __bool__(self) -> bool:
        return self.holds

    @property
    def best(self) -> fmpq | None:
        text = self.checked and self.checked.certificate.best
        return read_rational(text) if text else None

    @property
    def attained(self) -> bool | None:
        return None if self.checked is None or self.best is None else self.checked.certificate.attained

    @property
    def counterexample(self) -> dict[str, str] | None:
        """Each parameter's value, in the claim language."""
        return self.checked.certificate.values if self.checked and self.verdict == "refuted" else None

    @property
    def instance(self) -> dict[str, str] | None:
        """Values that satisfy the assumptions, and that meet the best constant if it is attained."""
        return self.checked.certificate.values if self.checked and self.holds else None

    @cached_property
    def derivation(self) -> Derivation | None:
        return None if self.checked is None else derivation(self.checked)

    @cached_property
    def violation(self) -> Violation | None:
        return None if self.checked is None else violation(self.checked)

    @cached_property
    def warnings(self) -> list[str]:
        if self.checked is None:
            return []
        given = {} if self.values else self.entry.settings("example") or {}
        return cautions.only_zero(self.checked, given) + cautions.unconstrained_uses(self.checked)

    def as_json(self, full: bool = False) -> dict[str, Any]:
        """A long proof is left out, unless `full` is set."""
        proof, checked = self.derivation, self.checked
        is_short = proof is not None and sum(len(s.summands) for s in proof.sums) <= _MOST_JSON_SUMMANDS
        return {
            "claim": self.claim,
            "values": self.values,
            "verdict": self.verdict,
            "best": None if self.best is None else str(self.best),
            "attained": self.attained,
            "counterexample": self.counterexample,
            "violation": self.violation and asdict(self.violation),
            "instance": self.instance,
            "range": (checked and checked.certificate.range) or None,
            "proof": _sums_as_json(proof) if proof and (is_short or full) else None,
            "unused_assumptions": proof.unused if proof and self.holds else None,
            "conflicting_assumptions": proof.used if proof and self.verdict == "vacuous" else None,
            "axioms": sorted(checked.axioms) if checked else [],
            "trusted_routines": sorted(checked.trusted_routines) if checked else [],
            "warnings": self.warnings,
            "reason": self.reason,
            "certificate": self.certificate and str(self.certificate),
        }

    def __repr__(self) -> str:
        return "\n".join(display.lines(self))

    def _repr_html_(self) -> str:
        return Results([self])._repr_html_()


def _sums_as_json(proof: Derivation) -> list[list[dict[str, str]]]:
    return [
        [
            {
                "weight": readable(s.weight, proof.words),
                "inequality": readable(s.inequality, proof.words),
                "name": s.name,
            }
            for s in case.summands
        ]
        for case in proof.sums
    ]


@dataclass(frozen=True, eq=False, repr=False)
class Results(Sequence[Result]):
    """One result for each claim and case. It is true if every one holds, so it can be asserted."""

    results: list[Result]

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        return self.results[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __bool__(self) -> bool:
        return self.exit_code == 0

    @property
    def exit_code(self) -> int:
        """A refuted or vacuous claim outranks an undecided one."""
        verdicts = {result.verdict for result in self}
        return 1 if verdicts & {"refuted", "vacuous"} else 3 if "undecided" in verdicts or not verdicts else 0

    def by_claim(self) -> dict[str, list[Result]]:
        groups: dict[str, list[Result]] = {}
        for result in self:
            groups.setdefault(result.claim, []).append(result)
        return groups

    @cached_property
    def guesses(self) -> dict[str, str]:
        """For a claim with a table of best constants, a formula that fits it. Nothing proves it."""
        found = {name: _guess(results) for name, results in self.by_claim().items()}
        return {name: guess for name, guess in found.items() if guess is not None}

    def as_json(self, full: bool = False) -> dict[str, Any]:
        return {"results": [result.as_json(full) for result in self], "guesses": self.guesses}

    def text(self, full: bool = False) -> str:
        """As the command prints it. With `full`, no proof or table is cut short."""
        groups = self.by_claim().items()
        return "\n\n".join(
            "\n".join(display.group(results, self.guesses.get(name), full)) for name, results in groups
        )

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        blocks = []
        for name, results in self.by_claim().items():
            title, *rest = display.group(results, self.guesses.get(name), full=False)
            code = Results(results).exit_code
            style = f"border-left: 4px solid {display.COLOURS[code]}; padding-left: 0.8em; margin: 0.6em 0"
            blocks.append(
                f'<div style="{style}"><b>{escape(title)}</b><pre>{escape(chr(10).join(rest))}</pre></div>'
            )
        return "".join(blocks)


def _guess(results: list[Result]) -> str | None:
    known = [(result.values, result.best) for result in results if result.best is not None]
    if len(known) < 3:
        return None
    from verify.proving.guessing import closed_form

    try:
        cases = [{name: read_rational(text) for name, text in values.items()} for values, _ in known]
    except InputError:  # a value that is no number
        return None
    return closed_form(cases, [best for _, best in known])
