"""From ink to claims about figures: rings first, then other marks, then faint traces."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from neglectweb.scans.blank import MM, Blank
from neglectweb.scans.claims import Claim
from neglectweb.scans.ink import Ink
from neglectweb.scans.light import pieces, square
from neglectweb.scans.rings import find_rings, ring_claims
from neglectweb.scans.strokes import Strokes


def find_claims(ink: Ink, blank: Blank) -> list[Claim]:
    inked, traces = _inked(ink.pen, ink.hidden)
    rings, rest = find_rings(ink, inked, blank)
    claims = [claim for ring in rings for claim in ring_claims(ring, ink, blank)]
    strokes = Strokes(rest, rings, ink, blank)
    claims += strokes.claims()
    claims = [claim for claim in claims if blank.in_field[claim.figure]]
    strength = pen_strength(claims)
    # Beside a bold pen, faint things are creases and smudges, or at most a second pen.
    claims = [
        replace(c, sure=False, marked=False) if 0 < c.strength < min(1.6, 0.3 * strength) else c
        for c in claims
        if not 0 < c.strength < min(1.1, 0.2 * strength)
    ]
    # Where the print is not as it should be, what looks like ink may be the print, out of place.
    astray = (ink.missing > 0.12) | (ink.contrast < 0.7)
    pale = min(2, 0.4 * strength)
    claims = [
        replace(c, sure=False) if astray[c.figure] or c.strength < pale else c for c in claims
    ]
    overdrawn = np.unique(blank.labels[ink.overdrawn & (strokes.by_ring == 0)])
    claims += [Claim(figure, False, False) for figure in overdrawn]
    return claims + list(_trace_claims(traces, inked, blank) if strength < 4 else [])


def pen_strength(claims: list[Claim]) -> float:
    """How clearly the patient's pen shows. With at most a speck or two, a middling guess."""
    strengths = [claim.strength for claim in claims if claim.marked]
    specks = len(strengths) < 3 and not any(claim.sure for claim in claims)
    return float(np.median(strengths)) if strengths and not specks else 3.0


def _inked(pen: np.ndarray, hidden: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ink that is surely there, with its faint continuations; and ink that only may be."""
    weak = (pen > np.where(hidden, np.float32(0.9), np.float32(0.6))).astype(np.uint8)
    count, labels, stats = pieces(weak)
    strong = np.bincount(labels[(pen > 1) & ~hidden], minlength=count)
    darkest = np.bincount(labels[pen > 2], minlength=count)
    length = np.hypot(stats[:, 2], stats[:, 3])
    sure = (strong >= 8) | (darkest >= 5) | ((strong >= 2) & (length > 3 * MM))
    maybe = ~sure & (np.bincount(labels[~hidden & (weak > 0)], minlength=count) >= 10)
    sure[0] = maybe[0] = False
    return sure.astype(np.uint8)[labels], (maybe & (length > 1.4 * MM)).astype(np.uint8)[labels]


def _trace_claims(traces: np.ndarray, inked: np.ndarray, blank: Blank) -> Iterator[Claim]:
    """Ink too faint to be sure of, away from other marks, puts an item in doubt."""
    traces = traces & (cv2.dilate(inked, square(3 * MM)) == 0)
    for figure in blank.items:
        # There is more noise around a long line than around a letter.
        if traces[blank.window(figure, 3 * MM)].sum() >= max(24, 5 * blank.radii[figure] / MM):
            yield Claim(figure, False, False)
