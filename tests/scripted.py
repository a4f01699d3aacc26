"""A stand-in for the watcher that sees what a script says, and a game of Roots for it to see.

Run as a module, it is `gemji watch` with these eyes: FILM LOG [--resume] [--batch].
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from calibration.grid import Grid
from gemji.config.settings import Settings
from gemji.live import run
from gemji.live.options import WatchOptions
from referee.following import Choices
from referee.notation import parse_cell
from referee.pieces import Arm, Board, Cell, Colour, Extent, Sides, Tile

GRID = Grid.square((240, 240), 30, 0)
PICTURE = np.zeros((480, 480, 3), np.uint8)
SOUTH, NORTH = 180.0, 0.0
FRAMES_PER_SECOND = 10

# Each second, a hand from one side lays a tile or lifts one.
GAME = [
    (SOUTH, "a1 NE"),
    (NORTH, "b1 N"),
    (NORTH, "b1 lifted"),
    (NORTH, "b1 W"),
    (SOUTH, "a2 NS"),
    (NORTH, "a3 S"),
    (SOUTH, "c1 NE"),
    (NORTH, "d1 W"),
    (SOUTH, "c2 NS"),
    (NORTH, "c3 S"),
    (SOUTH, "a4 NE"),
    (NORTH, "b4 W"),
    (SOUTH, "c4 NE"),
    (NORTH, "d4 W"),
    (SOUTH, "d3 ES"),
]
SECONDS = len(GAME) + 3


class ScriptedEyes:
    busy = blind = False

    def __init__(self, script=GAME, grid=GRID):
        self.script, self.grid = script, grid
        self._done, self._pieces = None, {}

    def see(self, frame):
        done = min(int(frame.seconds), len(self.script))
        if done == self._done:
            return None
        pieces = {}
        for _, deed in self.script[:done]:
            name, face = deed.split()
            pieces.pop(parse_cell(name), None)
            if face != "lifted":
                pieces[parse_cell(name)] = Tile(Colour.WHITE, Sides.from_letters(face))
        changed = frozenset(cell for cell, _ in pieces.items() ^ self._pieces.items())
        seen = self.script[done if self._done is None else self._done : done]
        arms = tuple(Arm(side, frozenset({parse_cell(deed[:2])})) for side, deed in seen)
        self._done, self._pieces = done, pieces
        return Board(pieces, grid=Extent(Cell(0, 0), 5, 5), arms=arms, changed=changed)


def blank_film(path, seconds=SECONDS):
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"MJPG"), FRAMES_PER_SECOND, PICTURE.shape[1::-1]
    )
    for _ in range(int(seconds * FRAMES_PER_SECOND)):
        writer.write(PICTURE)
    writer.release()
    return path


def watch(film, log=None, *, resume=False, batch=True, watcher=ScriptedEyes, **settings):
    """Returns the grid that the eyes were opened with."""
    given = []

    def open_watcher(picture, grid):
        given.append(grid)
        return watcher()

    settings = Settings(source=str(film), **{"speaker": "none", **settings})
    run.referee_table(WatchOptions(settings, Choices("roots"), log, resume, batch), open_watcher)
    return given[0]


if __name__ == "__main__":
    watch(
        sys.argv[1], Path(sys.argv[2]), resume="--resume" in sys.argv, batch="--batch" in sys.argv
    )
