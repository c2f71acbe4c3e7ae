import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared" / "data"


def require(present, reason):
    """Skip where something optional is missing, except in CI, where nothing may be skipped."""
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def find_chromium() -> str | None:
    first = os.environ.get("CHROMIUM", "chromium-headless-shell")  # the shell is the quickest
    names = (first, "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)
