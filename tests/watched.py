"""A drawn table with two players, and a watcher over it."""

from dataclasses import replace

import cv2
import numpy as np

from models.synthetic.film import Shoot, Stop
from referee.pieces import Cell, Colour, Sides, Tile
from tests.rooms import clear_room
from vision.frames import Frame
from vision.watcher import Watcher

RATE = 10


def confetti(rng, shape, _pitch):
    return cv2.resize(rng.uniform(20, 235, (60, 60, 3)).astype(np.uint8), shape[::-1])


class Table:
    def __init__(
        self, stacks, printed=None, loose=None, spares=(), wide=False, width=None, **options
    ):
        """`spares` are places of tiles that lie square; `width` is a tile's, in cells."""
        cells, size = ([Cell(-6, -2), Cell(10, 6)], (800, 450)) if wide else ((5, 5), (480, 360))
        rng, self.room = clear_room(cells, size, printed=printed)
        if width:
            self.room = replace(self.room, stage=replace(self.room.stage, tile_width=width))
        self.shoot = Shoot(rng, self.room.stage, self.room.sensor, RATE)
        self.south, self.north = self.shoot.seat((0, -1)), self.shoot.seat((0, 1))
        self.watcher, self.seen = Watcher(**options), []
        self.shoot.lay(stacks)
        if loose:
            self.shoot.drop_loose(loose)
        for at in spares:
            self.put(at)
        self.first = self.after()

    def put(self, at):
        """A tile that is no part of the game, with a face of its own."""
        count = len(self.shoot.spares)
        tile = Tile(list(Colour)[count % 2], Sides(1 + count * 7 % 14))
        slab = self.room.stage.loose(np.random.default_rng(count), np.array(at, float), tile)
        self.shoot.spares.append(replace(slab, angle=0))

    def put_aside(self, player, at):
        return self.after(self.shoot.visit(player, [Stop(at, 0.25, lambda: self.put(at))]), 1)

    def play(self, player, stacks):
        """Lays the last of the `stacks`."""
        return self.after(self.shoot.reach(player, [list(stacks)[-1]], stacks), 1)

    def spread_cloth(self, seed, pattern=confetti):
        """A busy one, under everything; the clock runs on."""
        stage, frames, rng = self.room.stage, self.shoot.frames, np.random.default_rng(seed)
        top = pattern(rng, stage.view.shape, stage.view.pitch)
        self.shoot = Shoot(rng, replace(stage, top=top), self.room.sensor, RATE)
        self.shoot.frames = frames

    def boards(self, pictures):
        seen = (self.watcher.see(Frame(picture, self.shoot.seconds)) for picture in pictures)
        boards = [board for board in seen if board]
        self.seen += boards
        return boards

    def after(self, happening=(), seconds=2):
        for board in self.boards(happening) + self.boards(self.shoot.wait(seconds)):
            self.latest = board
        return self.latest
