"""A player who sits south of a Maze map, and makes the referee's moves from its words alone."""

import re

from benchmarks.opponent import greedy
from benchmarks.scripts import CALM, maze_script
from gemji.history.log_writer import LogWriter
from gemji.history.recorder import Recorder
from gemji.live.announcer import Announcer
from gemji.live.assistant import Assistant
from gemji.live.loop import Loop
from referee.games.maze.moves import Pass, Walk, Wall
from referee.games.maze.rules import Maze
from referee.pieces import Cell, Colour, Sides, Standing, Tile

NUMBERS = {"One": 1, "Two": 2, "Three": 3, "Four": 4}
STEPS = {
    "away from you": (0, 1),
    "toward you": (0, -1),
    "to your left": (-1, 0),
    "to your right": (1, 0),
}


def solo_loop(watcher, folder, settings, follower):
    """Returns the loop, its logbook, and the list that gets each moment."""
    log_writer, moments = LogWriter(folder), []
    announcer = Announcer([moments.append], settings.speech)
    assistant = Assistant(follower, settings, batch=True)
    return (
        Loop(watcher, follower, Recorder(log_writer, 0), announcer, 0.0, assistant),
        log_writer,
        moments,
    )


class Person:
    """Cells are named from their own seat, whatever the referee calls them."""

    def __init__(self, seed, player):
        self.script, self.player = maze_script(seed, CALM), player
        setup = self.script.setup.with_options(start="g1" if player == 1 else "a7")
        self.game, self.piles = [Maze.opening(setup)], dict(self.script.piles)

    @property
    def position(self):
        return self.game[-1]

    def next_move(self, moments):
        if self.position.to_move == self.player:
            return greedy(self.position, self.game)
        said = [m.announcement.sentence for m in moments if m.announcement.phrases]
        return self.understood(said[-1]) if said[-1].startswith("Please") else Pass()

    def understood(self, sentence):
        cell = self._start(sentence)
        end = cell
        for number, way in re.findall(rf"({'|'.join(NUMBERS)}) ({'|'.join(STEPS)})", sentence):
            end = end.shifted(*(NUMBERS[number] * step for step in STEPS[way]))
        return (
            Wall(end)
            if "wall" in sentence
            else Walk(cell, None if "off the map" in sentence else end)
        )

    def _start(self, sentence):
        if corner := re.search(r"the (near|far) corner, on your (left|right)", sentence):
            return Cell(6 * (corner[2] == "right"), 6 * (corner[1] == "far"))
        if "middle tile" in sentence:
            return Cell(3, 3)
        if "at home" in sentence:
            return Cell(0, 6)
        pawns = sorted(set(self.position.pawns[2 - self.player]), key=lambda c: (c.row, c.column))
        if "nearest you" in sentence or "farthest" in sentence:
            row = pawns[0 if "nearest" in sentence else -1].row
            pawns = [pawn for pawn in pawns if pawn.row == row]
        if side := re.search(r"on the (left|right)", sentence):
            return pawns[0 if side[1] == "left" else -1]
        (pawn,) = pawns[1:-1] if "in the middle" in sentence else pawns
        return pawn

    def laid(self, move):
        """The piles with the move made, legal or not."""
        piles = dict(self.piles)
        if isinstance(move, Wall):
            wall = Tile(Colour.WHITE, Sides.N | Sides.S)
            return piles | {move.cell: (*piles[move.cell], wall)}
        *below, pawns = piles[move.start]
        piles[move.start] = (*below, *[Standing(pawns.count - 1)] * (pawns.count > 1))
        return piles | {move.end: (*piles[move.end], Standing())} if move.end else piles

    def make(self, move):
        """Raises IllegalMoveError, so a move that was badly chosen or badly told fails the test."""
        self.game.append(self.position.play(move))
        if not isinstance(move, Pass):
            self.piles = self.laid(move)
