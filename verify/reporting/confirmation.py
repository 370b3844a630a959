"""Which inferences a second solver confirms. It is asked as the report is built."""

from collections import Counter
from dataclasses import dataclass
from hashlib import sha256

from verify.export.smtlib.opinion import Opinion, second_opinion
from verify.reporting.contents import Result


@dataclass(frozen=True)
class Confirmation:
    solver: str
    opinions: dict[Result, Opinion]

    @property
    def failures(self) -> list[Result]:
        return [result for result, opinion in self.opinions.items() if opinion.failures]

    @property
    def confirmed(self) -> Counter[str]:
        return sum((opinion.confirmed for opinion in self.opinions.values()), Counter())

    @property
    def outside(self) -> Counter[str]:
        return sum((opinion.outside for opinion in self.opinions.values()), Counter())


def confirm(results: list[Result], jobs: int) -> Confirmation:
    """An opinion is matched by its file as well as its id, since the cases of one claim share an id."""
    paths = {result: result.outcome.path for result in results if result.outcome.path}
    digests = {path: sha256(path.read_bytes()).hexdigest() for path in paths.values()}
    answer = second_opinion(*digests, jobs=jobs)
    opinions = {(opinion.id, opinion.sha256): opinion for opinion in answer.opinions}
    unanswered = Opinion("", failures=["its file changed after it was checked"])
    return Confirmation(
        answer.solver,
        {result: opinions.get((result.id, digests[path]), unanswered) for result, path in paths.items()},
    )
