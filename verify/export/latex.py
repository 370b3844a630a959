"""A checked certificate as a LaTeX document: the claim, its definitions, its verdict and its proof."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from verify.export.argument import Argument, argument
from verify.export.boxes import Box
from verify.export.tex import text_to_tex, to_tex
from verify.export.typesetting import Definition, Typeset, typeset
from verify.kernel.errors import InputError
from verify.store.acceptance import Outcome
from verify.store.checking import AnyPath, check

_OPENING = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\begin{document}
% To use this in a paper, copy the flushleft environment."""
_VERDICTS = {
    "proved": "Proved, for all values of the parameters.",
    "lemma": r"A lemma: it holds where every operation is total and $1/0 = 0$. It is no verdict.",
    "checked": "Checked exactly, for all values of the other parameters, but only for",
    "refuted": "Refuted: the claim is false.",
    "vacuous": "Vacuous: the assumptions contradict each other",
}


def latex(certificate: AnyPath) -> str:
    """Check a certificate's file, and write it as a document that pdflatex compiles. Raises Rejected."""
    if Path(certificate).is_dir():
        raise InputError(f"{certificate} is a folder; name one certificate in it")
    (outcome,) = check(certificate).outcomes
    if outcome.error:
        raise type(outcome.error)(f"{certificate}: {outcome.error}")
    claim = typeset(outcome)
    body = [*_claim(outcome.id, claim), *_verdict(outcome, claim), *_proof(outcome)]
    return "\n".join([_OPENING, r"\begin{flushleft}", *body, r"\end{flushleft}", r"\end{document}", ""])


def _math(formula: Box) -> str:
    return f"$\\displaystyle {to_tex(formula)}$"


def _items(texts: Iterable[str]) -> Iterator[str]:
    if items := [f"\\item {text}" for text in texts]:
        yield from [r"\begin{itemize}", *items, r"\end{itemize}"]


def _heading(title: str) -> str:
    return f"\n\\medskip\\textbf{{{title}}}"


def _definition(definition: Definition) -> str:
    types = f" for {_math(definition.parameters)}" if definition.parameters else ""
    inner = "".join(f"\n\\par\\quad where {_definition(local)}" for local in definition.names)
    return f"{_math(definition.formula)}{types}. {text_to_tex(definition.summary)}".rstrip() + inner


def _claim(name: str, claim: Typeset) -> Iterator[str]:
    yield f"\\textbf{{Claim}} (\\textsf{{{text_to_tex(name)}}}). {text_to_tex(claim.summary)}\n"
    if claim.parameters:
        yield f"Let {_math(claim.parameters)}."
    for lead, texts in (
        ("Put", map(_definition, claim.names)),
        ("Assume that", map(_math, claim.assumptions)),
        ("Then", map(_math, claim.conclusions)),
    ):
        if lines := list(_items(texts)):
            yield from [lead, *lines]
    if claim.best:
        yield f"Here {_math(claim.best)}, and no {claim.better} constant will do."
    if claim.definitions:
        yield _heading("Definitions.")
        yield from _items(map(_definition, claim.definitions))
    yield _heading("Notation.")
    yield r"$\mathrm{Set}$ is the finite sets of integers. Sequences are indexed from 0."
    yield r"Means and probabilities are over the uniform distribution."


def _verdict(outcome: Outcome, claim: Typeset) -> Iterator[str]:
    certificate = outcome.accepted
    ending = (" for" if claim.range else ".") if certificate.verdict == "vacuous" else ""
    yield f"{_heading('Verdict.')} {_VERDICTS[certificate.verdict]}{ending}"
    yield from _items(map(_math, claim.range))
    if claim.best and not certificate.attained:
        yield "The constant is approached, and not attained."
    if claim.values:
        lead = "The constant is attained at" if certificate.attained else "The assumptions hold at"
        yield "It fails at" if certificate.verdict == "refuted" else lead
        yield from _items(map(_math, claim.values))
    for label, names in (
        ("Lemmas cited", certificate.lemmas),
        ("Axioms", outcome.axioms),
        ("Fast routines, trusted in place of the kernel", outcome.trusted_routines),
    ):
        if names:
            yield f"{label}: {text_to_tex(', '.join(sorted(names)))}."


def _proof(outcome: Outcome) -> Iterator[str]:
    if proof := argument(outcome):
        yield _heading("Proof.")
        yield from _sums(proof) if proof.sums else _counts(proof)
        if proof.unused:
            yield f"\nNot needed: {text_to_tex('; '.join(proof.unused))}."
    elif all(evidence == "evaluate" for evidence in outcome.accepted.evidence.values()):
        yield f"{_heading('Proof.')} By exact evaluation."
    else:
        yield f"{_heading('Proof.')} By the deduction in the certificate."


def _sums(proof: Argument) -> Iterator[str]:
    lead = "These" if proof.cases == 1 else f"The proof has {proof.cases} parts. In each, these"
    yield f"Suppose not. {lead} inequalities, with these weights, add up to an absurdity."
    for lines in proof.sums:
        yield "\n" + r"\medskip\begin{tabular}{@{}r@{${}\times{}$}p{0.52\linewidth}p{0.3\linewidth}@{}}"
        for line in lines:
            cells = f"${to_tex(line.weight)}$", f"${to_tex(line.inequality)}$", text_to_tex(line.name)
            yield r" & \raggedright ".join(cells) + r" \tabularnewline[2pt]"
        yield r"\end{tabular}"


def _counts(proof: Argument) -> Iterator[str]:
    sums = "a weighted sum" if proof.cases == 1 else f"{proof.cases} weighted sums"
    yield f"The certificate holds {sums} of inequalities, too long to print. They come from"
    yield from _items(f"{text_to_tex(name)} ({count})" for name, count in proof.counts.items())
