"""Toraldo, Romaniello & Sommaruga (2017): its table, figures, examples and Appendix equation."""

import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import scoring
from benchmarks.validation.sheets import Patient, count_sums, real_sheet, share_beyond, unit
from benchmarks.validation.tables import table

NORMAL_RANGE = 0.073  # of the display width: the classical range in the paper's examples
Z_5_PERCENT = 1.959964
TABLE_1 = {  # the hit rate in each quarter; then R-L, L/total, hit rate and MPH as printed
    "P1": ((0, 0, 0, 1), (0.5, 0, 0.25, 4)),
    "P2": ((0, 0, 1, 1), (1, 0, 0.5, 3.5)),
    "P3": ((0, 1, 1, 1), (0.5, 0.333, 0.75, 3)),
    "P4": ((0.5, 0.5, 0.5, 0.5), (0, 0.5, 0.5, 2.5)),
}
FIGURE_1 = {  # the paper prints no parameters, so these are ours
    "Location varies": dict(
        zip("ABC", [Patient(20, at, 1) for at in (-0.25, 0, 0.25)], strict=True)
    ),
    "Slope varies": {"D": Patient(20, 0, 1), "E": Patient(4, 0, 1), "F": Patient(0, 0, 0.5)},
    "Ceiling varies": {"G": Patient(20, 0, 1), "H": Patient(20, 0, 0.65), "I": Patient(20, 0, 0.3)},
}
EXAMPLES = ((1, 60, 0.927), (3, 10, 0.822), (25, 50, 0.39), (30, 60, 0.343))


def clusters(x: np.ndarray) -> int:
    """The Appendix's G: the fewest evenly spaced knots that lie closest to the targets."""
    spans = np.arange(1, x.size)[:, None]
    scaled = (unit(x) + 0.5) * spans
    misfit = (((scaled - np.rint(scaled)) / spans) ** 2).sum(axis=1)
    return int(np.flatnonzero(misfit <= misfit.min() + 1e-12)[0]) + 2


def printed_sd(hits: int, targets: int, groups: int) -> float:
    """The Appendix equation, with its constants as printed."""
    i, k, m, q = 1.155, -0.56, 0.56, 0.477
    rate = hits / targets
    w = i * rate**3 + k * rate**2 + m * rate - (i + 150 * k + 150**2 * m) / 150**3
    d = math.sqrt((targets**2 - 1) / 12) / (targets - 1)
    x = 2 * (targets - groups) / (groups * (targets - 2))
    correction = (0.5 / d - q - 1) * x**2 + q * x + 1
    root = math.sqrt((150**2 - 1) / (3 * hits))
    return correction * root * targets * (1 - w) / (300 * (targets - 1))


def exact_sd(x: np.ndarray, hits: int) -> float:
    """The SD that a score reports for any `hits` of these targets."""
    return scoring.score_hits(x, np.arange(x.size) < hits).horizontal.sd or 0.0


def table_1_scores(rates: tuple[float, ...]) -> tuple[float | None, ...]:
    hit = (np.arange(10) < 10 * np.array(rates)[:, None]).ravel()
    axis = scoring.score_hits(np.repeat([1, 2, 3, 4], 10), hit).horizontal
    return axis.right_minus_left, axis.left_over_total, axis.hit_rate, axis.mph


def section(data: Path, figures: Path) -> str:
    _draw_figure_1(figures / "toraldo-figure-1.png")
    _draw_figure_2(figures / "toraldo-figure-2.png")
    return f"""## Hit/miss tests: Toraldo et al. (2017)

### Table 1

Four imaginary patients, each given ten targets in each quarter of the display. Our score comes
first and the paper's follows in brackets. Only the mean position of hits (MPH) puts all four in
order of severity.

{_table_1()}

### Figure 1

Nine simulated patients with 2,000 targets each. The paper prints no parameters, so we chose them.
Dashed lines are the true curves, solid lines and bands our fits, and triangles the MPH, which
follows location and slope but not the ceiling.

![Nine hit-rate curves with their fits](validation/toraldo-figure-1.png)

### Figure 2 and the Appendix equation

The paper estimates the SD of MPH without neglect by simulation, and fits an equation to it. That
SD has an exact formula for any layout, which is what we use. Dots repeat the paper's simulation
with 10,000 samples each.

![The exact and the printed SD against the number of hits](validation/toraldo-figure-2.png)

{_equation(real_sheet(data, "letter"))}

The last two columns are the shares of people without neglect who would be called neglect patients
by z at a nominal 5%, found by counting every subset of the targets. (Even the exact SD can flag too
many on a sheet of few columns, so our verdict uses the count itself and not z.) With its constants
as printed, the equation is close up to about half the targets found, and then collapses. The
paper's own examples agree with the exact value: it gives 0.163 for 3 of 10, where the exact SD is
{exact_sd(np.arange(10.0), 3):.3f}, and z = 3.3 for a shift of 0.03 with 97 of 108, where the exact
SD gives {0.03 / exact_sd(np.arange(108.0), 97):.1f} and the printed constants
{0.03 / printed_sd(97, 108, 108):.1f}. We have not tested the authors' spreadsheet, whose constants
may differ from the printed ones.

### False positives of a fixed normal range

The paper's examples apply a normal range {NORMAL_RANGE:.1%} of the display wide to people without
neglect, on evenly spaced targets.

{_examples()}

For a single hit the paper treats position as continuous, where a normal curve does not apply."""


