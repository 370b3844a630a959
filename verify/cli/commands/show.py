"""`verify show`: list the papers' statements, or show one in full."""

import argparse
from collections.abc import Iterable

from verify.catalogue.review import ClaimReview, Review, StatementReview
from verify.catalogue.showing import show
from verify.cli.certificates import add_jobs_option, details, print_failures, print_source, print_wrapped
from verify.cli.output import add_json_option, print_json
from verify.store.acceptance import Outcome, source_for
from verify.store.checking import DEFAULT_FOLDER


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a statement, a claim or a library file")
    parser.add_argument("--certificates", default=DEFAULT_FOLDER, metavar="DIR", help="default: %(default)s")
    parser.add_argument("--check", action="store_true", help="check the certificates, not just read them")
    add_jobs_option(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    review = show(*arguments.ids, folder=arguments.certificates, check=arguments.check, jobs=arguments.jobs)
    if arguments.json:
        print_json(_as_json(review, in_full=bool(arguments.ids)))
    else:
        (_print_in_full if arguments.ids else _print_list)(review)
        _print_caveats(review, arguments.certificates)
    # A certificate that is not there yet is no fault, unless checking it was asked for.
    faults = [outcome for outcome in review.failures if arguments.check or not _is_absent(outcome)]
    print_failures((outcome.id, outcome.error) for outcome in faults)
    return review.exit_code if faults or arguments.check else 0


def _is_absent(outcome: Outcome) -> bool:
    return outcome.certificate is None and outcome.path is not None and not outcome.path.exists()


def _as_json(review: Review, in_full: bool) -> dict[str, object]:
    document = review.as_json()
    if in_full:
        document["lemmas"] = [lemma.as_json() for lemma in review.lemmas]
        for claim in [c for found in document["statements"] for c in found["claims"]] + document["lemmas"]:
            claim["statement"] = review.selection.entries[claim["id"]].source()
    return document


def _status(found: StatementReview) -> str:
    """With a certificate missing, `open` would misreport the paper."""
    lacking = any(_is_absent(claim.outcome) for claim in found.claims)
    return "(no certificate)" if lacking and found.status == "open" else found.status or "some of its claims"


def _print_list(review: Review) -> None:
    rows = [(found.id, _status(found), found.statement.title) for found in review.statements]
    print_wrapped([("statement", "status" if review.checked else "recorded status", "title"), *rows])
    print()


def _print_caveats(review: Review, folder: object) -> None:
    absent = [_is_absent(outcome) for outcome in review.outcomes.values()]
    if any(absent):
        print(f"The folder `{folder}` lacks {sum(absent)} of these certificates: `verify all` makes them.")
    if not review.checked and not all(absent):
        print("This is what the certificates record. Nothing was checked: `--check` does that.")


def _print_in_full(review: Review) -> None:
    for found in review.statements:
        statement = found.statement
        status = _status(found) if review.checked else f"recorded as {_status(found)}"
        print(f"{found.id}: {statement.title}, section {statement.section}\n")
        rows = [
            ("status:", status),
            ("says:", statement.summary),
            ("finding:", statement.finding),
            ("misprint:", statement.misprint),
            ("left out:", statement.left_out),
            ("its proof cites:", ", ".join(statement.printed_route)),
        ]
        print_wrapped([row for row in rows if row[1]], "  ")
        print()
        _print_claims(found.claims, review.checked)
    whole = {found.id for found in review.statements if found.status}
    _print_claims([lemma for lemma in review.lemmas if lemma.entry.file.name not in whole], review.checked)


def _print_claims(claims: Iterable[ClaimReview], checked: bool) -> None:
    """Each claim's text, after those of its definitions that are not printed yet."""
    printed: set[str] = set()
    for claim in claims:
        entry, outcome = claim.entry, claim.outcome
        verdict = "accepted" if claim.verdict == "lemma" else claim.verdict
        verdict = verdict if checked or outcome.error else f"recorded as {verdict}"
        print(f"{entry.id} ({', '.join(filter(None, [claim.role, claim.reading]))}): {verdict}")
        source = entry.source() if outcome.error else source_for(entry, outcome.accepted)
        parts = source.rstrip().split("\n\n\n")
        print_source("\n\n".join(part for part in parts if part not in printed))
        printed.update(parts)
        if outcome.error:
            print_wrapped([("reason:", str(outcome.error))], "  ")
        else:
            cited = [("lemmas:", ", ".join(outcome.lemmas))] if outcome.lemmas else []
            print_wrapped([*details(outcome), *cited, ("certificate:", str(outcome.path))], "  ")
        print()
