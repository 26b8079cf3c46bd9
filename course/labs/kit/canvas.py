"""Redrawing only what moves."""

import io
from collections.abc import Sequence
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from course.labs.kit.lab import Lab
from course.labs.kit.lettering import is_plain_text, write

# Encoding a PNG would take longer than simulating and drawing together.
MIME_TYPE = "image/jpeg"


class Canvas:
    """A lab's figure, with its axes and labels rendered once and kept as pixels."""

    def __init__(self, lab: Lab[Any]) -> None:
        self._lab = lab
        self._figure = Figure(figsize=lab.size, dpi=100, layout="constrained", facecolor="white")
        self._agg: Any = FigureCanvasAgg(self._figure)
        lab.set_up(self._figure)
        for artist in lab.moving_artists:
            artist.set_animated(True)
        self._agg.draw()
        self._figure.set_layout_engine("none")
        # Matplotlib paints some artists, images among them, even when they are marked as animated.
        shown = [artist for artist in lab.moving_artists if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        self._agg.draw()
        self._background = self._agg.copy_from_bbox(self._figure.bbox)
        for artist in shown:
            artist.set_visible(True)

    def picture(self, run: Any, earlier: Sequence[Any]) -> bytes:
        self._lab.draw(run, earlier)
        self._agg.restore_region(self._background)
        texts: list[Any] = []
        for artist in sorted(self._lab.moving_artists, key=lambda artist: artist.get_zorder()):
            if is_plain_text(artist):
                texts.append(artist)
            else:
                self._figure.draw_artist(artist)
        size, pixels = self._agg.get_width_height(), self._agg.buffer_rgba()
        picture = Image.frombytes("RGB", size, pixels, "raw", "RGBX")
        for text in texts:
            write(text, picture, self._figure.dpi)
        encoded = io.BytesIO()
        picture.save(encoded, format="jpeg", quality=90, subsampling=0)
        return encoded.getvalue()
