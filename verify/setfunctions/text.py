"""An analysis in words, for the terminal."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from verify.rationals import decimal, with_decimal
from verify.setfunctions.properties import MAX_GROSS_SUBSTITUTES, MAX_XOS, Witness
from verify.setfunctions.results import Analysis

_WEIGHTS_SHOWN = 6
_PROPERTIES = {"xos": "XOS", "gross_substitutes": "gross substitutes"}
_LIMITS = {"xos": MAX_XOS, "gross_substitutes": MAX_GROSS_SUBSTITUTES}
_PARAMETERS = {"alpha": "curvature α", "gamma": "submodularity ratio γ", "total_curvature": "total curvature"}
_BUDGETED = {
    "optimum": "optimum",
    "greedy": "greedy",
    "greedy_worst": "greedy, worst ties",
    "guarantee": "guarantee",
    "alpha_greedy": "refined α^G",
    "gamma_greedy": "refined γ^G",
    "guarantee_greedy": "refined guarantee",
}


def describe(result: Analysis) -> str:
    blocks = [
        [f"{len(result.elements)} elements" + (f", budget k = {result.k}" if result.k else "")],
        list(_properties(result)),
        list(_numbers(result, _PARAMETERS)),
        list(_out_of_reach(result)),
        list(_numbers(result, _BUDGETED)),
        [*map(_name, result.notes), *([f"Certificate: {result.certificate}"] if result.certificate else [])],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _line(label: str, text: str) -> str:
    return f"{label:<23}{text}".rstrip()


def _name(name: Hashable) -> str:
    return str(name) if str(name).isprintable() else repr(name)


def _set(names: Iterable[Hashable]) -> str:
    return "{" + ", ".join(map(_name, names)) + "}"


def _properties(result: Analysis) -> Iterator[str]:
    if result.properties["submodular"] is None:
        return
    for name, holds in result.properties.items():
        if holds is None:
            text = f"not decided past {_LIMITS[name]} elements" if name in _LIMITS else "not decided"
        elif name in ("coverage", *_LIMITS) and (same := _same_failure(result, name)):
            text = f"no, as it is not {same}"
        else:
            text = "yes" if holds else f"no: {_witness(result.witnesses[name])}"
        if name == "coverage" and (weights := result.coverage_weights):
            shown = [
                f"{_set(item['set'])}: {with_decimal(item['weight'])}" for item in weights[:_WEIGHTS_SHOWN]
            ]
            more = f", and {len(weights) - len(shown):,} more in --json" if len(weights) > len(shown) else ""
            text += f", with the weights {', '.join(shown)}{more}"
        yield _line(_PROPERTIES.get(name, name), text)


def _same_failure(result: Analysis, name: str) -> str | None:
    wider = ("monotone", "submodular", "subadditive")
    witness = result.witnesses.get(name)
    return next((other for other in wider if witness and result.witnesses.get(other) == witness), None)


def _witness(witness: Witness) -> str:
    sets, amount = witness.left + witness.right, with_decimal(witness.amount, 24)
    shared = [name for name in sets[0] if all(name in names for names in sets)]

    def term(names: list[Hashable]) -> str:
        if len(shared) < 2:
            return f"f({_set(names)})"
        rest = [name for name in names if name not in shared]
        return f"f(S ∪ {_set(rest)})" if rest else "f(S)"

    if witness.right:
        left, right = (" + ".join(map(term, side)) for side in (witness.left, witness.right))
        text = f"{left} exceeds {right} by {amount}" + f", at S = {_set(shared)}" * (len(shared) > 1)
    else:
        text = f"{_set(sets[0])} {witness.reason} (off by {amount})"
    return text + "; this looks like the rounding of floats" * witness.rounding


def _numbers(result: Analysis, labels: dict[str, str]) -> Iterator[str]:
    for key, label in labels.items():
        if (value := getattr(result, key)) is not None:
            text = with_decimal(value, 24)
            if key.startswith("guarantee"):
                text += " of the optimum"
            elif key.startswith("greedy") and result.optimum is not None and result.optimum > 0:
                text += f" ({decimal(value / result.optimum)} of the optimum)"
            yield _line(label, text + _place(result.attained_at.get(key, {})))


def _place(at: dict[str, Any]) -> str:
    if "element" in at:
        return (
            f", by the gain of {_name(at['element'])} at {_set(at['larger'])} against {_set(at['smaller'])}"
        )
    if "base" in at:
        return f", by adding {_set(at['added'])} to {_set(at['base'])}"
    if "run" in at:
        return f", picking {', '.join(map(_name, at['run']))}"
    return f", at {_set(at['set'])}" if at else ""


def _out_of_reach(result: Analysis) -> Iterator[str]:
    if bounds := result.bounds:
        alpha, gamma = with_decimal(bounds.alpha_at_most, 24), with_decimal(bounds.gamma_at_least, 24)
        yield _line("known bounds", f"α at most {alpha}, γ at least {gamma} (from {bounds.source})")
    if sampled := result.estimates:
        alpha, gamma = decimal(sampled.alpha_at_least), decimal(sampled.gamma_at_most)
        origin = f"{sampled.trials} random trials, seed {sampled.seed}; the true values may be far worse"
        yield _line("sampled estimates", f"α ≈ {alpha}, γ ≈ {gamma} ({origin})")
