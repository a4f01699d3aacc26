"""What keeps the referee from its job, and what to do about it."""

from dataclasses import dataclass

from gemji.wording import common
from gemji.wording.announcements import Announcement, Tone
from gemji.wording.lines import line
from referee.games import GAMES
from vision.aiming import Problem, ViewAdvice

PROBLEMS = {
    Problem.NO_CAMERA: common.NO_CAMERA,
    Problem.BLIND: common.BLIND,
    Problem.FROZEN: line("Picture frozen", "My picture is frozen.", "Please restart the camera."),
    Problem.DARK: line("Too dark", "Too dark.", "Switch on a lamp, or uncover the lens."),
    Problem.BRIGHT: line(
        "Too bright", "Too bright.", "Dim the light, or use a lighter table or cloth."
    ),
    Problem.BLURRED: line(
        "Out of focus", "Out of focus.", "Focus or wipe the lens, or raise the camera."
    ),
    Problem.MIRRORED: line(
        "Picture mirrored",
        "My picture is a mirror image.",
        "Switch on the setting called mirrored, or use the phone's back camera.",
    ),
    Problem.NO_BOARD: line(
        "No board", "No board in view.", "Lay a few tiles side by side under the camera."
    ),
    Problem.NO_GAME: line(
        "No game found",
        "I see tiles being laid, but I can't find the game.",
        "Move spare tiles away from the board, and then press accept.",
    ),
    Problem.CORNERS: line(
        "Check the corners",
        "The corners that were set by hand do not fit this board.",
        "Set them again, or forget them.",
    ),
    Problem.CUT_OFF: line(
        "Board cut off", "The board is cut off.", "Move it inward, or raise the camera."
    ),
    Problem.FAR: line("Too far", "Too far.", "Bring the camera closer to the board."),
    Problem.STEEP: line(
        "Camera too low", "The camera looks from too far to one side.", "Move it over the board."
    ),
    Problem.GLARE: line("Glare", "There is glare.", "Move the lamp aside, or shade it."),
    Problem.FLAT_LIGHT: line(
        "Faint strokes", "The strokes are faint.", "Light from low at one side would help."
    ),
    Problem.UNSURE: line(
        "Hard to read", "Some tiles are hard to read.", "Try other light, or teach me your tiles."
    ),
}
BETTER = line("Thank you", "That is better.")
_FILES = {kind: kind for kind in ("settings", "lens", "corners", "lesson")}
_FILES |= {name: game.title for name, game in GAMES.items() if game.defaults}
DAMAGED = {
    kind: line("Damaged file", f"The {name} file is damaged.", "I will go on without it.")
    for kind, name in _FILES.items()
}


@dataclass(frozen=True)
class Obstacle:
    kind: Problem

    @property
    def told(self) -> Announcement:
        """Its `caption` and its `sentence` are for screens too."""
        words = PROBLEMS[self.kind]
        return Announcement(words.phrases, Tone.NOTICE, words.caption, vital=True, idle=words.idle)


def in_writing(advice: ViewAdvice) -> str:
    """For someone who can see the picture, and so can be told where in it to look."""
    cause, cure = PROBLEMS[advice.problem].phrases
    nearly = ", or nearly," if advice.problem is Problem.CUT_OFF else ""
    place = f"{nearly} at the {' and '.join(advice.places)} of the picture" if advice.places else ""
    return f"{cause.removesuffix('.')}{place}. {cure}"


def damage_in_words(kind: str) -> Announcement:
    return Announcement(DAMAGED[kind].phrases, Tone.NOTICE, DAMAGED[kind].caption, vital=True)
