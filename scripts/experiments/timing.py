"""Greedy's time against the relaxation's, at the sizes of the poster's table."""

from matplotlib.figure import Figure

from scripts.benchmark.harness import time_call
from scripts.experiments.instances import gaussian_rows
from scripts.experiments.relaxation import greedy_order, plain_greedy_order, relaxed_order, unit_rows
from verify.cli.output import print_table
from verify.progress import progress

SIZES = ((60, 80), (40, 112), (64, 128), (100, 200), (120, 250))
METHODS = ("greedy", "plain greedy", "SDP")


def _seconds(rows):
    fast, plain = time_call(lambda: greedy_order(rows)), time_call(lambda: plain_greedy_order(rows))
    return fast.seconds, plain.seconds, time_call(lambda: relaxed_order(rows, "SCS")).seconds


def report(draw, sizes, path):
    times = [_seconds(unit_rows(gaussian_rows(draw, n, d, 0.2))) for d, n in progress(sizes, "timing")]
    print("\nSeconds of CPU time to order all n experiments")
    rows = [
        (d, n, f"{fast:.4f}", f"{plain:.3f}", f"{sdp:.2f}", f"{sdp / fast:.0f}", f"{sdp / plain:.1f}")
        for (d, n), (fast, plain, sdp) in zip(sizes, times, strict=True)
    ]
    print_table([("d", "n", *METHODS, "SDP/greedy", "SDP/plain"), *rows])
    figure = Figure(figsize=(6.5, 3.4), layout="constrained")
    axes = figure.subplots()
    for method, seconds, marker in zip(METHODS, zip(*times, strict=True), "os^", strict=True):
        axes.semilogy([f"d = {d}\nn = {n}" for d, n in sizes], seconds, marker, label=method)
    axes.set(ylabel="seconds of CPU time", title="Time to order all n experiments")
    figure.legend(frameon=False, loc="outside right center")
    figure.savefig(path, dpi=90)
