"""From the values of ground terms, such as f({0, 1}), to the text of each parameter's value."""

from collections.abc import Mapping, Sequence

from verify.claimfiles.printing import natural_order, to_text
from verify.kernel.calls import spine
from verify.kernel.notation import FALSE, TRUE
from verify.kernel.terms import Term, listing, num
from verify.kernel.types import BOOL, REAL, Type
from verify.search.automatic.branch import Branch
from verify.search.automatic.points import Point

Assignment = dict[Term, Term]


def decided(branch: Branch) -> Assignment:
    """The values that a branch has fixed: its pins, and its formulas that are atoms."""
    atoms = {(f.args[0] if f.op == "not" else f): FALSE if f.op == "not" else TRUE for f in branch.known}
    plain = {atom: truth for atom, truth in atoms.items() if atom.op not in ("le", "and", "all")}
    return plain | {term: pin.value for term, pin in branch.pins.items() if pin.value.literal}


def numbers(point: Point) -> Assignment:
    return {m[0]: num(value / point[()]) for m, value in point.items() if len(m) == 1}


def plain_value(type_: Type) -> str:
    if type_[0] == "Fn":
        wanted, result = signature(type_)
        return f"lambda {', '.join(argument_names(wanted))}: {plain_value(result)}"
    return {"Bool": "False", "Set": "set()", "Seq": "[]"}.get(type_[0], "0")


def signature(type_: Type) -> tuple[list[Type], Type]:
    wanted = []
    while type_[0] == "Fn":
        wanted.append(type_[1])
        type_ = type_[2]
    return wanted, type_


def argument_names(wanted: Sequence[Type]) -> list[str]:
    stems = ["S" if type_[0] in ("Set", "Seq") else "x" for type_ in wanted]
    return stems if len(stems) == 1 else [f"{stem}{i}" for i, stem in enumerate(stems)]


def value_text(term: Term, assignment: Assignment) -> str:
    """What the assignment leaves open gets the plainest value of its type."""
    if term in assignment:
        return to_text(assignment[term])
    if term.type[0] == "Set":
        members = [
            a.args[0]
            for a, truth in assignment.items()
            if a.op == "in" and a.args[1] is term and truth is TRUE
        ]
        return to_text(listing("set", [member for member in members if member.literal]))
    if term.type[0] == "Seq":
        return _sequence_text(term, assignment)
    if term.type[0] != "Fn":
        return plain_value(term.type)
    wanted, result = signature(term.type)
    calls = {}
    for atom, value in assignment.items():
        head, arguments = spine(atom)
        if head is term and len(arguments) == len(wanted) and all(x.literal for x in arguments):
            calls[tuple(arguments)] = to_text(value)
    names, default = argument_names(wanted), plain_value(result)
    calls = {key: calls[key] for key in sorted(calls, key=lambda key: list(map(natural_order, key)))}
    if all(text == default for text in calls.values()):
        return plain_value(term.type)
    if len(wanted) == 1 and wanted[0] != REAL:
        return _table(calls, default)
    return f"lambda {', '.join(names)}: {_by_cases(calls, names, wanted, default)}"


def _table(calls: Mapping[tuple[Term, ...], str], default: str) -> str:
    return f"table({{{', '.join(f'{to_text(key[-1])}: {text}' for key, text in calls.items())}}}, {default})"


def _by_cases(
    calls: Mapping[tuple[Term, ...], str], names: list[str], wanted: list[Type], default: str
) -> str:
    if not names:
        return next(iter(calls.values()))
    if len(names) == 1 and wanted[0] not in (REAL, BOOL):
        return f"{_table(calls, default)}({names[0]})"
    groups: dict[Term, dict[tuple[Term, ...], str]] = {}
    for key, text in calls.items():
        groups.setdefault(key[0], {})[key[1:]] = text
    cases = [
        f"({_by_cases(rest, names[1:], wanted[1:], default)}) if {names[0]} == {to_text(first)} else "
        for first, rest in groups.items()
    ]
    return "".join(cases) + default


def _sequence_text(term: Term, assignment: Assignment) -> str:
    about = {a: value for a, value in assignment.items() if a.op in ("index", "length") and a.args[0] is term}
    entries = {
        a.args[1].data: to_text(v) for a, v in about.items() if a.op == "index" and a.args[1].op == "num"
    }
    lengths = [value.data for atom, value in about.items() if atom.op == "length"]
    length = lengths[0] if lengths else max(entries, default=-1) + 1
    return f"[{', '.join(entries.get(i, plain_value(term.type[1])) for i in range(length))}]"
