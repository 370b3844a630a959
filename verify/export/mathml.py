"""Boxes as MathML Core, which browsers set with no script.

Browsers do not break a `<math>` element, so a wide formula becomes several, in nested `<span class="flow">`
elements that the page wraps from the outside in.
"""

from html import escape

from verify.export.boxes import Box

_WIDEST_PIECE = 24  # characters that fit a phone's line
_PREFIXES = {"-": "−", "¬": "¬", "∀": "∀", "∃": "∃"}
_SPACES = {  # to the left and right, in em
    ",": (0, 0.2),
    ";": (0, 0.6),
    ":": (0.15, 0.4),
    "…": (0, 0.1),
    "!": (0, 0),
    "∣": (0.28, 0.28),
    "∖": (0.22, 0.22),
    "⟹": (0.5, 0.5),
    ":=": (0.35, 0.35),
    ":⟺": (0.4, 0.4),
}
_TAGS = {"row": "mrow", "flow": "mrow", "fraction": "mfrac", "root": "msqrt", "sub": "msub", "sup": "msup"}


def to_html(formula: Box) -> str:
    """All text is escaped. The name of a definition links to the element with the id `def-NAME`."""
    return _pieces(formula, "", "")


def _pieces(formula: Box, before: str, after: str) -> str:
    """`before` and `after` are elements that must stay with the formula's first and last piece."""
    parts = formula.parts
    if formula.width > _WIDEST_PIECE:
        if formula.kind == "fenced":
            left, right = (_delimiter(text, stretchy=False) for text in formula.text)
            return _pieces(parts[0], before + left, right + after)
        if formula.kind == "row":
            widest = max(range(len(parts)), key=lambda i: parts[i].width)
            start, end = _elements(parts[:widest]), _elements(parts[widest + 1 :])
            lead = sum(part.width for part in parts[:widest])
            if lead > _WIDEST_PIECE / 3:  # too long to be tied to what follows
                head = _pieces(Box("row", parts[:widest]), before, "")
                return f'<span class="flow">{head}{_pieces(parts[widest], "", end + after)}</span>'
            return _pieces(parts[widest], before + start, end + after)
        if formula.kind in ("sub", "sup") and parts[0].width > _WIDEST_PIECE:
            return _pieces(parts[0], before, _element(Box(formula.kind, (Box("row"), parts[1]))) + after)
        if formula.kind == "cases" and formula.width > 2 * _WIDEST_PIECE:
            lines = [_pieces(Box("flow", pair), "", "") for pair in zip(parts[::2], parts[1::2], strict=True)]
            start, end = (elements and f"<math>{elements}</math>" for elements in (before, after))
            return f'<span class="flow">{start}<span class="braced">{"".join(lines)}</span>{end}</span>'
        if formula.kind == "flow":
            last = len(parts) - 1
            pieces = [_pieces(part, before * (i == 0), after * (i == last)) for i, part in enumerate(parts)]
            return f'<span class="flow">{"".join(pieces)}</span>'
    return f'<math displaystyle="true">{before}{_element(formula)}{after}</math>'


def _elements(boxes: tuple[Box, ...]) -> str:
    return "".join(map(_element, boxes))


def _delimiter(text: str, stretchy: bool) -> str:
    return f'<mo stretchy="{str(stretchy).lower()}" lspace="0" rspace="0">{text}</mo>'


def _sign(text: str) -> str:
    if text in _PREFIXES:
        return f'<mo lspace="0" rspace="0">{_PREFIXES[text]}</mo>'
    if text in _SPACES:
        return '<mo stretchy="false" lspace="{}em" rspace="{}em">{}</mo>'.format(*_SPACES[text], text)
    return f"<mo>{text}</mo>" if text in "∑∏" else f'<mo form="infix" stretchy="false">{escape(text)}</mo>'


def _element(formula: Box) -> str:
    kind, parts, text = formula.kind, formula.parts, escape(formula.text)
    match kind:
        case "variable":
            stem = text.rstrip("′")
            name = f"<mi>{stem}</mi>" if len(stem) == 1 else f'<mi class="long">{stem}</mi>'
            return name if stem == text else f"<mrow>{name}<mtext>{text[len(stem) :]}</mtext></mrow>"
        case "defined":
            return f'<mtext class="defined"><a href="#def-{text}">{text}</a></mtext>'
        case "upright":
            return f"<mn>{text}</mn>" if text.isdigit() else f'<mi mathvariant="normal">{text}</mi>'
        case "sign":
            return _sign(formula.text)
        case "word":
            return f'<mtext class="word">{text}</mtext>'
        case "fenced":
            left, right = (_delimiter(delimiter, formula.tall) for delimiter in text)
            return f"<mrow>{left}{_elements(parts)}{right}</mrow>"
        case "binomial":
            return f'<mrow><mo>(</mo><mfrac linethickness="0">{_elements(parts)}</mfrac><mo>)</mo></mrow>'
        case "limits":
            tag = "munderover" if len(parts) == 3 else "munder"
            return f"<{tag}>{_elements(parts)}</{tag}>"
        case "stack":
            rows = "".join(f"<mtr><mtd>{_element(part)}</mtd></mtr>" for part in parts)
            return f'<mtable class="stack">{rows}</mtable>'
        case "cases":
            cells = [f"<mtd>{_element(part)}</mtd>" for part in parts]
            rows = "".join(f"<mtr>{a}{b}</mtr>" for a, b in zip(cells[::2], cells[1::2], strict=True))
            return f'<mrow><mo>{{</mo><mtable class="cases">{rows}</mtable></mrow>'
    return f"<{_TAGS[kind]}>{_elements(parts)}</{_TAGS[kind]}>"
