"""Short digests, for telling whether something has changed."""

import hashlib


def digest_of(*values: object) -> str:
    """A digest of plain values."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]
