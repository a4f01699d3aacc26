"""Guiding the owner, in words, to a view that reads well."""

from collections.abc import Iterable, Iterator

from calibration.lens import Lens
from gemji.cameras import Stall
from gemji.config.calibration import load_corners
from gemji.config.damage import unless_damaged
from gemji.config.lesson import load_lesson
from gemji.wording.obstacles import in_writing
from vision.aiming import Problem, ViewAdvice, advise, corners_fit, tile_pixels
from vision.frames import Frame, Picture
from vision.gemmea.watcher import shows_kit
from vision.still import Still, read_picture

PAUSE_SECONDS = 1.0


def guidance(picture: Picture, lens: Lens | None) -> tuple[str, list[str]]:
    """What is seen, and what to change, the most pressing first."""
    lesson, corners = unless_damaged(load_lesson), unless_damaged(load_corners)
    straight = lens.straighten(picture) if lens else picture
    still, advice = read_picture(straight, lesson=lesson), []
    if by_hand := corners and corners.grid(picture, lens):
        if corners_fit(by_hand, still):
            still = read_picture(straight, lesson=lesson, grid=by_hand)
        else:
            advice.append(ViewAdvice(Problem.CORNERS))
    advice += advise(straight, still)
    seen = "The printed board is in view." if shows_kit(picture) else _tiles_seen(still)
    return seen, [in_writing(each) for each in advice]


def _tiles_seen(still: Still) -> str:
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
