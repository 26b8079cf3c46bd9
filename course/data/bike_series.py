"""The bike rentals as an unbroken hourly series."""

import numpy as np
from numpy.typing import NDArray

from course.data.bundled import bikeshare

HOURS_IN_YEAR = 365 * 24


def hourly_rentals() -> NDArray[np.float32]:
    """Rentals in each of the 8,760 hours of 2011, so that 168 places back is one week back.

    The table has no row with a count of zero. The 115 hours that it leaves out are given zero.
    """
    table = bikeshare()
    rentals = np.zeros(HOURS_IN_YEAR, dtype="float32")
    rentals[(table["day"] - 1) * 24 + table["hr"]] = table["bikers"]
    return rentals
