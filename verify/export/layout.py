"""The one layout pass: from a raw term, as the kernel checked it, to boxes."""

from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import Self

from flint import fmpq

from verify.claimfiles.printing import natural_order, split_sign
from verify.export import shapes
from verify.export.boxes import Box, box, fenced, joined, listed, row, sign, upright, word
from verify.export.names import letter, typed, variable
from verify.kernel import limits
from verify.kernel.notation import FALSE, ONE, TRUE, minus, not_
from verify.kernel.terms import Term, make, num, substitute, symbol

LONGEST_LIST = 256
"""Members of a set, a sequence or a table that are set. The rest are counted in their place."""
_WIDEST_FRACTION = 44  # a wider one is written with a slash, so that a line can break inside it

Level = IntEnum("Level", "BINDER IMPLIES LOGIC RELATION MOD SUM SIGNED OPERATOR PRODUCT FRACTION POWER ATOM")
Laid = tuple[Box, Level]

_SET_OPERATIONS = {"union": "∪", "inter": "∩", "diff": "∖"}
_FUNCTIONS = {"exp": "exp", "log": "ln"}


@dataclass(frozen=True)
class _Loop:
    """A bound variable with its domain, or None for its whole type, and the conditions on it."""

    name: Term
    domain: Term | None
    conditions: list[Term]


