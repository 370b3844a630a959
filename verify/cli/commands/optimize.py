"""`verify optimize`: choose a set from (set, value) samples."""

import argparse
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from verify.cli.output import add_json_option, print_json, print_table
from verify.rationals import brief, decimal, with_decimal


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("samples", type=Path, metavar="SAMPLES", help="a CSV file with the columns set,value")
    parser.add_argument("--k", type=int, required=True, help="the most elements to choose")
    parser.add_argument(
        "--algorithm",
        default="max-marg-cont",
        type=str.lower,
        metavar="NAME",
        help="max-marg-cont (the default), max-marg-cont-star, marg-cont, submodular, subadditive, "
        "best-sample or additive",
    )
    parser.add_argument("--curvature", metavar="C", help="a known bound on the curvature, for max-marg-cont")
    parser.add_argument(
        "--risk",
        default="1/20",
        metavar="P",
        help="the chance that the error bound fails (default: %(default)s)",
    )
    parser.add_argument(
        "--tolerance",
        default="1/10",
        metavar="T",
        help="the share of the optimum that estimation may cost (default: %(default)s)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="for randomized algorithms (default: 0)"
    )
    parser.add_argument(
        "--columns",
        type=lambda text: text.split(","),
        metavar="SET,VALUE",
        help="the two columns to read, by name or by position from 1",
    )
    add_json_option(parser)


def _spaced(elements: Iterable[object]) -> str:
    names = (str(element) for element in elements)
    return " ".join(name if name.isprintable() else repr(name) for name in names) or "(empty)"


def run(arguments: argparse.Namespace) -> int:
    from verify.sampling.optimization.optimize import optimize

    result = optimize(
        arguments.samples,
        arguments.k,
        arguments.algorithm,
        curvature=arguments.curvature,
        risk=arguments.risk,
        tolerance=arguments.tolerance,
        seed=arguments.seed,
        columns=arguments.columns,
    )
    guarantee = result.guarantee
    if arguments.json:
        print_json({**vars(result), "guarantee": asdict(guarantee)})
        return 0
    rows = [("selection", _spaced(result.selection))]
    if result.value is not None:
        rows.append(("value", with_decimal(result.value)))
    rows.append(("algorithm", f"{result.algorithm}: {result.rule}"))
    rows += [(f"bin {j}", _spaced(members)) for j, members in enumerate(result.bins or [], 1) if members]
    rows += [
        ("samples", f"{result.samples:,}, on {len(result.elements):,} elements"),
        ("guarantee", f"{guarantee.claim} ({guarantee.statement})"),
        ("if f is", guarantee.assumes),
        ("enough samples", f"{'yes' if guarantee.suffices else 'no'}: {guarantee.reason}"),
    ]
    if guarantee.samples_needed is not None:
        rows.append(("samples needed", f"about {decimal(guarantee.samples_needed, 2)}"))
    if guarantee.ratio is not None:
        rows.append(
            ("ratio, estimated" if guarantee.estimated else "ratio secured", brief(guarantee.ratio, 12))
        )
    print_table(rows)
    return 0
