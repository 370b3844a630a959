"""`verify all`: bring the papers' certificates up to date, check them and print the table."""

import argparse
from collections import Counter

from verify.catalogue.review import ClaimReview, Review
from verify.catalogue.statements import ROLES, is_open
from verify.catalogue.status import STATUSES
from verify.cli.certificates import UNBROKEN, add_jobs_option, counted, listed, print_failures, print_wrapped
from verify.cli.output import add_json_option, print_json
from verify.store.checking import DEFAULT_FOLDER


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="a paper, statement, claim or library file (default: everything)"
    )
    parser.add_argument("--out", default=DEFAULT_FOLDER, metavar="DIR", help="default: %(default)s")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--fresh", action="store_true", help="search anew, whatever is stored")
    mode.add_argument(
        "--no-search",
        action="store_true",
        help="write nothing, and fail if a certificate is missing or stale",
    )
    parser.add_argument(
        "--timeout", type=float, default=float("inf"), metavar="S", help="for each search (default: none)"
    )
    add_jobs_option(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from verify.catalogue.updating import verify_all

    review = verify_all(
        *arguments.ids,
        out=arguments.out,
        fresh=arguments.fresh,
        search=not arguments.no_search,
        jobs=arguments.jobs,
        timeout=arguments.timeout,
    )
    if arguments.json:
        print_json(review.as_json() | {"searched": review.searched, "removed": review.removed})
    else:
        (_print_claims if arguments.ids else _print_statements)(review)
        _print_totals(review, arguments.out)
    print_failures((outcome.id, outcome.error) for outcome in review.failures)
    if not review.outcomes:
        print_failures([("nothing was checked", "no claim here has a certificate to find")])
    return review.exit_code


def _verdict(claim: ClaimReview) -> str:
    return "FAILED" if claim.outcome.error and not is_open(claim.entry) else claim.verdict


def _tally(claims: list[ClaimReview]) -> str:
    counts = Counter((c.role, _verdict(c)) for c in sorted(claims, key=lambda claim: ROLES.index(claim.role)))
    parts = [f"{role} {verdict}{f' ×{n}' if n > 1 else ''}" for (role, verdict), n in counts.items()]
    return ", ".join(part.replace(" ", UNBROKEN) for part in parts)


def _print_statements(review: Review) -> None:
    rows = [(found.id, str(found.status), _tally(found.claims)) for found in review.statements]
    print_wrapped([("statement", "status", "claims"), *rows])


def _print_claims(review: Review) -> None:
    def row(name: str, claim: ClaimReview) -> tuple[str, ...]:
        if claim.outcome.error:
            return name, claim.role, _verdict(claim), claim.entry.options.get("open", "")
        certificate = claim.outcome.accepted
        at = (
            listed(certificate.values, "=") if claim.verdict == "refuted" else listed(certificate.range, "in")
        )
        return name, claim.role, "accepted" if claim.verdict == "lemma" else claim.verdict, at

    for found in review.statements:
        print(f"{found.id}: {found.status or 'some of its claims'}")
        print_wrapped([row(claim.entry.name, claim) for claim in found.claims], "  ")
    shown = {found.id for found in review.statements}  # their own lemmas matter only when they fail
    lemmas = [lemma for lemma in review.lemmas if lemma.entry.file.name not in shown or lemma.outcome.error]
    if lemmas:
        print("lemmas")
        print_wrapped([row(lemma.entry.id, lemma) for lemma in lemmas], "  ")


def _print_totals(review: Review, folder: object) -> None:
    statuses = Counter(found.status for found in review.statements if found.status)
    print()
    if statuses:
        each = ", ".join(f"{statuses[status]} {status}" for status in STATUSES if status in statuses)
        print_wrapped([(f"{counted(statuses.total(), 'statement')}: {each}.",)])
    accepted = {name for name, outcome in review.outcomes.items() if not outcome.error}
    new = len(accepted.intersection(review.searched))
    removed = f", {len(review.removed)} removed" if review.removed else ""
    failed = f"; {len(review.failures)} FAILED" if review.failures else ""
    print(
        f"The kernel accepts {counted(len(accepted), 'certificate')} in {folder} "
        f"({len(accepted) - new} kept, {new} new{removed}){failed}."
    )
    print("`verify show ID` prints a statement in full.")
