"""How far the mark follows each end of the line: the regression of McIntosh et al. (2005)."""

import math
from dataclasses import dataclass

import numpy as np

from scoring.checks import Floats

ROUNDING_VAR = 1 / 12  # of a mark read to the nearest mm: the least noise that is ever assumed
_LEAST_VARIATION = 0.02  # of the mean length; less is the error of measuring centred lines


@dataclass(frozen=True)
class EndpointWeights:
    """`se` and `df` belong to right minus left. They are None where one line settles a weight."""

    left: float
    right: float
    se: float | None
    df: float | None


def ends_vary_independently(left: Floats, right: Floats) -> bool:
    least_var = np.linalg.eigvalsh(np.cov(left, right, bias=True))[0]
    return bool(least_var >= (_LEAST_VARIATION * np.mean(right - left)) ** 2)


def fit_weights(left: Floats, right: Floats, mark: Floats) -> EndpointWeights:
    """Marks scatter more on long lines, so the standard error lets every trial have its own
    variance (HC2), with the degrees of freedom of Bell and McCaffrey."""
    basis, triangle = np.linalg.qr(np.c_[np.ones_like(left), left, right])
    _, on_left, on_right = np.linalg.solve(triangle, basis.T)
    weights = float(on_left @ mark), float(on_right @ mark)
    leverage = np.sum(basis**2, axis=1)
    if leverage.max() > 1 - 1e-9:
        return EndpointWeights(*weights, se=None, df=None)
    residual = mark - basis @ (basis.T @ mark)
    influence = (on_right - on_left) ** 2
    scaled = influence / (1 - leverage)
    variance = max(scaled @ residual**2, ROUNDING_VAR * influence.sum())
    unevenness = scaled**2 @ (1 - 2 * leverage) + np.sum(((basis.T * scaled) @ basis) ** 2)
    return EndpointWeights(
        *weights, se=math.sqrt(variance), df=float(influence.sum() ** 2 / unevenness)
    )
