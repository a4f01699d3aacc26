"""What keeps the referee from its job, and what to do about it."""

from dataclasses import dataclass
from enum import StrEnum

from gemji.wording import common
from gemji.wording.announcements import Announcement, Tone
from gemji.wording.lines import line
from referee.games import GAMES


class Trouble(StrEnum):
    NO_CAMERA = "no-camera"
    BLIND = "blind"


TROUBLES = {Trouble.NO_CAMERA: common.NO_CAMERA, Trouble.BLIND: common.BLIND}
_FILES = {kind: kind for kind in ("settings", "lens", "corners", "lesson")}
_FILES |= {name: game.title for name, game in GAMES.items() if game.defaults}
DAMAGED = {
    kind: line("Damaged file", f"The {name} file is damaged.", "I will go on without it.")
    for kind, name in _FILES.items()
}


@dataclass(frozen=True)
class Obstacle:
    kind: Trouble

    @property
    def told(self) -> Announcement:
        """Its `caption` and its `sentence` are for screens too."""
        words = TROUBLES[self.kind]
        return Announcement(words.said({}), Tone.NOTICE, words.caption, vital=True, idle=words.idle)


def damage_in_words(kind: str) -> Announcement:
    return Announcement(DAMAGED[kind].phrases, Tone.NOTICE, DAMAGED[kind].caption, vital=True)
