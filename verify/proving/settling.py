"""The function behind `verify prove`."""

import os
import re
import time
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from verify.claimfiles.loading import ClaimFile, Entry, load
from verify.garbage import young_objects_only
from verify.kernel.certificate import Certificate, loads
from verify.kernel.checker import Checked
from verify.kernel.errors import InputError, LimitError, Rejected, Undecided
from verify.kernel.limits import budget
from verify.progress import progress
from verify.proving.ranges import cases_of, for_case, require_parameters
from verify.proving.results import Result, Results
from verify.search.certify import lemma_entry
from verify.search.settle import settle
from verify.store.checking import check_certificate
from verify.store.writing import dumps, save

DEFAULT_TIMEOUT = 60.0


@young_objects_only()
def prove(
    source: str | os.PathLike[str],
    claim: str | None = None,
    values: Mapping[str, object] | None = None,
    out: str | os.PathLike[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Results:
    """Settle the claims of a file, or of a string of several lines. Each verdict has passed the kernel.

    `claim` picks one by name. `values` fixes parameters, with one result for each case: `{"n": 6}`,
    `{"n": range(2, 7), "k": "1..n"}`. With `out`, a folder, each certificate is written there and checks
    alone. `timeout` is the seconds for each claim, all its cases together.

    A claim that is false or cannot be settled raises nothing: see each result's `verdict` and `reason`.
    A malformed file raises InputError.
    """
    if not timeout > 0:
        raise InputError("the timeout must be a positive number of seconds")
    file = ClaimFile(source, "<claim>") if isinstance(source, str) and "\n" in source else load(Path(source))
    with budget():
        entries = chosen_claims(file, claim)
        require_parameters(entries, values or {})
        work = [(entry, cases_of(entry, values or {})) for entry in entries]
    if out is not None:
        Path(out).mkdir(parents=True, exist_ok=True)
    prover, results = _Prover(timeout, None if out is None else Path(out)), []
    for entry, cases in progress(work, "claims") if len(work) > 1 else work:
        results += prover.settle_cases(entry, cases)
    return Results(results)


def chosen_claims(file: ClaimFile, name: str | None) -> list[Entry]:
    claims = {entry.name: entry for entry in file.entries.values() if entry.kind == "claim"}
    if not claims:
        raise InputError(f"{file.label} holds no `@claim`")
    if name is not None and name not in claims:
        close = get_close_matches(name, list(claims), n=1)
        advice = f"did you mean `{close[0]}`?" if close else f"it has {', '.join(claims):.200}"
        raise InputError(f"{file.label} has no claim `{name}`; {advice}")
    return list(claims.values()) if name is None else [claims[name]]


class _Prover:
    def __init__(self, timeout: float, out: Path | None) -> None:
        self.timeout, self.out = timeout, out
        self.lemmas: dict[str, Certificate] = {}

    def settle_cases(self, entry: Entry, cases: list[dict[str, str]]) -> list[Result]:
        """A case whose assumptions contradict each other is left out, unless every case is such."""
        deadline = time.monotonic() + self.timeout
        listed = progress(cases, entry.name) if len(cases) > 1 else cases
        results = [self._settle(entry, case, deadline - time.monotonic()) for case in listed]
        results = [result for result in results if result.verdict != "vacuous"] or results
        return [self._saved(result) for result in results]

    def _settle(self, entry: Entry, case: dict[str, str], seconds: float) -> Result:
        try:
            with budget(work=float("inf"), seconds=seconds):
                return Result(entry, case, self._checked(*for_case(entry, case)))
        except Undecided as error:
            return Result(entry, case, reason=str(error))
        except LimitError as error:
            late = f"no answer within {self.timeout:g} s; raise --timeout,"
            cause = late if str(error) == "out of time" else f"{error};"
            return Result(
                entry, case, reason=f"{cause} try a smaller ground set, or fix more parameters with --set"
            )
        except Rejected as error:
            return Result(entry, case, reason=f"the kernel rejects what the search found: {error}")
        except InputError:
            raise
        except Exception as error:  # search is untrusted: a fault in it costs one claim, not the run
            return Result(entry, case, reason=f"the search failed with {error!r:.200}")

    def _checked(self, entry: Entry, ranges: dict[str, str] | None) -> Checked:
        certificate = settle(entry, ranges)
        bundle: dict[str, Certificate] = {}
        pending = list(certificate.lemmas)
        for name in pending:
            if name not in bundle:
                bundle[name] = self._lemma(entry, name)
                pending += bundle[name].lemmas
        whole = replace(certificate, bundle=[bundle[name] for name in sorted(bundle)])
        return check_certificate(loads(dumps(whole)))  # what is checked is what would be stored

    def _lemma(self, entry: Entry, name: str) -> Certificate:
        if name not in self.lemmas:
            try:
                self.lemmas[name] = settle(lemma_entry(entry, name))
            except Undecided as error:
                raise Undecided(f"it rests on {name}, which is not proved: {error}") from None
        return self.lemmas[name]

    def _saved(self, result: Result) -> Result:
        if self.out is None or result.checked is None:
            return result
        case = ",".join(f"{name}={value}" for name, value in result.values.items())
        label = re.sub(r"[^\w=,{}\[\]-]", "_", case.replace(" ", ""))
        stem = f"{result.claim}.{label}" if case else result.claim
        return replace(result, certificate=save(result.checked.certificate, self.out, stem))
