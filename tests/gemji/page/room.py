"""The whole referee and its page, over a simulated table. Time passes only when a test says so."""

import queue
import threading
from contextlib import contextmanager

import cv2
import numpy as np

from calibration.grid import Grid
from gemji.cameras import Stall
from gemji.config import paths
from gemji.history import log_format
from referee.notation import parse_cell
from referee.pieces import Cell, Colour, Standing
from referee.placement import Placement
from tests.referee.simulated import Table, tile
from tests.scripted import blank_film
from tests.served import PATIENCE_SECONDS, Reel, served
from vision.frames import Frame

SIZE = 480, 360
GRID = Grid.square((130, 250), 34, 0.2)
FRAME_SECONDS = 0.25
SHADES = {Colour.WHITE: (235, 240, 240), Colour.BLACK: (35, 35, 35)}


class Room(Reel):
    """It is the camera and the watcher too."""

    busy = blind = False
    grid = GRID

    def __init__(self, port, table):
        super().__init__(port)
        self.table, self.misread, self.has_camera = table, {}, True
        self.picture = self._drawn()
        self._seconds, self._boards, self._waits = 0.0, [table.board()], queue.SimpleQueue()

    def frames(self, source):
        while not self.stopping.is_set():
            try:
                seconds, done = self._waits.get(timeout=0.05)
            except queue.Empty:
                seconds, done = 0, self.started
            for _ in range(round(seconds / FRAME_SECONDS)):
                self._seconds += FRAME_SECONDS
                yield self._sight()
            yield self._sight()
            done.set()

    def see(self, frame):
        return self._boards.pop() if self._boards else None

    def wait(self, seconds):
        done = threading.Event()
        self._waits.put((seconds, done))
        assert done.wait(PATIENCE_SECONDS)

    def show(self, piles, player=None, touched=()):
        self.table.piles = dict(piles)
        self.picture = self._drawn()
        arms = [self.table.arm(player, touched)] if player else []
        self._boards.append(self.table.board(arms, misread=self.misread))
        self.wait(4)

    def lay(self, player, move, read_as=None):
        """A tile of Roots, such as `c3 NS`, or `c3` alone to lift it."""
        name, _, strokes = move.partition(" ")
        cell = parse_cell(name)
        self.misread |= {cell: tile(read_as)} if read_as else {}
        self.show(self.table.piles | {cell: (tile(strokes),) * bool(strokes)}, player, [cell])

    def _sight(self):
        if not self.has_camera:
            return Stall(self._seconds, self._seconds, "The camera is unplugged.")
        # No two pictures of a live camera are alike.
        return Frame(self.picture + np.uint8(self._seconds / FRAME_SECONDS % 7), self._seconds)

    def _drawn(self):
        picture = np.full((*SIZE[::-1], 3), (90, 130, 170), np.uint8)
        for cell, pile in self.table.piles.items():
            at = self.table.placement.to_camera(cell)
            for piece in pile:
                middle = GRID.to_picture([at])[0].astype(int)
                if isinstance(piece, Standing):
                    cv2.circle(picture, middle, 10, SHADES[Colour.WHITE], -1)
                    continue
                cv2.fillPoly(picture, [GRID.outline(at).astype(int)], SHADES[piece.colour])
                for side, beside in at.neighbours():
                    if side in piece.turned(self.table.placement.turns).strokes:
                        end = GRID.to_picture([np.add(at, beside) / 2])[0].astype(int)
                        cv2.line(picture, middle, end, (120, 120, 120), 4)
        return picture


@contextmanager
def room(folder, piles=None, *, game=None, port=None, resume=False, turns=0, **settings):
    """With `piles`, the table has a map; without, a printed grid."""
    placement = Placement.joining(Cell(3, 3), Cell(3, 3), turns)
    table = Table(piles=piles, grid=piles is None, placement=placement)
    film, rooms = blank_film(folder / "unwatched.avi", 0.2), []

    def open_room(port):
        rooms.append(Room(port, table))
        return rooms[0]

    with served(film, lambda *_: rooms[0], port, resume, game, open_room, **settings) as opened:
        yield opened


def logged(kind):
    saved = log_format.saved_games(paths.games_folder())
    events = (event for path in saved for event in log_format.read_games(path)[0].events)
    return [event for event in events if event["type"] == kind]
