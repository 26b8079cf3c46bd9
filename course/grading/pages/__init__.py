"""The pages that people read: feedback, the class report, and Formgrader's view of a notebook."""

from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"
