"""`verify zeta`: the exhaustive symmetry test of the compact coverage function."""

import argparse

from verify.cli.output import add_json_option, print_json, print_table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--p", required=True, help="a prime: the number of elements")
    parser.add_argument("--ell", required=True, metavar="L", help="the largest size of set that is tested")
    parser.add_argument("--z", help="how many elements cover each child (default: each of 1 to p)")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from verify.constructions.zeta import zeta

    result = zeta(arguments.p, arguments.ell, arguments.z)
    if arguments.json:
        levels = [level.document() for level in result.results]
        print_json({"p": result.p, "ell": result.ell, "results": levels})
        return 0
    rows: list[tuple[object, ...]] = [("z", "children", "symmetric", "witness")]
    for level in result.results:
        covers = (
            f"{{{', '.join(map(str, chosen))}}} covers {count}" for chosen, count in level.witness or ()
        )
        note = ", ".join(covers) if level.children else "(no children)"
        rows.append((level.z, level.children, "yes" if level.symmetric else "no", note))
    print(f"ζ^z over F_{result.p}, on all sets of size at most {result.ell}\n")
    print_table(rows)
    return 0
