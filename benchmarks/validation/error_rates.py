"""False positives and power of the hit/miss verdict and its rivals, and the accuracy of its p."""

import bisect
import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import scoring
from benchmarks.validation import sheets
from benchmarks.validation.tables import table
from scoring.checks import Flags, Floats

COC_CUT_OFF = 0.083  # Rorden & Karnath (2010), for the letter sheet
HALVES_CUT_OFF = 2  # more hits in one half than the other: the common rule that the paper cites
METHODS = ("Our test", f"CoC beyond {COC_CUT_OFF}", f"Halves differ by {HALVES_CUT_OFF} or more")
CEILINGS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
NEGLECT = {"Mild": (12, -0.35), "Moderate": (12, -0.1)}  # slope and location
PATIENTS = 500
SIZES = ((10, 4), (21, 5), (21, 10), (35, 3), (35, 7), (35, 17), (60, 4), (60, 9), (60, 30),
         (108, 6), (108, 25), (256, 5), (256, 16), (2000, 4))  # fmt: skip


def false_positive_rate(pixels: np.ndarray, hits: int, alpha: float = 0.05) -> float:
    """Exactly: find the sums at which the verdict turns, and count the subsets beyond them."""
    reachable = [[1] + [0] * hits]  # for the first so many targets and each count, sums as bits
    for pixel in pixels.tolist():
        last = reachable[-1]
        reachable.append([1] + [last[n + 1] | last[n] << pixel for n in range(hits)])

    def flagged(total: int) -> bool:
        hit, left = np.zeros(pixels.size, dtype=bool), hits
        for index in reversed(range(pixels.size)):
            if not reachable[index][left] >> total & 1:
                hit[index], left, total = True, left - 1, total - int(pixels[index])
        return scoring.score_hits(pixels, hit, alpha=alpha).horizontal.verdict != "no_bias_shown"

    shares = sheets.count_sums(pixels, hits)
    sums, centre = np.flatnonzero(shares), hits * pixels.mean()
    outwards = sums[sums > centre].tolist(), sums[sums <= centre][::-1].tolist()
    return sum(shares[side[bisect.bisect(side, False, key=flagged) :]].sum() for side in outwards)


def section(data: Path, figures: Path) -> str:
    letter = sheets.real_sheet(data, "letter")
    counts = range(1, letter.size)
    false = np.array([(false_positive_rate(letter, n), *_rivals(letter, n)) for n in counts])
    albert = sheets.real_sheet(data, "albert")
    on_albert = max(false_positive_rate(albert, n) for n in range(1, albert.size))
    power = {name: _power(letter, *shape) for name, shape in NEGLECT.items()}
    _draw(false, power, figures / "error-rates.png")
    false_rows = [(f"{n} of 60", *_percent(false[n - 1])) for n in (1, 6, 15, 30, 45, 54, 57, 59)]
    power_rows = [
        (name, ceiling, *_percent(rates[CEILINGS.index(ceiling)]))
        for name, rates in power.items()
        for ceiling in (1.0, 0.8, 0.5, 0.2)
    ]
    return f"""## Hit/miss tests: error rates

![False positives and power against the hit rate](validation/error-rates.png)

### False positives

People without neglect on the 60-target letter sheet, called neglect patients on either side. These
rates come from counting every subset of the targets, so they have no simulation error.

{table(("Hits", *METHODS), false_rows)}

Over every possible number of hits, our highest rate at a nominal 5% is {false[:, 0].max():.3%} on
this sheet and {on_albert:.3%} on Albert's 41 lines.

### Power

The share found to have left neglect, of {PATIENTS} simulated patients a row on the same sheet. The
curves have slope 12, and location −0.35 (mild) or −0.1 (moderate). Where a fixed rule finds more,
it does so at the false-positive rates above. Mild neglect with a low ceiling is often missed, which
is why a result says "no bias shown" and never "no neglect".

{table(("Neglect", "Ceiling", *METHODS), power_rows)}

### Accuracy of the p-value

The largest error in `p`, `p_greater` and `p_less` against a plain count of every subset, on
simulated layouts of 10 to 2,000 targets, rounded to 1,000 pixels so that they can be counted. The
promise is 0.002, and 5% of the value between 0.0001 and 0.1.

{_accuracy()}"""


def _percent(rates: Floats) -> list[str]:
    return [f"{rate:.1%}" for rate in rates]


def _rivals(pixels: np.ndarray, hits: int) -> tuple[float, float]:
    by_coc = sheets.share_beyond(pixels, hits, sheets.count_sums(pixels, hits), COC_CUT_OFF / 2)
    left = int((pixels < pixels.max() / 2).sum())
    uneven = sum(
        math.comb(left, n) * math.comb(pixels.size - left, hits - n)
        for n in range(hits + 1)
        if abs(hits - 2 * n) >= HALVES_CUT_OFF
    )
    return by_coc, uneven / math.comb(pixels.size, hits)


def _power(x: Floats, slope: float, location: float) -> Floats:
    def found(hit: Flags) -> tuple[bool, bool, bool]:
        axis = scoring.score_hits(x, hit).horizontal
        by_halves = axis.right_hits - axis.left_hits >= HALVES_CUT_OFF
        return axis.verdict == "left_neglect", (axis.coc or 0) > COC_CUT_OFF, by_halves

    rng = np.random.default_rng(3)
    patients = [sheets.Patient(slope, location, ceiling) for ceiling in CEILINGS]
    return np.mean([[found(one.hits(x, rng)) for _ in range(PATIENTS)] for one in patients], axis=1)


def _accuracy() -> str:
    rng, rows = np.random.default_rng(2017), []
    for layout in sheets.LAYOUTS:
        pairs = [sheets.p_pairs(layout, *size, rng) for size in SIZES for _ in range(3)]
        ours, exact = np.concatenate(pairs, axis=1)
        relative = abs(ours / exact - 1)
        middle, far = relative[(exact >= 1e-4) & (exact <= 0.1)], relative[exact < 1e-4]
        errors = f"{abs(ours - exact).max():.5f}", f"{middle.max():.2%}", f"{far.max():.2%}"
        rows.append((layout.capitalize(), len(ours), *errors))
    return table(("Layout", "Tests", "Absolute", "p from 0.0001 to 0.1", "p below 0.0001"), rows)


def _draw(false: Floats, power: dict[str, Floats], path: Path) -> None:
    figure = Figure(figsize=(10, 3.5), layout="constrained")
    first, *others = figure.subplots(1, 3, sharey=True)
    for column, (method, style) in enumerate(zip(METHODS, ("-", "--", ":"), strict=True)):
        rate = np.arange(1, len(false) + 1) / (len(false) + 1)
        first.plot(rate, 100 * false[:, column], style, label=method)
        for axes, (name, rates) in zip(others, power.items(), strict=True):
            axes.plot(CEILINGS, 100 * rates[:, column], style)
            axes.set(title=f"{name} neglect: found", xlabel="Ceiling of the hit rate")
    first.set(title="No neglect: false positives", xlabel="Hit rate", ylabel="% of people")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=90)
