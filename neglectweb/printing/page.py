"""Where things are printed, in mm from the page centre with y downward.

The places are the same on A4 and US Letter, so the paper changes no score. All that is not part
of the test comes in mirrored pairs: it favours neither side, and does not show the page centre.
"""

PAPER_MM = {"a4": (297.0, 210.0), "letter": (279.4, 215.9)}  # landscape
PAPER_NAMES = {"a4": "A4", "letter": "US Letter"}
PX_PER_MM = 10

CORNER_MARKS = ((-126.0, -92.0), (126.0, -92.0), (126.0, 92.0), (-126.0, 92.0))
CORNER_SIZE = 10.5
CORNER_GREY = 0.25  # fainter than the figures, so as not to draw the eye
# On bisection pages, to measure the page's curl. None lies at a line's middle (0, 20) or end.
TICKS = tuple((x, y) for y in (-96.0, 96.0) for x in (-102.0, -66.0, -30.0, 30.0, 66.0, 102.0))
TICK_SIZE = (0.5, 2.5)
SCALE_BAR_CENTRES = ((-90.0, 92.0), (90.0, 92.0))
SCALE_BAR_MM = 50

LINE_THICKNESS_MM = 1.0
LINE_REACH_MM = 130  # the furthest that a line's end can be from the centre, on either paper
