"""The pictures of the section on Gong et al. (2023)."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.validation.gong_data import Measures, Study
from scoring import CONTROL_RANGES
from scoring.checks import Floats

BLUE, ORANGE, GREY = "#1f5fa8", "#c2540a", "#6b7280"


def draw_groups(study: Study, ours: Measures, path: Path) -> None:
    figure = Figure(figsize=(11, 3.7), layout="constrained")
    agreement, sigmas, bias = figure.subplots(1, 3)
    left = ours["sigma_left_mm"]

    agreement.plot((1, 100), (1, 100), color=GREY, linewidth=0.8)
    _scatter_groups(agreement, study, study.authors["sigma_left_mm"], left)
    agreement.set(xscale="log", yscale="log", title="Our fit against the authors'")
    agreement.set(xlabel="Their left uncertainty (mm)", ylabel="Our left uncertainty (mm)")
    agreement.legend(frameon=False)

    sigmas.plot((1, 20), (1, 20), color=GREY, linewidth=0.8)
    _scatter_groups(sigmas, study, ours["sigma_right_mm"], left)
    sigmas.set(xscale="log", yscale="log", title="Patients are less sure of the left end")
    sigmas.set(xlabel="Right uncertainty (mm)", ylabel="Left uncertainty (mm)")
    for axis in (agreement.xaxis, agreement.yaxis, sigmas.xaxis, sigmas.yaxis):
        axis.set_major_formatter("{x:g}")

    healthy = CONTROL_RANGES["ewb"]
    bias.axhspan(healthy.low, healthy.high, color=GREY, alpha=0.15, lw=0, label="Controls' range")
    bias.legend(frameon=False, loc="upper left")
    _scatter_groups(bias, study, ours["sigma_difference_mm"], ours["ewb"])
    bias.set(
        xlabel="Left minus right uncertainty (mm)", ylabel="EWB", title="The two measures agree"
    )
    figure.savefig(path, dpi=110)


def draw_cross_over(study: Study, names: tuple[str, ...], path: Path) -> None:
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    length = study.right - study.left
    panels = figure.subplots(1, len(names), sharey=True)
    for panel, name in zip(panels, names, strict=True):
        person = study.names.index(name)
        jitter = np.linspace(-3, 3, 8)[np.arange(len(length)) % 8]
        panel.axhline(0, color=GREY, linewidth=0.8)
        panel.scatter(length + jitter, study.errors[person], s=14, color=ORANGE, label="Marks")
        lengths = np.unique(length)
        panel.plot(
            lengths, study.expected_error(person, lengths), color=BLUE, label="The fitted observer"
        )
        panel.set(title=name, xlabel="Line length (mm)", xticks=lengths)
    panels[0].set_ylabel("Error (mm), rightward positive")
    panels[0].legend(frameon=False, loc="upper left")
    figure.savefig(path, dpi=110)


def _scatter_groups(axes: Axes, study: Study, x: Floats, y: Floats) -> None:
    control, patient = ~study.patient, study.patient
    axes.scatter(x[control], y[control], s=18, color=BLUE, label="30 controls")
    axes.scatter(
        x[patient], y[patient], s=24, marker="^", fc="none", ec=ORANGE, label="42 patients"
    )