class Layout:
    """`names` gives the variable that stands for a term. No two terms in sight get the same variable."""

    def __init__(self) -> None:
        self.names: dict[Term, Box] = {}
        self.definitions: dict[str, None] = {}  # the top-level ones met so far, in order

    def inner(self) -> Self:
        layout = copy(self)
        layout.names = dict(self.names)
        return layout

    def name(self, term: Term, wanted: str) -> Box:
        limits.spend(10 * len(self.names))
        taken = set(self.names.values())
        found = next(free for i in count() if (free := variable(letter(wanted), i)) not in taken)
        self.names[term] = found
        return found

    def open(self, f: Term) -> tuple[Term, Term]:
        """A new name for the parameter of a `lam`, and the body in terms of it."""
        wanted, type_ = f.data
        name = symbol(wanted or ("S" if type_[0] == "Set" else "x"), type_)
        self.name(name, name.data[0])
        return name, substitute(f.args[0], [name])

    def __call__(self, term: Term, least: Level = Level.BINDER) -> Box:
        laid, level = self._laid(term)
        return laid if level >= least else fenced(laid)

    def _laid(self, term: Term) -> Laid:
        limits.spend(limits.TERM_WORK)
        if term in self.names:
            return self.names[term], Level.ATOM
        if term.op in ("and", "not", "le", "eq", "in", "subset", "all"):
            return self._formula(term)
        if term.op in ("num", "add", "mul", "inv", "ite", "sum", "prod", "max"):
            return self._number(term)
        if term.op in ("filter", "image", "flatten", "tabulate", "lam"):
            return self.inner()._comprehension(term)
        return self._operation(term)

    def _is(self, term: Term, *ops: str) -> bool:
        """A term that has a name is not taken apart."""
        return term.op in ops and term not in self.names

    # Formulas

    def _formula(self, term: Term) -> Laid:
        if term is TRUE or term is FALSE:
            return upright(str(term is TRUE).lower()), Level.ATOM
        parts = term.args if term.op == "and" else (term,)
        if term.op == "and" and len(parts) == 1:
            return self._laid(parts[0])
        if links := shapes.chain(parts):
            rest = [row(sign(relation), self(right, Level.MOD)) for _, relation, right in links]
            return box("flow", self(links[0][0], Level.MOD), *rest), Level.RELATION
        if term.op == "and":
            return joined([self(part, Level.RELATION) for part in parts], word("and")), Level.LOGIC
        if self._quantifier(term):
            return self.inner()._quantified(term), Level.BINDER
        match term.args[0] not in self.names and shapes.connective(term):
            case "implies", [p, q]:
                then = self(q, Level.BINDER if self._quantifier(q) else Level.LOGIC)
                return joined([self(p, Level.LOGIC), then], sign("⟹")), Level.IMPLIES
            case "or", options:
                return joined([self(option, Level.RELATION) for option in options], word("or")), Level.LOGIC
        return row(sign("¬"), self(term.args[0], Level.ATOM)), Level.RELATION

    def _quantifier(self, term: Term) -> str:
        exists = self._is(term, "not") and self._is(term.args[0], "all")
        return "∃" if exists else "∀" if self._is(term, "all") else ""

    def _quantified(self, term: Term) -> Box:
        heads = []
        while quantifier := self._quantifier(term):
            loop, body = self._loop(term if quantifier == "∀" else term.args[0])
            first, *rest = self._ranges(loop)
            head = row(sign(quantifier), first)
            heads.append(box("flow", head, row(word("with"), joined(rest, word("and")))) if rest else head)
            term = body if quantifier == "∀" else not_(body)
        return box("flow", row(listed(heads), sign(":")), self(term))

    # Loops. They add names, so they run on an inner layout.

    def _loop(self, binder: Term) -> tuple[_Loop, Term]:
        name, body = self.open(binder.args[0])
        domain = binder.args[1] if binder.args[1:] else None
        conditions: list[Term] = []
        while domain is not None and self._is(domain, "filter"):
            conditions.insert(0, substitute(domain.args[0].args[0], [name]))
            domain = domain.args[1]
        return _Loop(name, domain, conditions), body

    def _ranges(self, loop: _Loop) -> list[Box]:
        name, domain = self(loop.name), loop.domain
        if domain is None:
            found = [typed(name, loop.name.type)]
        elif self._is(domain, "subsets", "choose"):
            found = [row(name, sign("⊆"), self(domain.args[0]))]
            found += [row(fenced(name, "||"), sign("="), self(size)) for size in domain.args[1:]]
        else:
            found = [row(name, sign("∈"), self(domain))]
        return found + [self(condition, Level.LOGIC) for condition in loop.conditions]

    def _members(self, term: Term) -> tuple[list[Box], Term]:
        """The loops of a set comprehension, and its member."""
        if term.op == "image":
            loop, body = self._loop(term)
            return self._ranges(loop), body
        if term.op == "flatten" and self._is(term.args[0], "image"):
            ranges, body = self._members(term.args[0])
            if self._is(body, "image", "flatten"):
                more, member = self._members(body)
                return ranges + more, member
        elif term.op == "flatten":
            body = symbol("X", term.type)
            ranges = [row(self.name(body, "X"), sign("∈"), self(term.args[0]))]
        member = symbol("x", term.type[1])
        return [*ranges, row(self.name(member, "x"), sign("∈"), self(body))], member

    def _comprehension(self, term: Term) -> Laid:
        if (sequence := shapes.entries_of(term)) is not None and self._is(sequence, "seq"):
            return self._operation(make("set", *sequence.args, data=sequence.data))
        if shapes.is_table(term):
            return self._table(*term.args[0].args[1:]), Level.ATOM
        if term.op == "lam":
            name, body = self.open(term)
            return box("flow", row(self(name), sign("↦")), self(body)), Level.BINDER
        if term.op == "tabulate":
            name, body = self.open(term.args[0])
            indices = row(upright(0), sign("≤"), self(name), sign("<"), self(term.args[1], Level.MOD))
            return fenced(box("flow", row(self(body), sign("∣")), indices), "⟨⟩"), Level.ATOM
        if term.op == "filter":
            loop, condition = self._loop(term)
            member, *ranges = *self._ranges(loop), self(condition)
        else:
            ranges, body = self._members(term)
            member = self(body)
        return fenced(box("flow", row(member, sign("∣")), listed(ranges)), "{}"), Level.ATOM

    def _series(self, term: Term) -> Laid:
        loop, body = self._loop(term)
        operator, domain = sign("∑" if term.op == "sum" else "∏"), loop.domain
        if domain is not None and self._is(domain, "range") and not loop.conditions:
            first = row(self(loop.name), sign("="), self(domain.args[0]))
            head = box("limits", operator, first, self._before(domain.args[1]))
        else:
            head = box("limits", operator, box("stack", *self._ranges(loop)))
        return row(head, self(body, Level.OPERATOR)), Level.OPERATOR

    def _extreme(self, term: Term, name: str) -> Laid:
        """The maximum; or for `min` its negative, which is a minimum if the body is a negative too."""
        f, domain = term.args
        if f.args[0].op == "var" and f.args[0].data[0] == 0 and self._is(domain, "flatten"):
            ranges, body = self._members(domain)
        else:
            loop, body = self._loop(term)
            ranges = self._ranges(loop)
        least = shapes.negated(body) if name == "min" else None
        head = box("limits", upright("max" if least is None else "min"), box("stack", *ranges))
        laid = row(head, self(body if least is None else least, Level.OPERATOR))
        return (
            (row(sign("-"), laid), Level.SIGNED)
            if name == "min" and least is None
            else (laid, Level.OPERATOR)
        )

    def _mean(self, total: Term, depth: int) -> Laid:
        ranges: list[Box] = []
        for _ in range(depth):
            loop, total = self._loop(total)
            ranges += self._ranges(loop)
        event = shapes.indicator(total)
        head = box("limits", upright("𝔼" if event is None else "Pr"), box("stack", *ranges))
        return row(head, fenced(self(total if event is None else event), "[]")), Level.FRACTION

    # Numbers

    def _number(self, term: Term) -> Laid:
        if term.op == "num":
            size = abs(fmpq(term.data))
            digits = upright(size) if size.q == 1 else box("fraction", upright(size.p), upright(size.q))
            level = Level.ATOM if size.q == 1 else Level.FRACTION
            return (row(sign("-"), digits), Level.SIGNED) if term.data < 0 else (digits, level)
        if term.op == "add":
            return self._sum(term)
        if term.op == "ite":
            return self._conditional(term)
        if term.op == "inv":
            return self._fraction(ONE, term.args[0])
        if term.op in ("sum", "prod"):
            return self.inner()._series(term)
        if term.op == "max":
            return self.inner()._extreme(term, "max")
        if (x := shapes.ceiling(term)) is not None:
            return fenced(self(x), "⌈⌉"), Level.ATOM
        if depth := shapes.mean_depth(term):
            return self.inner()._mean(term.args[0], depth)
        if pair := shapes.quotient(term):
            return self._fraction(*pair)
        if (x := shapes.negated(term)) is not None and self._is(x, "max"):
            return self.inner()._extreme(x, "min")
        is_negative, size_of_product = split_sign(term)
        if is_negative:
            return row(sign("-"), self(size_of_product, Level.OPERATOR)), Level.SIGNED
        return self._product(term)

    def _sum(self, term: Term) -> Laid:
        if pair := shapes.remainder(term):
            return joined([self(x, Level.FRACTION) for x in pair], word("mod")), Level.MOD
        summands = list(term.args)
        while self._is(summands[0], "add") and not shapes.remainder(summands[0]):
            summands[:1] = summands[0].args
        parts = [self(summands[0], Level.SIGNED)]
        for summand in summands[1:]:
            laid, level = self._laid(summand)
            if level == Level.SIGNED:
                parts.append(row(sign("−"), laid.parts[1]))
            else:
                parts.append(row(sign("+"), laid if level > Level.SIGNED else fenced(laid)))
        return box("flow", *parts), Level.SUM

    def _product(self, term: Term) -> Laid:
        *factors, last = term.args
        end, level = self._laid(last)
        end = end if level >= Level.OPERATOR else fenced(end)
        whole = Level.OPERATOR if level == Level.OPERATOR else Level.PRODUCT
        parts = [self(factor, Level.PRODUCT) for factor in factors]
        base = end.parts[0] if end.kind in ("sub", "sup") else end
        if [part.text.isdigit() for part in parts] == [True] and base.kind == "variable" and base.width == 1:
            return row(*parts, end), whole
        return joined([*parts, end], sign("⋅")), whole

    def _fraction(self, above: Term, below: Term) -> Laid:
        laid = self._laid(above), self._laid(below)
        if max(part.width for part, _ in laid) <= _WIDEST_FRACTION:
            return box("fraction", *(part for part, _ in laid)), Level.FRACTION
        parts = [part if level >= Level.POWER else fenced(part) for part, level in laid]
        return joined(parts, sign("/")), Level.SUM

    def _conditional(self, term: Term) -> Laid:
        match shapes.choice(term):
            case "abs", [x]:
                return fenced(self(x), "||"), Level.ATOM
            case str(name), numbers:
                while (
                    self._is(numbers[0], "ite") and (first := shapes.choice(numbers[0])) and first[0] == name
                ):
                    numbers[:1] = first[1]
                return self._call(upright(name), numbers)
        if (event := shapes.indicator(term)) is not None:
            return row(upright("𝟏"), fenced(self(event), "[]")), Level.FRACTION
        condition, then, rest = term.args
        cells = [self(then), row(word("if"), self(condition))]
        while self._is(rest, "ite") and not shapes.choice(rest):
            condition, then, rest = rest.args
            cells += [self(then), row(word("else if"), self(condition))]
        return box("cases", *cells, self(rest), word("otherwise")), Level.MOD

    def _before(self, stop: Term) -> Box:
        """The last member of a range."""
        if self._is(stop, "add") and stop.args[1:] == (ONE,):
            return self(stop.args[0])
        return self(num(stop.data - 1) if stop.op == "num" else minus(stop, ONE))

    # Everything else

    def _call(self, head: Box, arguments: list[Term]) -> Laid:
        return row(head, fenced(listed(map(self, arguments)))), Level.ATOM

    def _abridged(self, shown: list[Box], total: int) -> list[Box]:
        return shown + [word(f"and {total - len(shown):,} more, not shown")] * (total > len(shown))

    def _table(self, keys: Term, values: Term, default: Term) -> Box:
        pairs = list(zip(keys.args, values.args, strict=True))
        shown = [row(self(key), sign("↦"), self(value)) for key, value in pairs[:LONGEST_LIST]]
        return fenced(listed([*self._abridged(shown, len(pairs)), row(word("else"), self(default))]), "[]")

    def _operation(self, term: Term) -> Laid:
        op, args = term.op, term.args
        match op:
            case "named" | "opaque":
                self.definitions[term.data] = None
                return Box("defined", text=term.data), Level.ATOM
            case "app":
                head, *arguments = args
                while self._is(head, "app"):
                    head, *arguments = *head.args, *arguments
                return self._call(self(head, Level.ATOM), arguments)
            case "exp" | "log":
                return self._call(upright(_FUNCTIONS[op]), list(args))
            case "pow" | "tuples":
                return box("sup", self(args[0], Level.ATOM), self(args[1])), Level.POWER
            case "index":
                base = self(args[0], Level.ATOM)
                return box("sub", fenced(base) if base.kind == "sub" else base, self(args[1])), Level.ATOM
            case "sqrt":
                return box("root", self(args[0])), Level.FRACTION
            case "factorial":
                return row(self(args[0], Level.ATOM), sign("!")), Level.FRACTION
            case "binomial" | "choose":
                return box("binomial", *map(self, args)), Level.ATOM
            case "floor" | "len" | "length":
                return fenced(self(args[0]), "⌊⌋" if op == "floor" else "||"), Level.ATOM
            case "subsets":
                return self._call(upright("𝒫"), list(args))
            case "range":
                ends = listed([self(args[0]), sign("…"), self._before(args[1])])
                return fenced(ends, "{}"), Level.ATOM
            case "union" | "inter" | "diff":
                first = self(args[0], Level.SUM if args[0].op == op != "diff" else Level.SIGNED)
                rest = [self(arg, Level.SIGNED) for arg in args[1:]]
                return joined([first, *rest], sign(_SET_OPERATIONS[op])), Level.SUM
            case "set" if not args:
                return upright("∅"), Level.ATOM
            case "set" | "seq":
                ordered = sorted(args, key=natural_order) if op == "set" and term.literal else args
                members = self._abridged([self(arg) for arg in ordered[:LONGEST_LIST]], len(args))
                return fenced(listed(members), "{}" if op == "set" else "⟨⟩"), Level.ATOM
            case "lookup":
                return self._call(self._table(*args[1:]), [args[0]])
        raise ValueError(f"`{op}` is not an operation of a claim")
