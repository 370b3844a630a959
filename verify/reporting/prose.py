"""The catalogue's sentences, with their exponents, indices and `code` set as such."""

import re

from markupsafe import Markup, escape

_GROUP = r"\((?:[^()]|\([^()]*\))*\)"
_MARKED = re.compile(
    rf"`(?P<code>[^`]+)`|\^(?P<sup>[ΩO]?{_GROUP}|−?\w+(?![\w(]))|(?<=\b\w)_(?P<sub>\{{[^{{}}]*\}}|\w\b)"
)


def prose(text: str) -> Markup:
    """Everything else is escaped, and stays as it is."""
    pieces, done = [], 0
    for found in _MARKED.finditer(text):
        tag = str(found.lastgroup)
        inner = found[tag][1:-1] if tag != "code" and found[tag][0] in "({" else found[tag]
        marked = Markup("<{0}>{1}</{0}>").format(tag, inner if tag == "code" else prose(inner))
        pieces += [escape(text[done : found.start()]), marked]
        done = found.end()
    return Markup().join([*pieces, text[done:]])
