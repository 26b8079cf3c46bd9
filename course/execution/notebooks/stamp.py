"""What a released notebook's metadata says about the releases before it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from course.support.digests import digest_of

Texts = Mapping[str, str]
"""Each cell's name, and a digest of its text."""


@dataclass(frozen=True)
class Since:
    """How the notebook has changed since one earlier release."""

    release: str = ""
    """That release's id, hashed again so that no student can copy it into their own stamp."""
    new: Sequence[str] = ()
    changed: Sequence[str] = ()
    """The cells that have other text now, or are gone."""


@dataclass(frozen=True)
class Earlier:
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each cell that has changed or gone, the digests of the texts that it had."""
    releases: Sequence[Since] = ()
    """Oldest first."""
    current: str = ""
    """The id of the release that follows them."""

    @classmethod
    def read(cls, stamp: Mapping[str, Any]) -> "Earlier":
        releases = [Since(**since) for since in stamp.get("supersedes", ())]
        return cls(stamp.get("earlier", {}), releases, stamp.get("release", ""))

    def since(self, release: str) -> Since | None:
        """What a copy of this release lacks, or None if the release is not known."""
        if release and release == self.current:
            return Since()
        return next((each for each in self.releases if each.release == digest_of(release)), None)


def make_stamp(release: str, cells: Texts, history: Mapping[str, Texts]) -> dict[str, Any]:
    """Describe a release to whoever updates a copy. `history` is by id, oldest first."""
    texts: dict[str, set[str]] = {}
    releases = []
    for old_release, old in history.items():
        changed = [name for name in old if old[name] != cells.get(name)]
        for name in changed:
            texts.setdefault(name, set()).add(old[name])
        if old_release != release:
            new = [name for name in cells if name not in old]
            releases.append(asdict(Since(digest_of(old_release), new, changed)))
    stamp = {"release": release, "earlier": {name: sorted(texts[name]) for name in texts}}
    return stamp | {"supersedes": releases} if releases else stamp


def stamp_in(notebook: object) -> dict[str, Any]:
    """A notebook's stamp. It is empty in copies made by 0.1.0, and after some editors."""
    match notebook:
        case {"metadata": {"course": {"release": str()} as stamp}}:
            return dict(stamp)
    return {}
