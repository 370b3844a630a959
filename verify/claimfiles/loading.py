"""Read a claim file: follow its imports, and set each claim's options and proof apart from its statement."""

import ast
import re
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from verify.kernel.claims import KINDS, Claim, Module, kind_of, library, name_of
from verify.kernel.errors import InputError
from verify.kernel.syntax import SourceError, parse

_PACKAGE = Path(__file__).parent.parent
FOLDERS = {
    "library": _PACKAGE / "library",
    "ops": _PACKAGE / "papers/ops",
    "greedy": _PACKAGE / "papers/greedy",
}
DIRECTIVES = ("check", "counterexample", "example", "neighbour", "routine", "trigger")

# Both run up to the next line that starts a declaration.
_PROOF = re.compile(r"\n[ \t]+with proof:.*(?:\n(?![@\w]).*)*")
_LEMMA = re.compile(r"\n@lemma.*(?:\n(?![@\w]).*)*\ndef .*(?:\n(?![@\w]).*)*")


@dataclass(frozen=True, eq=False)
class Entry:
    """A claim or lemma, with what its author wrote beside it."""

    file: "ClaimFile"
    node: ast.FunctionDef  # with a bare decorator, and without the proof
    options: dict[str, Any]  # the keywords of its decorator
    proof: list[ast.stmt]

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def id(self) -> str:
        return f"{self.file.name}.{self.name}" if self.file.name else self.name

    @property
    def kind(self) -> str:
        return kind_of(self.node)

    @property
    def summary(self) -> str:
        return " ".join((ast.get_docstring(self.node) or "").split())

    @property
    def claim(self) -> Claim:
        return self.file.module.claims[self.name]()

    @property
    def hints(self) -> list[ast.stmt]:
        return [line for line in self.proof if _call_of(line, *DIRECTIVES) is None]

    def directives(self, name: str) -> list[ast.Call]:
        return [call for line in self.proof if (call := _call_of(line, name)) is not None]

    def settings(self, directive: str) -> dict[str, str] | None:
        """The keywords of `check(...)`, `example(...)` or `counterexample(...)` as text, if it is there."""
        calls = self.directives(directive)
        if not calls:
            return None
        if len(calls) > 1 or calls[0].args or not all(keyword.arg for keyword in calls[0].keywords):
            raise self.file.error(calls[-1], f"`{directive}` is given once, with `parameter=value` only")
        return {str(keyword.arg): self.file.text_of(keyword.value) for keyword in calls[0].keywords}

    def source(self, *expressions: str) -> str:
        """The claim as a text that stands alone, with the definitions that it and the expressions use."""
        pending = [_names_in(self.node), set(re.findall(r"\w+", " ".join(expressions)))]
        needed: set[str] = set()
        while pending:
            for name in (self.file.definitions.keys() & pending.pop()) - needed:
                needed.add(name)
                pending.append(_names_in(self.file.definitions[name][1]))
        texts = [
            file.declaration(node) for name, (file, node) in self.file.definitions.items() if name in needed
        ]
        return "\n\n\n".join([*texts, self.file.declaration(self.node)]) + "\n"


@lru_cache(maxsize=4096)
def _names_in(tree: ast.AST) -> set[str]:
    parts: list[Any] = [tree]
    for part in parts:  # a third faster than `ast.walk`
        if type(part) is list:
            parts += part
        elif type(part) is not ast.Name and isinstance(part, ast.AST):
            parts += vars(part).values()
    return {part.id for part in parts if type(part) is ast.Name}


def _call_of(line: ast.stmt, *names: str) -> ast.Call | None:
    match line:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name)) as call) if name in names:
            return call
    return None


