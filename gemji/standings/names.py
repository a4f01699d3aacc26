"""Which names mean the same person."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gemji.config import files
from gemji.errors import BadInput

FORMAT = 1
FILE_NAME = "names.json"


def name_key(name: str) -> str:
    """The same for any letter case and spacing."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class Merges:
    """No log is ever rewritten, so a merge can be undone."""

    counted_as: Mapping[str, str] = field(default_factory=dict)
    """For each name that was merged, the name that it was merged into."""

    def resolver(self) -> dict[str, str]:
        """The same by `name_key`, followed to the end where that name was merged in its turn."""
        direct = {name_key(name): into for name, into in self.counted_as.items()}

        def last(name: str) -> str:
            for _ in direct:  # Bounded, as an edited file may go round in a circle.
                name = direct.get(name_key(name), name)
            return name

        return {key: last(into) for key, into in direct.items()}

    def merged(self, name: str, into: str) -> "Merges":
        resolved = self.resolver()
        name, into = (resolved.get(name_key(each), each) for each in (name, into))
        if name_key(name) == name_key(into):
            raise BadInput(f"Those two names already count as one, {into}.")
        return Merges({**self.counted_as, name: into})

    def split(self, name: str) -> "Merges":
        kept = {k: into for k, into in self.counted_as.items() if name_key(k) != name_key(name)}
        if len(kept) == len(self.counted_as):
            raise BadInput(f"{name} has not been merged into another name.")
        return Merges(kept)


def load_merges(folder: Path) -> Merges:
    path = folder / FILE_NAME
    counted_as = (files.load_json(path, FORMAT) or {"merged": {}}).get("merged")
    if not isinstance(counted_as, dict) or not all(type(n) is str for n in counted_as.values()):
        raise BadInput(f"{path} is damaged. Delete it, and merge the names again.")
    return Merges(counted_as)


def save_merges(folder: Path, merges: Merges) -> None:
    files.save_json(folder / FILE_NAME, FORMAT, {"merged": dict(merges.counted_as)})
