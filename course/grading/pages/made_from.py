"""A page carries a digest of what it was made from, so that it is made again only if need be."""

from collections.abc import Iterable
from pathlib import Path

from course.execution.fingerprint import folder_digest
from course.grading.marks.marksheet import Marksheet
from course.grading.marks.totals import Entry
from course.support.digests import digest_of

PAGES = Path(__file__).parent
PAGES_DIGEST = folder_digest(PAGES)


def marks_digest(sheet: Marksheet, entries: Iterable[Entry]) -> str:
    sealed = [(entry, entry.outcome and entry.outcome.seal) for entry in entries]
    return digest_of(sealed, sheet.title, sheet.scheme.digest, PAGES_DIGEST)


def report_digest(sheet: Marksheet, entries: Iterable[Entry]) -> str:
    """Comparing work also reads the source's prose and solutions, on which no mark rests."""
    sources = [each.path.read_bytes() for each in sheet.scheme.templates.values()]
    comparing = folder_digest(PAGES.with_name("copying"))
    return digest_of(marks_digest(sheet, entries), sources, comparing)


def is_made_from(page: Path, digest: str) -> bool:
    return page.is_file() and digest.encode() in page.read_bytes()
