"""What a habit may change, from the choice of game to the last frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from benchmarks.filming import SEATS, Manner, Seats
from benchmarks.scripts import Mishaps, Script, maze_script, roots_script
from models.synthetic.paint import Array, Rng
from models.synthetic.rooms import Room
from referee.pieces import Colour


@dataclass
class ScenePlan:
    """What is settled before a game is scripted."""

    game: str
    printed: tuple[int, int] | None
    """The columns and rows of the grid under the tiles."""
    mishaps: Mishaps
    moves: int | None = None
    """None: to the end."""
    seats: Seats = tuple(SEATS[2])
    colours: tuple[Colour, ...] = tuple(Colour)
    cell_tiles: float | None = None
    """A cell's width in tiles, where the grid does not fit them."""
    tilt_degrees: tuple[float, float] = (0, 25)
    most_pitch: float = np.inf
    """Pixels to a cell."""
    pause_seconds: tuple[float, float] = (1.4, 2.4)
    troubles: Sequence[str] = ()

    def expect(self, **mishaps: Any) -> None:
        self.mishaps = replace(self.mishaps, **mishaps)

    def script(self, rng: Rng) -> Script:
        seed = int(rng.integers(1 << 30))
        if self.game == "maze":
            return maze_script(seed, self.mishaps, self.moves)
        free = self.printed != (5, 5)
        return roots_script(seed, len(self.seats), free, self.mishaps, self.moves, self.colours)


@dataclass(frozen=True)
class Area:
    """The part of the table that the game takes, in cells."""

    centre: Array
    half: Array
    """Half its width and depth."""
    tile_width: float

    def beyond(self, toward: Array | tuple[float, float], tiles: float) -> Array:
        """So many tiles past its edge, straight out from the middle."""
        way = np.asarray(toward) / np.linalg.norm(toward)
        edge = 1 / np.max(np.abs(way) / self.half)
        return np.asarray(self.centre + way * (edge + tiles * self.tile_width))

    def with_margin(self, cells: float) -> list[Array]:
        """Its four corners."""
        return [self.centre + (self.half + cells) * (x, y) for x in (-1, 1) for y in (-1, 1)]


class Habit(Manner):
    """One is made for each scene, so it may remember what it has done."""

    def __init__(self, rng: Rng) -> None:
        self.rng = rng

    def plan(self, plan: ScenePlan) -> None:
        """Before the game is scripted."""

    def recast(self, script: Script) -> Script:
        return script

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        """Chooses its places on the table, and gives those that the camera must take in."""
        return []

    def furnish(self, room: Room) -> Room:
        return room
