import contextlib
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from neglectweb import pictures
from tests.support import ROOT


def saved(picture, kind, **options):
    out = io.BytesIO()
    picture.save(out, kind, **options)
    return out.getvalue()


def flag():
    """Wide and white, with a red square at the top left."""
    picture = Image.new("RGB", (96, 64), "white")
    picture.paste("red", (0, 0, 32, 32))
    return picture


def turned_jpeg():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Cameraworks"})  # to be turned clockwise; the maker
    return saved(flag(), "JPEG", exif=exif, comment="Cameraworks")


@pytest.mark.parametrize(
    "data", [turned_jpeg(), (ROOT / "tests/scans/turned.heic").read_bytes()], ids=["JPEG", "HEIC"]
)
@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_camera_picture_comes_upright_and_is_kept_without_its_metadata(data, kind):
    picture = pictures.open_picture(data)
    assert picture.size == (64, 96)
    assert picture.getpixel((50, 10)) == pytest.approx((255, 0, 0), abs=30)
    assert b"Cameraworks" in data
    assert b"Cameraworks" not in pictures.encode(Image.open(io.BytesIO(data)), kind)


@pytest.mark.parametrize(
    ("picture", "grey"),
    [
        (Image.new("RGBA", (9, 9), (0, 0, 0, 0)), 255),
        (Image.new("LA", (9, 9), (0, 128)), 127),
        (Image.fromarray(np.full((9, 9), 100 * 257, np.uint16)), 100),
        (Image.new("1", (9, 9), 1), 255),
    ],
)
def test_any_png_is_seen_as_on_white_paper(picture, grey):
    assert pictures.open_picture(saved(picture, "PNG")).getpixel((4, 4)) == (grey,) * 3


def test_a_pdf_gives_its_pages_in_order_and_its_scale():
    jpegs = [saved(Image.new("L", (200, 100), grey), "JPEG") for grey in (0, 100, 200)]
    pages = list(pictures.open_pages(pictures.bind(jpegs)))
    assert [page.getpixel((9, 9))[0] for page in pages] == [0, 100, 200]
    assert pages[0].info["px_per_mm"] == pytest.approx(300 / 25.4)


def test_one_picture_is_taken_from_a_two_sided_scan_but_not_from_two_sheets():
    front, back = saved(flag(), "JPEG"), saved(Image.new("L", (96, 64), 245), "JPEG")
    for pages in ([front, back], [back, front]):
        assert pictures.open_picture(pictures.bind(pages)).getpixel((9, 9))[1] < 30
    with pytest.raises(pictures.PictureError, match="several pages"):
        pictures.open_picture(pictures.bind([front, back, front]))


def test_what_is_too_large_is_refused_before_it_is_decoded(monkeypatch):
    huge = saved(Image.new("1", (8000, 7501)), "PNG")
    inside_pdf = saved(Image.new("1", (8000, 7501)), "PDF", resolution=600)
    long = pictures.bind([saved(flag(), "JPEG")] * 65)
    monkeypatch.setattr("PIL.ImageFile.ImageFile.load", pytest.fail)
    monkeypatch.setattr("pypdfium2.PdfPage.render", pytest.fail)
    for data, message in ((huge, "limit is 60"), (inside_pdf, "limit is 60"), (long, "65 pages")):
        with pytest.raises(pictures.PictureError, match=message):
            next(pictures.open_pages(data))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a JPEG"),
        (saved(flag(), "GIF"), "not a JPEG"),
        (turned_jpeg()[:-40], "incomplete"),
        (b"%PDF-1.7 and nothing more", "damaged or has a password"),
    ],
)
def test_a_bad_file_is_told_why(data, message):
    with pytest.raises(pictures.PictureError, match=message):
        pictures.open_picture(data)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.sampled_from(["JPEG", "PNG", "PDF"]), st.floats(0, 1), st.binary(min_size=1, max_size=8))
def test_any_damage_gives_a_picture_or_a_message(kind, where, damage):
    data = saved(flag(), kind)
    at = int(where * len(data))
    with contextlib.suppress(pictures.PictureError):
        assert (
            pictures.open_picture(data[:at] + damage + data[at + len(damage) :], 64).mode == "RGB"
        )
