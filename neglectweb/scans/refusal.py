"""Why a picture is not read."""

from typing import Literal

from PIL import Image

from neglectweb.pictures import PictureError

Reason = Literal[
    "other_sheet",
    "other_form",
    "mirrored",
    "which_way_up",
    "cut_off",
    "covered",
    "too_poor",
    "no_figures",
]

MESSAGES: dict[Reason, str] = {
    "other_sheet": (
        "This sheet was not found in the picture. It may be another sheet, or too blurred, too "
        "small or too much hidden to recognise."
    ),
    "other_form": "This is another form: the code in its corners is not that of the chosen sheet.",
    "mirrored": (
        "This is a mirror image, which would swap left and right. Use the rear camera, or turn "
        "off mirroring."
    ),
    "which_way_up": "This sheet looks the same upside down, so left cannot be told from right.",
    "cut_off": "Part of the sheet is cut off{where}. Take it again with the whole page in view.",
    "covered": (
        "Part of the sheet cannot be seen{where}: it is covered, folded or lost in glare. Take it "
        "again with the whole page clear."
    ),
    "no_figures": (
        "Photographs of this sheet cannot be read: its blank picture has too few separate figures, "
        "or its targets are not on them."
    ),
    "too_poor": (
        "The picture is too blurred, small or dark to show a faint mark. Take it again, closer "
        "and in better light."
    ),
}


class RefusalError(PictureError):
    """The picture opened, but reading it could give a wrong result."""

    def __init__(self, reason: Reason, where: str = "") -> None:
        super().__init__(MESSAGES[reason].format(where=f" {where}" if where else ""))
        self.reason = reason


class OrientationError(RefusalError):
    """The sheet looks the same upside down. `choices` shows it straightened both ways."""

    def __init__(self, choices: list[Image.Image]) -> None:
        super().__init__("which_way_up")
        self.choices = choices
