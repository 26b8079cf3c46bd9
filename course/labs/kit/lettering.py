"""Writing a figure's changing text with Pillow, which is many times as quick as Matplotlib."""

from functools import cache

from matplotlib.artist import Artist
from matplotlib.colors import to_hex
from matplotlib.font_manager import findfont
from matplotlib.text import Text
from PIL import Image, ImageDraw, ImageFont

ACROSS = {"left": "l", "center": "m", "right": "r"}
DOWN = {"center": "m", "baseline": "s"}
LINE_SPACING = 1.2

_font = cache(ImageFont.truetype)


def is_plain_text(artist: Artist) -> bool:
    """Whether `write` can show it as Matplotlib would."""
    return (
        type(artist) is Text
        and artist.get_verticalalignment() in DOWN
        and artist.get_alpha() is None
        and not (artist.get_rotation() or artist.get_bbox_patch() or artist.get_path_effects())
        and not (artist.get_wrap() or artist.get_clip_on() or "$" in artist.get_text())
    )


def write(text: Text, picture: Image.Image, dpi: float) -> None:
    if not (text.get_visible() and text.get_text()):
        return
    face, lines = text.get_fontproperties(), text.get_text().split("\n")
    font = _font(str(findfont(face)), face.get_size_in_points() * dpi / 72)
    across, down = ACROSS[text.get_horizontalalignment()], DOWN[text.get_verticalalignment()]
    x, y = text.get_transform().transform(text.get_unitless_position())
    anchored_line = (len(lines) - 1) / (2 if down == "m" else 1)
    for row, line in enumerate(lines):
        place = (
            round(x),
            round(picture.height - y + (row - anchored_line) * LINE_SPACING * font.size),
        )
        ImageDraw.Draw(picture).text(place, line, to_hex(text.get_color()), font, across + down)
