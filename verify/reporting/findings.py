"""What the first screen says. Which statements are listed follows from the verdicts alone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from verify.catalogue.review import StatementReview
from verify.catalogue.status import STATUSES

VERDICTS = ("proved", "checked", "refuted", "vacuous", "undecided")
HEADLINE = "ops.theorem1"  # whose two routes open the page of graphs
PAPERS = {
    "ops": ("The Limitations of Optimization from Samples", "Balkanski, Rubinstein and Singer"),
    "greedy": ("The poster on greedy for non-submodular functions", "Bian, Buhmann, Krause and Tschiatschek"),
}


@dataclass(frozen=True)
class Findings:
    false: list[StatementReview]
    corrected: list[StatementReview]
    flawed: list[StatementReview]  # neither of those, but a reading or a step of it is refuted
    unsettled: list[StatementReview]
    sharper: list[StatementReview]


def findings(statements: list[StatementReview]) -> Findings:
    def having(*statuses: str) -> list[StatementReview]:
        return [found for found in statements if found.status in statuses]

    others = having(*(set(STATUSES) - {"false", "corrected"}))
    return Findings(
        false=having("false"),
        corrected=having("corrected"),
        flawed=[found for found in others if any(claim.verdict == "refuted" for claim in found.claims)],
        unsettled=having("checked", "open", "cited"),
        sharper=[
            s for s in statements if any((c.role, c.verdict) == ("sharper", "proved") for c in s.claims)
        ],
    )


def tally(values: Iterable[str | None], order: Iterable[str]) -> dict[str, int]:
    counts = Counter(values)
    return {name: counts[name] for name in order if counts[name]}
