"""The course's data sets. `files/CREDITS.md` gives their sources and licences."""

from course.data.bundled import FASHION_CLASSES, FILES, bikeshare, concrete, digits, fashion

__all__ = ["FASHION_CLASSES", "FILES", "bikeshare", "concrete", "digits", "fashion"]
