"""Write the part of a SAT refutation that is needed as steps of a deduction."""

from verify.kernel.normalize import conjoin
from verify.kernel.notation import not_
from verify.search.builder import Builder
from verify.search.smt.sat import Clause, Solver


def replay(solver: Solver, builder: Builder) -> None:
    for clause in _needed(solver):
        if builder.closed:
            return
        if clause.justify:
            clause.justify(builder)
        elif clause.linear:
            clause.fact = builder.arith([(weight, [literal]) for weight, literal in clause.linear])
        elif clause.conflict and clause.literals:
            clause.fact = not_(conjoin(solver.formula(literal ^ 1) for literal in clause.literals))
            with builder.proving(clause.fact):
                _follow(clause, solver, builder)
        else:
            _follow(clause, solver, builder)


def _needed(solver: Solver) -> list[Clause]:
    assert solver.refutation
    found, pending = {solver.refutation}, [solver.refutation]
    while pending:
        clause = pending.pop()
        reasons = [reason for _, reason in clause.chain] + ([clause.conflict] if clause.conflict else [])
        roots = [solver.roots.get(literal >> 1) for reason in reasons for literal in reason.literals]
        for premise in reasons + [root for root in roots if root and root.serial < clause.serial]:
            if premise not in found:
                found.add(premise)
                pending.append(premise)
    return sorted(found, key=lambda clause: clause.serial)


def _follow(clause: Clause, solver: Solver, builder: Builder) -> None:
    for literal, reason in clause.chain:
        formula = solver.formula(literal)
        assert reason.fact is not None
        if builder.closed or builder.holds(formula):
            continue
        if reason.propagates and reason.fact.op == "not" and builder.holds(reason.fact):
            builder.on("resolve", reason.fact)
        if not builder.closed and not builder.holds(formula):
            with builder.proving(formula):
                builder.clash(reason.fact)
    if clause.conflict:
        assert clause.conflict.fact is not None
        builder.clash(clause.conflict.fact)