class ClaimFile:
    """`name` is the dotted name of a packaged file, and empty for a user's; `label` is for messages."""

    def __init__(self, text: str, label: str, name: str = "", imported: "Reader | None" = None) -> None:
        self.name, self.label, self._read_import = name, label, imported or packaged
        self._lines = text.encode(errors="replace").splitlines()
        tree = parse(text, label)
        self.summary = ast.get_docstring(tree) or ""
        self.statement: dict[str, Any] = {}  # the keywords of `statement(...)`, in a paper's file
        self._imported: list[ast.ImportFrom] = []
        self.entries: dict[str, Entry] = {}
        self._own: list[ast.stmt] = []
        for node in tree.body:
            self._take(node)

    @cached_property
    def imports(self) -> dict[str, "ClaimFile"]:
        """Direct and indirect, each after those that it needs."""
        found: dict[str, ClaimFile] = {}
        for node in self._imported:
            if not is_packaged(name := str(node.module)):
                raise self.error(node, f"there is no packaged file `{name}`")
            file = self._read_import(name)
            found |= file.imports | {name: file}
        return found

    @cached_property
    def module(self) -> Module:
        imported = [(file.label, node) for file in self.imports.values() for node in file._own_definitions()]
        return Module(imported + [(self.label, node) for node in self._own], library())

    @cached_property
    def definitions(self) -> dict[str, tuple["ClaimFile", ast.stmt]]:
        found: dict[str, tuple[ClaimFile, ast.stmt]] = {}
        for file in self.imports.values():
            found |= file.definitions
        return found | {name_of(node): (self, node) for node in self._own_definitions()}

    def error(self, node: ast.stmt | ast.expr, message: str) -> SourceError:
        return SourceError(self.label, node.lineno, node.col_offset + 1, message)

    def text_of(self, node: ast.expr) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        text = b"\n".join(lines)[node.col_offset :].decode()
        return f"({text})" if len(lines) > 1 else text

    def declaration(self, node: ast.stmt) -> str:
        last = node.body[-1] if isinstance(node, ast.FunctionDef) else node
        decorator = "" if kind_of(node) == "named" else f"@{kind_of(node)}\n"
        lines = self._lines[node.lineno - 1 : last.end_lineno]
        return decorator + b"\n".join(lines).decode()

    def _own_definitions(self) -> Iterator[ast.stmt]:
        return (node for node in self._own if kind_of(node) not in KINDS)

    def _take(self, node: ast.stmt) -> None:
        try:
            match node:
                case ast.Expr(value=ast.Constant(value=str())):
                    pass
                case ast.ImportFrom(module=str(), names=[ast.alias(name="*")], level=0):
                    self._imported.append(node)
                case ast.Import() | ast.ImportFrom():
                    raise InputError("an import names a packaged file: `from library.sums import *`")
                case _ if (call := _call_of(node, "statement")) is not None:
                    self.statement = _literal_keywords(call)
                case ast.FunctionDef(decorator_list=[decorator]) if _bare(decorator).id in ("claim", "lemma"):
                    self._take_claim(node, decorator)
                case _:
                    if kind_of(node) == "axiom":
                        raise InputError("the list of axioms is closed; state this as an assumption")
                    self._own.append(node)
        except SourceError:
            raise
        except InputError as error:
            raise self.error(node, str(error)) from None

    def _take_claim(self, written: ast.FunctionDef, decorator: ast.expr) -> None:
        node = copy(written)
        proof: list[ast.stmt] = []
        node.decorator_list = [_bare(decorator)]
        match written.body:
            case [_, *_, ast.With(items=[ast.withitem(context_expr=ast.Name(id="proof"))], body=proof)]:
                node.body = written.body[:-1]
        options = _literal_keywords(decorator) if isinstance(decorator, ast.Call) else {}
        if node.name in self.entries:
            raise InputError(f"`{node.name}` is already defined")
        self.entries[node.name] = Entry(self, node, options, proof)
        self._own.append(node)


Reader = Callable[[str], ClaimFile]  # of packaged files, by name


def _bare(decorator: ast.expr) -> ast.Name:
    name = decorator.func if isinstance(decorator, ast.Call) else decorator
    return name if isinstance(name, ast.Name) else ast.Name("")


def _literal_keywords(call: ast.Call) -> dict[str, Any]:
    if call.args or not all(k.arg and isinstance(k.value, ast.Constant | ast.List) for k in call.keywords):
        raise InputError("expected only `keyword=constant` here")
    try:
        return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
    except ValueError:
        raise InputError("expected only `keyword=constant` here") from None


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def load(path: Path) -> ClaimFile:
    """A user's file. Its claims' ids are their bare names."""
    return ClaimFile(_read(path), str(path))


def packaged_names(folder: str) -> list[str]:
    """The dotted names of the files in one of FOLDERS, in natural order."""
    stems = [path.stem for path in FOLDERS[folder].glob("*.claim")]
    stems.sort(key=lambda stem: re.sub(r"\d+", lambda digits: digits[0].zfill(4), stem))
    return [f"{folder}.{stem}" for stem in stems]


def is_packaged(name: str) -> bool:
    folder, _, stem = name.partition(".")
    return folder in FOLDERS and stem.isidentifier() and (FOLDERS[folder] / f"{stem}.claim").is_file()


def _packaged_text(name: str) -> tuple[str, str]:
    """With its label."""
    folder, _, stem = name.partition(".")
    if not is_packaged(name):
        raise InputError(f"there is no packaged file `{name}`")
    path = FOLDERS[folder] / f"{stem}.claim"
    return _read(path), path.relative_to(_PACKAGE.parent).as_posix()


@cache
def packaged(name: str) -> ClaimFile:
    return ClaimFile(*_packaged_text(name), name)


@cache
def outline(name: str, lemmas: bool = False) -> ClaimFile:
    """A packaged file with its proofs and lemmas blanked out, as they take most of the time to parse.

    It serves for display, and nothing is checked against it.
    """
    text, label = _packaged_text(name)
    for part in [_PROOF] if lemmas else [_LEMMA, _PROOF]:
        text = part.sub(lambda found: "\n" * found[0].count("\n"), text)
    return ClaimFile(text, label, name, outline)


def packaged_entry(claim_id: str) -> Entry:
    file, _, name = claim_id.rpartition(".")
    if name not in packaged(file).entries:
        raise InputError(f"there is no packaged claim `{claim_id}`")
    return packaged(file).entries[name]
