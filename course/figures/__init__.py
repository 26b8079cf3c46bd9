"""Showing figures with alt text. Each lesson draws its own, in its `figures.py`."""

import base64
import html
import io
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def show(alt: str, figure: "Figure | None" = None) -> None:
    """Like `plt.show()`, with a description for readers who cannot see the figure."""
    import matplotlib.pyplot as plt
    from IPython.display import display

    if figure is None and not plt.get_fignums():
        return  # The student's own plotting function has shown it already.
    figure = figure or plt.gcf()
    png = io.BytesIO()
    figure.savefig(png, format="png", bbox_inches="tight", facecolor="white")
    plt.close(figure)
    display(picture_bundle(png.getvalue(), alt), raw=True)


def picture_bundle(
    picture: bytes, alt: str, kind: str = "course-figure", mime_type: str = "image/png"
) -> dict[str, Any]:
    """Only HTML can carry alt text; the bare picture serves notebooks that are not yet trusted."""
    return {
        "text/html": image_tag(picture, alt, kind, mime_type),
        mime_type: base64.b64encode(picture).decode(),
        "text/plain": f"<Figure: {alt}>",
    }


def image_tag(picture: bytes, alt: str, kind: str, mime_type: str) -> str:
    return (
        f'<img class="{kind}" alt="{html.escape(alt)}" decoding="sync" '
        'style="max-width:100%;height:auto;border-radius:4px;display:block" '
        f'src="data:{mime_type};base64,{base64.b64encode(picture).decode()}">'
    )
