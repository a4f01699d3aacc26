"""Guiding the owner, in words, to a view that reads well."""

from collections.abc import Iterable, Iterator

from gemji.cameras import Stall
from vision.aiming import NARROWEST_TILE_PIXELS, Problem, ViewAdvice, tile_pixels
from vision.frames import Frame, Picture
from vision.still import Still

PAUSE_SECONDS = 1.0

WORDS = {
    Problem.DARK: "Too dark. Switch on a lamp, or uncover the lens.",
    Problem.BRIGHT: "Too bright. Dim the light, or use a lighter table or cloth.",
    Problem.BLURRED: "Out of focus. Focus or wipe the lens, or raise the camera.",
    Problem.NO_BOARD: "No board in view. Lay a few tiles side by side under the camera.",
    Problem.CUT_OFF: (
        "The board is cut off, or nearly, at the {places} of the picture."
        " Move it inward, or raise the camera."
    ),
    Problem.FAR: (
        f"Too far: tiles should be at least {NARROWEST_TILE_PIXELS} pixels wide."
        " Bring the camera closer."
    ),
    Problem.STEEP: "The camera looks from too far to one side. Move it over the board.",
    Problem.GLARE: "Glare at the {places} of the picture. Move the lamp aside, or shade it.",
    Problem.FLAT_LIGHT: "The strokes are faint. Light from low at one side would help.",
    Problem.UNSURE: (
        "Some tiles at the {places} of the picture are hard to read. Try other light, or"
        " `gemji teach`."
    ),
}


def in_words(advice: ViewAdvice) -> str:
    return WORDS[advice.problem].format(places=" and ".join(advice.places))


def summary(still: Still) -> str:
    width = tile_pixels(still)
    if width is None:
        return "Tiles seen: 0."
    return f"Tiles seen: {len(still.board.pieces)}. Cells are {width:.0f} pixels wide."


def glances(frames: Iterable[Frame | Stall]) -> Iterator[Picture | Stall]:
    """A picture after each pause, or the first of a film too short for one.

    The pause starts when the caller comes back, so a camera's stale frames are read and dropped.
    """
    due: float | None = None
    first: Picture | None = None
    given = False
    for frame in frames:
        if isinstance(frame, Stall):
            yield frame
        elif due is None:
            due, first = frame.seconds + PAUSE_SECONDS, frame.picture
        elif frame.seconds >= due:
            yield frame.picture
            due, given = None, True
    if not given and first is not None:
        yield first
