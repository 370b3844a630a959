"""Draw Theorem 1's two routes for the README: python scripts/draw_theorem1.py [CERTIFICATES] [OUT]"""

import argparse
import sys
from pathlib import Path

from verify.kernel.errors import VerifyError
from verify.reporting.contents import Contents, gather
from verify.reporting.findings import HEADLINE
from verify.reporting.pages import environment, static
from verify.reporting.routes import two_routes

# The picture brings its own paper, so that it reads on a dark page too.
_PICTURE = """\
{% from "graphs.html" import arrowheads, shapes %}
{% set left, right = routes.printed.placement, routes.certified.placement %}
{% set width, height = left.width + right.width + 80, [left.height, right.height]|max + 84 %}
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {{ width }} {{ height }}" width="{{ width }}" role="img">
<title>Two routes to {{ title }}: the paper's, and the one that the kernel checked</title>
<style>{{ style }}
.heading { font: 600 15px system-ui, sans-serif; fill: #1d1c1a; text-anchor: middle; }
.heading + .heading { font-size: 12.5px; font-weight: 400; fill: #625f59; }
</style>
<rect x="0.5" y="0.5" width="{{ width - 1 }}" height="{{ height - 1 }}" rx="8"
  fill="#fffefb" stroke="#dcd8d0"/>
<path d="M{{ left.width + 40 }} 20V{{ height - 20 }}" stroke="#dcd8d0"/>
{{ arrowheads() }}
{% for x, drawing, heading, remark in (
  (20, routes.printed, "The printed route", citations),
  (left.width + 60, routes.certified, "The certified route", "read off the certificates; all proved")) %}
<g transform="translate({{ x }} 66)">
<text class="heading" x="{{ drawing.placement.width / 2 }}" y="-36">{{ heading }}</text>
<text class="heading" x="{{ drawing.placement.width / 2 }}" y="-17">{{ remark }}</text>
{{ shapes(drawing, linked=false) }}
</g>
{% endfor %}
</svg>
"""


def picture(contents: Contents) -> str:
    routes = two_routes(contents, HEADLINE)
    false = " and ".join(found.statement.title for found in routes.false_citations)
    citations = f"rests on {false}, refuted here" if false else "what the paper cites"
    title = contents.statements[HEADLINE].statement.title
    template = environment().from_string(_PICTURE)
    return template.render(routes=routes, citations=citations, title=title, style=static("graph.css")) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("certificates", nargs="?", type=Path, default="certificates")
    parser.add_argument("out", nargs="?", type=Path, default="docs/theorem1.svg")
    arguments = parser.parse_args()
    try:
        arguments.out.write_text(picture(gather(arguments.certificates, ["ops"])), encoding="utf-8")
    except VerifyError as error:
        sys.exit(str(error))
