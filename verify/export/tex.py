"""Boxes and plain text as LaTeX. The result is ASCII, and needs only amsmath and amssymb."""

import unicodedata

from verify.export.boxes import Box
from verify.export.names import GREEK

_WIDEST_GROUP = 40  # TeX cannot break a line between \left and \right, so wider fences have a fixed size
_COMMANDS = {letter: name for name, letter in GREEK.items()} | {
    "ε": "varepsilon", "ℓ": "ell", "≤": "le", "≥": "ge", "≠": "ne", "∈": "in", "∉": "notin",
    "⊆": "subseteq", "⊈": "nsubseteq", "⊂": "subset", "∪": "cup", "∩": "cap", "∖": "setminus",
    "∅": "emptyset", "⋅": "cdot", "·": "cdot", "×": "times", "→": "to", "↦": "mapsto", "⟹": "implies",
    "⇒": "Rightarrow", "¬": "neg", "∀": "forall", "∃": "exists", "∑": "sum", "∏": "prod", "∣": "mid",
    "…": "ldots", "√": "surd", "∞": "infty", "±": "pm", "≈": "approx", "‖": "Vert", "⌊": "lfloor",
    "⌋": "rfloor", "⌈": "lceil", "⌉": "rceil", "⟨": "langle", "⟩": "rangle", "ℤ": "mathbb{Z}",
    "ℝ": "mathbb{R}", "𝔼": "mathbb{E}", "𝒫": "mathcal{P}", "𝟏": "mathbf{1}",
}  # fmt: skip
_MATH = {sign: f"\\{command} " for sign, command in _COMMANDS.items()} | {"−": "-", "′": "'"}
_SIGNS = _MATH | {
    "{": r"\{",
    "}": r"\}",
    ",": r",\allowbreak ",
    ";": r";\;\allowbreak ",
    ":": r"\colon\allowbreak ",
    "/": r"/\allowbreak ",
    ":⟺": r"\;\mathrel{{:}{\Longleftrightarrow}}\; ",
}
_TEXT = (
    {sign: f"\\ensuremath{{{command.strip()}}}" for sign, command in _MATH.items()}
    | {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"\\ensuremath{{{sign}}}" for sign in "<>|"}
    | {sign: f"{{{sign}}}" for sign in "[]*`"}  # each can be read as part of what precedes it
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", '"': "''"}
    | {"–": "--", "—": "---", "’": "'", "‘": "{`}", "“": "``", "”": "''", "ß": r"\ss{}", "ø": r"\o{}"}
)
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030b\u030c\u0327", "`'^~\"Hvc", strict=True))
_FORMS = {
    "fraction": r"\frac{{{}}}{{{}}}",
    "binomial": r"\binom{{{}}}{{{}}}",
    "root": r"\sqrt{{{}}}",
    "sub": "{{{}}}_{{{}}}",
    "sup": "{{{}}}^{{{}}}",
}


def text_to_tex(text: str) -> str:
    """Text that stays text. A character that plain LaTeX lacks is given by its code point."""
    return "".join(map(_character, " ".join(text.split())))


def _character(character: str) -> str:
    if character in _TEXT or " " <= character <= "~":
        return _TEXT.get(character, character)
    base, *marks = list(unicodedata.normalize("NFKD", character))
    if base.isascii() and base.isalnum():
        if len(marks) == 1 and marks[0] in _ACCENTS:
            return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
        if not marks and (place := unicodedata.decomposition(character).split()[0]) in ("<super>", "<sub>"):
            return f"\\text{place[1:-1]}script{{{base}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def to_tex(formula: Box) -> str:
    """For math mode. TeX may break it at operators and commas."""
    kind, text, parts = formula.kind, formula.text, [to_tex(part) for part in formula.parts]
    match kind:
        case "variable":
            stem = text.rstrip("′")
            plain = len(stem) == 1 and (stem.isascii() or stem in _MATH)
            name = _MATH.get(stem, stem) if plain else f"\\textit{{{text_to_tex(stem)}}}"
            return name + "'" * (len(text) - len(stem))
        case "defined":
            return f"\\textsf{{{text_to_tex(text)}}}"
        case "upright":
            return _MATH.get(text, text if text.isdigit() else f"\\mathrm{{{text}}}")
        case "sign":
            return _SIGNS.get(text, text)
        case "word":
            return f"\\allowbreak\\text{{ {text} }}"
        case "row" | "flow":
            return " ".join(part.strip() for part in parts)
        case "fenced":
            sizes = ("\\bigl", "\\bigr") if formula.width > _WIDEST_GROUP else ("\\left", "\\right")
            if text != "||" and not formula.tall and formula.width <= _WIDEST_GROUP:
                sizes = ("", "")
            left, right = (size + _SIGNS.get(end, end) for size, end in zip(sizes, text, strict=True))
            return f"{left}{parts[0]}{right}"
        case "sub" | "sup" if formula.parts[0].kind in ("fenced", "row"):  # braces would bar a line break
            return f"{parts[0]}{'_' if kind == 'sub' else '^'}{{{parts[1]}}}"
        case "limits":
            operator = parts[0] if formula.parts[0].kind == "sign" else f"\\mathop{{{parts[0]}}}"
            return operator + "".join(f"{at}{{{part}}}" for at, part in zip("_^", parts[1:], strict=False))
        case "stack":
            return "\\substack{" + " \\\\{} ".join(parts) + "}"
        case "cases":
            lines = [f"{value} & {when}" for value, when in zip(parts[::2], parts[1::2], strict=True)]
            return "\\begin{cases}{} " + " \\\\{} ".join(lines) + " \\end{cases}"
    return _FORMS[kind].format(*parts)
