"""Reading a photographed cancellation sheet."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from neglectweb.layouts import TargetLayout
from neglectweb.responses import Point
from neglectweb.scans.align import Alignment, align
from neglectweb.scans.blank import MM, Blank, prepare
from neglectweb.scans.claims import Claim
from neglectweb.scans.constellation import Placing, placings
from neglectweb.scans.corners import find_corners, refuse_mirrored
from neglectweb.scans.ink import Ink, find_ink
from neglectweb.scans.marks import find_claims, pen_strength
from neglectweb.scans.refusal import OrientationError, Reason, RefusalError
from neglectweb.scans.shades import MAX_THRESHOLD, MIN_PX_PER_MM

MAX_BLUR_MM = 0.75
MAX_BLUR_MM_FAINT = 0.5  # unless the pen is bold


@dataclass(frozen=True)
class Mark:
    """What was found on one item. Where it is `unsure`, `marked` is only the better guess."""

    marked: bool
    unsure: bool
    ringed: bool | None  # None where it could be a ring or a stroke


@dataclass(frozen=True)
class SheetReading:
    marks: tuple[Mark, ...]  # one for each of the layout's items, in its order
    on_distractors: tuple[Point, ...]  # in the layout's units
    straightened: Image.Image  # covers exactly the layout's width and height
    may_be_mirrored: bool  # the sheet looks the same in a mirror, and is taken as not mirrored


def read_sheet(
    photo: Image.Image, sheet: Image.Image, layout: TargetLayout, way_up: int | None = None
) -> SheetReading:
    """Propose the marks on a photograph of `sheet`, or raise RefusalError.

    `way_up` answers an OrientationError, with the index of the right one of its choices.
    """
    blank = prepare(sheet, layout)
    colour = np.asarray(photo)
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    fits = _best_fits([align(grey, blank, placing) for placing in _placings(grey, blank)])
    upright = [fit for fit in fits if not fit.mirrored]
    if not upright:
        raise RefusalError("mirrored")
    # The way in which the sheet's top is nearer the top of the picture comes first.
    upright.sort(key=lambda fit: fit.source[0].mean(0)[1] - fit.source[-1].mean(0)[1])
    if len(upright) > 1 and way_up is None:
        raise OrientationError([Image.fromarray(fit.straighten(colour)) for fit in upright])
    fit = upright[min(way_up or 0, len(upright) - 1)]

    in_view = cv2.inRange(fit.source, np.zeros(2), np.array(photo.size) - 1.0) > 0
    outside = np.array([not in_view[blank.window(f, 0)].all() for f in range(len(blank.centres))])
    _refuse_unseen("cut_off", outside, blank)
    straight = fit.straighten(colour)
    del colour, grey  # the next step needs the most memory
    ink = find_ink(straight, blank)
    _check_quality(fit, ink, blank)
    claims = find_claims(ink, blank)
    if ink.blur > MAX_BLUR_MM_FAINT and pen_strength(claims) < 3.5:
        raise RefusalError("too_poor")
    doubtful = _doubtful_omissions(ink, in_view, claims, blank)
    demonstration = np.array([(item.x, item.y) for item in layout.demonstration]).reshape(-1, 2)
    return SheetReading(
        marks=tuple(
            _settle([claim for claim in claims if claim.figure == figure], doubt)
            for figure, doubt in zip(blank.items, doubtful, strict=True)
        ),
        on_distractors=_on_distractors(claims, blank, demonstration * blank.scale),
        straightened=Image.fromarray(straight),
        may_be_mirrored=len(upright) < len(fits),
    )


def _placings(grey: np.ndarray, blank: Blank) -> list[Placing]:
    if blank.corners:
        seen = find_corners(grey)
        shared = [id_ for id_ in seen if id_ in blank.corners]
        if len(shared) >= 3:
            here, there = (np.vstack([c[id_] for id_ in shared]) for c in (blank.corners, seen))
            homography = cv2.findHomography(here, there)[0]
            return placings(grey, blank, homography) or [Placing(homography, here, there)]
        if seen:
            raise RefusalError("other_form")
        refuse_mirrored(grey)
    return placings(grey, blank)


def _best_fits(fits: list[Alignment]) -> list[Alignment]:
    """Those that the picture cannot tell from the best."""
    fits = [fit for fit in fits if np.percentile(fit.likeness, 70) > 0.35]
    if not fits:
        raise RefusalError("other_sheet")
    best = max(fit.likeness.mean() for fit in fits)
    fits = [fit for fit in fits if fit.likeness.mean() > best - 0.04]
    # A sheet drawn by hand to be symmetric never quite is: its mirror image fits more roughly.
    smoothest = min(fit.roughness for fit in fits)
    return [fit for fit in fits if fit.roughness < 1.5 * smoothest + 0.06]


def _check_quality(fit: Alignment, ink: Ink, blank: Blank) -> None:
    if fit.px_per_mm < MIN_PX_PER_MM or ink.threshold > MAX_THRESHOLD or ink.blur > MAX_BLUR_MM:
        raise RefusalError("too_poor")
    gone = (ink.missing > 0.5) | (ink.contrast < 0.45)
    altered = (ink.missing > 0.08) & ~gone & (ink.contrast > 0.6)
    if altered[blank.in_field].mean() > 0.2:  # the right places, but other figures in them
        raise RefusalError("other_sheet")
    under = np.array([ink.objects[blank.window(f, 0)].mean() > 0.4 for f in range(len(gone))])
    _refuse_unseen("covered", gone | under, blank)


def _refuse_unseen(reason: Reason, unseen: np.ndarray, blank: Blank) -> None:
    unseen = unseen & blank.in_field
    if unseen[blank.items].any() or unseen.sum() > max(2, 0.02 * blank.in_field.sum()):
        x, y = blank.centres[unseen].mean(0) / blank.size - 0.5
        across = "on the patient's left" if x < 0 else "on the patient's right"
        down = "at the top" if y < 0 else "at the bottom"
        where = "" if max(abs(x), abs(y)) < 0.15 else across if abs(x) > abs(y) else down
        raise RefusalError(reason, where)


def _doubtful_omissions(
    ink: Ink, in_view: np.ndarray, claims: list[Claim], blank: Blank
) -> np.ndarray:
    """The items on which a mark could have been there and not shown."""
    strength = pen_strength(claims)
    inked, clear = (
        {c.figure for c in claims if c.marked and blank.is_item[c.figure] and (c.sure or not sure)}
        for sure in (False, True)
    )
    barely_shown = strength < 1.25 or len(inked - clear) > max(5, 0.3 * len(inked))
    # Bleaching can erase a pale pen without a trace, so this pen must be seen to survive it.
    if barely_shown or (ink.bleached and len(clear) <= 0.8 * len(inked)):
        return np.ones(len(blank.items), bool)
    spoilt = (ink.missing > 0.25) | (ink.contrast < (0.8 if strength < 4 else 0.6))
    away = np.linalg.norm(blank.centres[blank.items, None] - blank.centres[spoilt], axis=2)
    near_spoilt = (away < blank.radii[blank.items, None] + 9 * MM).any(1)
    in_view = in_view & ~ink.objects
    cut = [not in_view[blank.window(figure, 2.5 * MM)].all() for figure in blank.items]
    # Broad, pale ink covers the figure and little else, where a shadow goes on.
    on, around = (
        np.array([ink.smudges[blank.window(figure, reach * MM)].sum() for figure in blank.items])
        for reach in (3, 8)
    )
    shaded = (on > 8 * MM**2) & (on > 0.8 * around)
    return near_spoilt | cut | shaded | (ink.burnt & (strength < 10))


def _settle(claims: list[Claim], doubtful: bool) -> Mark:
    sure = any(claim.sure for claim in claims)
    shapes = {claim.ring for claim in claims if claim.marked and claim.sure == sure} - {None}
    return Mark(
        marked=any(claim.marked for claim in claims),
        unsure=not sure and bool(claims or doubtful),
        ringed=shapes.pop() if len(shapes) == 1 else None,
    )


def _on_distractors(
    claims: list[Claim], blank: Blank, demonstration: np.ndarray
) -> tuple[Point, ...]:
    figures = {claim.figure for claim in claims if claim.marked and claim.sure} - set(blank.items)
    return tuple(
        Point(*np.round(blank.centres[f] / blank.scale, 1).tolist())
        for f in sorted(figures)
        if blank.in_field[f]
        and (np.linalg.norm(demonstration - blank.centres[f], axis=1) > blank.radii[f] + MM).all()
    )
