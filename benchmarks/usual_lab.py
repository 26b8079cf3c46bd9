"""The labs' baseline. It runs in a kernel, so it imports nothing that changes how figures show."""

from unittest import mock

import matplotlib.pyplot as plt
from ipywidgets import interact

from course.catalogue import find_lab


def with_interact(name, **inputs):
    """The same experiment and drawing as people usually write it."""
    # People call their model as it is. The patch lasts until the first picture has been drawn.
    with mock.patch("course.labs.kit.attention.traced", lambda function: function):
        _interact(find_lab(name)(**inputs))


def _interact(lab):
    def redraw(**settings):
        run = lab.simulate_plainly(**settings)
        lab.moving_artists.clear()
        lab.set_up(plt.figure(figsize=lab.size))
        lab.draw(run, [])
        plt.show()
        print(lab.describe(run))

    interact(redraw, **lab.controls())
