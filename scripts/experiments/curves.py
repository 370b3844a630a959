"""What `analyze` finds at every budget, as a table and a plot."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from scripts.experiments.relaxation import relaxed_order, unit_rows
from verify.cli.output import print_table
from verify.setfunctions.analysis import analyze
from verify.setfunctions.kinds import Options, load

PANELS = {
    "Share of the optimum": ("greedy", "greedy, worst ties", "SDP"),
    "Guarantee": ("refined bound", "bound"),
    "Parameters": ("γ^G", "γ", "α^G", "α", "total curvature"),
}
_STYLES = ("o-", "s--", "^-", "v--", "x:")


def measure(data, kind, **options):
    """For each quantity, its values at k = 1, …, n. They are exact until they are turned into floats here."""
    table = load(data, kind, Options(**options))[0].table()
    values = [table.value(mask) for mask in range(table.full + 1)]
    results = [analyze(values, k=k) for k in range(1, table.n + 1)]
    curves = {
        "greedy": [result.greedy / result.optimum for result in results],
        "greedy, worst ties": [result.greedy_worst / result.optimum for result in results],
    }
    if kind == "a-optimal":
        masks = np.cumsum([1 << e for e in relaxed_order(unit_rows(data), "CLARABEL")])
        curves["SDP"] = [values[mask] / result.optimum for mask, result in zip(masks, results, strict=True)]
    for label, key in {
        "refined bound": "guarantee_greedy",
        "bound": "guarantee",
        "γ^G": "gamma_greedy",
        "γ": "gamma",
        "α^G": "alpha_greedy",
        "α": "alpha",
        "total curvature": "total_curvature",
    }.items():
        curves[label] = [getattr(result, key) for result in results]
    return {label: list(map(float, curve)) for label, curve in curves.items()}


def report(title, repeats, path):
    """Print the means over the repeats, and plot them within their range."""
    curves = {label: np.array([repeat[label] for repeat in repeats]) for label in repeats[0]}
    budgets = range(1, curves["greedy"].shape[1] + 1)
    title += f": mean and range of {len(repeats)} instances" if len(repeats) > 1 else ""
    print(f"\n{title}")
    rows = [[k, *(f"{curve[:, k - 1].mean():.6f}" for curve in curves.values())] for k in budgets]
    least = ["least", *(f"{curve.min():.6f}" for curve in curves.values())]
    print_table([["k", *curves], *rows, least])

    figure = Figure(figsize=(11, 3.4), layout="constrained")
    figure.suptitle(title)
    for axes, (name, labels) in zip(figure.subplots(1, len(PANELS)), PANELS.items(), strict=True):
        for label, style in zip(labels, _STYLES, strict=False):
            if label in curves:
                typeset = label.replace("^G", "$^G$")
                (line,) = axes.plot(budgets, curves[label].mean(0), style, label=typeset, markersize=4)
                low, high = curves[label].min(0), curves[label].max(0)
                axes.fill_between(budgets, low, high, color=line.get_color(), alpha=0.12, linewidth=0)
        axes.set(title=name, xlabel="budget k")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(frameon=False, fontsize="small")
    figure.savefig(path, dpi=90)
