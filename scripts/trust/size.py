"""python -m scripts.trust.size: lines of trusted Python. Code excludes blanks, comments and docstrings."""

import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "verify"
TRUSTED = {
    "kernel": ["kernel/*.py"],
    "acceptance": ["store/acceptance.py", "store/linking.py", "store/checking.py", "claimfiles/loading.py"],
    "routines": ["routines/*.py"],
}


def code_lines(text: str) -> int:
    prose = {
        number
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        for number in range(node.lineno, (node.end_lineno or 0) + 1)
    }
    lines = enumerate(map(str.strip, text.splitlines()), 1)
    return sum(number not in prose and line[:1] not in ("", "#") for number, line in lines)


if __name__ == "__main__":
    for part, patterns in TRUSTED.items():
        texts = [path.read_text(encoding="utf-8") for pattern in patterns for path in PACKAGE.glob(pattern)]
        total = sum(len(text.splitlines()) for text in texts)
        print(f"{part:11} {total:5} lines, {sum(map(code_lines, texts))} of code")
