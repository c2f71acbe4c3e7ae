"""Fit the bisection model with CmdStan, the peer for speed and an independent check."""

import hashlib
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import platformdirs

from scoring.bayes_posterior import LEAST_SHAPE, LONGEST_MEAN
from scoring.checks import Floats

UNIT_MM = 80
COLUMNS = {
    "sigma_left_mm": ("sigma_left", UNIT_MM),
    "sigma_right_mm": ("sigma_right", UNIT_MM),
    "sigma_centre_mm": ("sigma_centre", UNIT_MM),
    "length_mean_mm": ("length_mean", UNIT_MM),
    "length_var_mm2": ("length_var", UNIT_MM**2),
}


@dataclass(frozen=True)
class Run:
    seconds: float
    draws: dict[str, Floats]


def build(cmdstan: Path) -> Path:
    """The model's executable. It is compiled once, and kept in the user's cache."""
    source = Path(__file__).with_name("bisection.stan").read_bytes()
    key = hashlib.sha256(source + bytes(cmdstan)).hexdigest()[:12]
    model = platformdirs.user_cache_path("neglectweb", ensure_exists=True) / f"bisection_{key}"
    if not model.exists():
        model.with_suffix(".stan").write_bytes(source)
        subprocess.run(["make", "-s", model], cwd=cmdstan, check=True, stdout=subprocess.DEVNULL)
    return model


def sample(model: Path, left: Floats, right: Floats, mark: Floats, *options: str) -> Run:
    """Four chains on one core, at CmdStan's defaults but for the sampling `options`."""
    data = {
        "trials": len(mark),
        "left": (left / UNIT_MM).tolist(),
        "right": (right / UNIT_MM).tolist(),
        "mark": (mark / UNIT_MM).tolist(),
        "least_shape": LEAST_SHAPE,
        "longest_mean": LONGEST_MEAN * float(np.max(right - left)) / UNIT_MM,
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data.json").write_text(json.dumps(data))
        command = [str(model), "sample", "num_chains=4", *options, "data", "file=data.json"]
        start = time.perf_counter()
        subprocess.run([*command, "random", "seed=1"], cwd=folder, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        table = np.concatenate([_read(path) for path in Path(folder).glob("output*.csv")])
    return Run(seconds, {name: table[column] * unit for name, (column, unit) in COLUMNS.items()})


def _read(path: Path) -> np.ndarray:
    rows = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return np.genfromtxt(rows, delimiter=",", names=True)
