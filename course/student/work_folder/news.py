"""What the latest start said, kept for the home page: few students read the terminal."""

from pathlib import Path

from course.support.files import write_atomically

NEWS_FILE = ".course-news.txt"


def keep_news(folder: Path, messages: list[str]) -> None:
    if messages:
        write_atomically(folder / NEWS_FILE, "\n".join(messages).encode(errors="replace"))
    else:
        (folder / NEWS_FILE).unlink(missing_ok=True)


def news_in(folder: Path) -> str:
    try:
        return (folder / NEWS_FILE).read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return ""
