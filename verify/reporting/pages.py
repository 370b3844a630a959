"""Fill the templates. Everything is escaped, but for the MathML, which escapes its own text."""

from collections.abc import Iterator
from functools import cache, partial
from importlib.resources import files
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.catalogue.status import STATUSES
from verify.export.mathml import to_html
from verify.export.typesetting import typeset_axiom
from verify.kernel.claims import axioms
from verify.kernel.errors import LimitError
from verify.progress import progress
from verify.reporting import routes
from verify.reporting.contents import Contents, Result
from verify.reporting.figures import figures_for
from verify.reporting.findings import HEADLINE, PAPERS, VERDICTS, findings, tally
from verify.reporting.layering import NODE_HEIGHT, NODE_WIDTH
from verify.reporting.prose import prose
from verify.reporting.views import View, definitions_of, view_of

if TYPE_CHECKING:
    from verify.reporting.confirmation import Confirmation
    from verify.sampling.checks.runner import CrossChecks

MARK = "Written by verify report"
"""Near the start of every file of a report. No file without it is replaced or removed."""


def environment() -> Environment:
    found = Environment(
        loader=PackageLoader("verify.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {
        "math": cache(lambda formula: Markup(to_html(formula))),
        "prose": prose,
        "decimal": lambda number: f"{float(number):.3g}",
        "lines": partial(wrap, max_lines=2, placeholder="…"),
    }
    found.globals |= {"MARK": MARK, "NODE_WIDTH": NODE_WIDTH, "NODE_HEIGHT": NODE_HEIGHT}
    return found


def static(name: str) -> str:
    return files("verify.reporting").joinpath("static", name).read_text(encoding="utf-8")


def pages(
    contents: Contents, sampling: "CrossChecks | None", scale: object, confirmation: "Confirmation | None"
) -> Iterator[tuple[str, str]]:
    """Each file's path within the report, and its text. The front page comes last."""
    templates, statements, results = environment(), list(contents.statements.values()), contents.results
    claims = [claim for claim in results if claim.statement] + contents.own
    papers = {
        name: [found for found in statements if found.statement.paper == name]
        for name in dict.fromkeys(found.statement.paper for found in statements)
    }
    figures = {figure: figure.data() for figure in figures_for(contents.statements)}
    used_axioms = frozenset().union(*(result.outcome.axioms for result in results))
    templates.globals |= {
        "contents": contents,
        "papers": papers,
        "paper_names": {name: PAPERS.get(name, (name, "")) for name in papers},
        "sampling": sampling,
        "scale": scale,
        "confirmation": confirmation,
        "has_figures": bool(figures or sampling),
        "axiom_count": len(used_axioms),
        "routine_users": [claim for claim in claims if claim.outcome.trusted_routines],
    }

    def page(template: str, name: str = "", **values: Any) -> tuple[str, str]:
        return f"pages/{name or template}", templates.get_template(template).render(root="../", **values)

    yield "pages/report.css", f"/* {MARK} */\n{static('graph.css')}\n{static('report.css')}"
    yield "pages/report.js", f"// {MARK}\n{static('report.js')}"
    for found in progress(statements, "statements"):
        views = [_view(claim) for claim in contents.claims[found.id]]
        yield page(
            "statement.html",
            f"{found.id}.html",
            found=found,
            views=views,
            definitions=definitions_of(views),
            routes=routes.two_routes(contents, found.id),
            figures={f: data for f, data in figures.items() if found.id in f.statements},
            lemmas=[lemma for lemma in contents.lemmas if lemma.file == found.id],
        )
    summaries = {}
    for result in progress([*contents.own, *contents.lemmas], "pages"):
        summaries[result] = (view := _view(result)).claim.summary
        certified = None if result.entry else routes.certified_route(contents, [result])
        yield page("result.html", result.page, view=view, certified=certified)
    yield page("lemmas.html", summaries=summaries)
    yield page("trust.html", axioms={name: typeset_axiom(name) for name in axioms() if name in used_axioms})
    if figures or sampling:
        yield page("figures.html", figures=figures)
    if statements:
        graphs = {name: routes.paper_graph(contents, members) for name, members in papers.items()}
        headline = contents.statements.get(HEADLINE)
        both = routes.two_routes(contents, HEADLINE) if headline else None
        yield page("graph.html", graphs=graphs, headline=headline, routes=both)
    front = templates.get_template("index.html").render(
        root="",
        findings=findings(statements),
        statuses=tally((found.status for found in statements), STATUSES),
        verdicts=tally((claim.verdict for claim in claims), VERDICTS),
        summaries=summaries,
    )
    yield "index.html", front


def _view(result: Result) -> View:
    try:
        return view_of(result)
    except LimitError as error:
        raise LimitError(f"no report: {result.id} cannot be typeset: {error}") from None
