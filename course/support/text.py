"""Text that has come from a notebook."""


def storable(text: str) -> str:
    """JSON lets a notebook hold half of a surrogate pair, which no file or response can."""
    return str.encode(text, errors="replace").decode()
