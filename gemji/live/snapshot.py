"""What the loop has before it, as a frozen value that other threads may read."""

from dataclasses import dataclass

from calibration.grid import Grid
from referee.following import Choices
from referee.placement import Placement
from vision.frames import Picture


@dataclass(frozen=True)
class Progress:
    """Of a lesson."""

    taken: int
    """How many layouts."""
    under_way: bool = True
    outcome: str = ""


@dataclass(frozen=True)
class Snapshot:
    choices: Choices
    picture: Picture | None = None
    """As the camera gave it, and None while it is away. Never draw on it."""
    grid: Grid | None = None
    placement: Placement | None = None
    names: tuple[str, ...] = ()
    """For the next game."""
    refusal: str = ""
    """Why the latest order was not carried out."""
    lesson: Progress | None = None
    paused: bool = False