def _table_1() -> str:
    rows = [
        (name, *(f"{a:.3g} ({b:g})" for a, b in zip(table_1_scores(rates), printed, strict=True)))
        for name, (rates, printed) in TABLE_1.items()
    ]
    return table(("Patient", "R − L", "L / total", "Hit rate", "MPH"), rows)


def _equation(letter: np.ndarray) -> str:
    sheets = (
        ("50 evenly spaced", np.arange(50), (5, 25, 35, 45, 49)),
        ("50 in 10 columns", np.arange(50) // 5, (25, 45)),
        ("50 in 2 columns", np.arange(50) // 25, (25, 45)),
        ("Letter sheet, 60", letter, (15, 30, 45, 54, 57)),
    )
    rows = []
    for name, x, counts in sheets:
        groups = clusters(x)
        for hits in counts:
            sds = exact_sd(x, hits), printed_sd(hits, x.size, groups)
            shares = count_sums(x, hits)
            flagged = (f"{share_beyond(x, hits, shares, Z_5_PERCENT * sd):.1%}" for sd in sds)
            rows.append((name, groups, hits, *(f"{sd:.4f}" for sd in sds), *flagged))
    header = (
        "Targets",
        "G",
        "Hits",
        "Exact SD",
        "Printed SD",
        "Flagged, exact",
        "Flagged, printed",
    )
    return table(header, rows)


def _examples() -> str:
    rows = []
    for hits, targets, printed in EXAMPLES:
        x = np.arange(targets)
        normal = math.erfc(NORMAL_RANGE / 2 / exact_sd(x, hits) / math.sqrt(2))
        counted = share_beyond(x, hits, count_sums(x, hits), NORMAL_RANGE / 2)
        rows.append((f"{hits} of {targets}", *(f"{v:.1%}" for v in (printed, normal, counted))))
    return table(("Hits", "Paper", "Normal curve with the exact SD", "Every subset counted"), rows)


def _draw_figure_1(path: Path) -> None:
    rng, x = np.random.default_rng(1), np.linspace(-0.5, 0.5, 2000)
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    for axes, (title, patients) in zip(figure.subplots(1, 3), FIGURE_1.items(), strict=True):
        for index, (name, patient) in enumerate(patients.items()):
            axis = scoring.score_hits(x, patient.hits(x, rng)).horizontal
            curve, colour = axis.curve, f"C{index}"
            assert curve is not None
            axes.fill_between(curve.x, curve.low, curve.high, color=colour, alpha=0.2, lw=0)
            axes.plot(curve.x, curve.rate, color=colour, label=f"{name}: {axis.mph:z.2f}")
            axes.plot(x, patient.rate(x), "--", color=colour, linewidth=0.8)
            axes.plot(axis.mph, -0.05, "^", color=colour)
        axes.set(title=title, xlabel="Position", ylabel="Hit rate")
        axes.legend(title="MPH", frameon=False, fontsize=8, loc="upper left")
    figure.savefig(path, dpi=90)


def _draw_figure_2(path: Path) -> None:
    rng = np.random.default_rng(2)
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    spread, ratio = figure.subplots(1, 2)
    for index, targets in enumerate((10, 20, 50, 100, 150)):
        x, hits, colour = np.linspace(0, 1, targets), np.arange(1, targets), f"C{index}"
        exact = np.array([exact_sd(x, n) for n in hits.tolist()])
        printed = np.array([printed_sd(n, targets, targets) for n in hits.tolist()])
        simulated = (rng.permuted(np.tile(x, (10_000, 1)), axis=1).cumsum(1)[:, :-1] / hits).std(0)
        spread.plot(hits, exact, color=colour, label=f"{targets} targets")
        spread.plot(hits, printed, "--", color=colour, linewidth=0.8)
        spread.plot(hits[:: targets // 10], simulated[:: targets // 10], ".", color=colour)
        ratio.plot(hits / targets, printed / exact, color=colour)
    spread.set(xlabel="Hits", ylabel="SD of MPH", title="Exact (solid) and as printed (dashed)")
    spread.legend(frameon=False)
    ratio.axhspan(0.95, 1.05, color="0.9")
    ratio.set(xlabel="Hit rate", title="Printed over exact (grey: within 5%)", ylim=(-0.5, 1.3))
    figure.savefig(path, dpi=90)
