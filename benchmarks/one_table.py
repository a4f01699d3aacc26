"""A family's evening at one ordinary table, where game follows game."""

from dataclasses import replace

import numpy as np

from benchmarks.evening import RATE, SIZE, Evening
from benchmarks.filming import TROUBLES, Filming, framed_cells
from benchmarks.habits.catalogue import made
from benchmarks.habits.habit import Area, ScenePlan
from benchmarks.habits.laying import LinedCloth
from benchmarks.habits.players import MapLaid, stand_the_pawns, swept
from benchmarks.habits.scenes import random_plan, staged
from benchmarks.habits.spare_tiles import DealtHands, Stock
from benchmarks.scripts import Mishaps, Script, maze_script
from models.synthetic import mats
from models.synthetic.designs import CONTRAST_FINISHES
from models.synthetic.film import Frames
from models.synthetic.paint import Array, Rng, pick
from models.synthetic.rooms import Room
from referee.commands import Command, NewGame
from referee.games.maze.paths import SIZE as MAP_SIZE

CHOICES = (("", "", "cloth", "lined"), ("", "", "sway", "tremble"), ("", "", "heads"))
"""An evening has one of each: for its table, its camera's mount and its players."""
PAUSE_SECONDS = (2.0, 2.6)
SHEET_CELL_TILES = (1.03, 1.1, 1.25)
GIVEN_UP_AFTER = 14
"""Moves."""


class OneTable(Evening):
    """Each sitting is a whole evening, with printed strokes, on a top of the commoner kinds."""

    def staged(self, number: int) -> tuple[Filming, str, str, tuple[str, ...]]:
        rng = np.random.default_rng([self.seed, number])
        plan, stock = random_plan(rng, "maze", Mishaps()), Stock(rng, heap=rng.random() < 0.5)
        plan.pause_seconds = PAUSE_SECONDS
        names = [name for choice in CHOICES if (name := pick(rng, choice))]
        habits = [LinedCloth(rng) if name == "lined" else made(rng, [name])[0] for name in names]
        on_a_sheet = self.seed % 2 != number % 2 and not {"cloth", "lined"} & {*names}
        chosen = (self.seed + number) % 3 == 0
        presses = self._presses if chosen else []
        habits += [stock, _GameAfterGame(rng, stock, on_a_sheet, presses)]
        names += ["sheet"] * on_a_sheet + ["chosen"] * chosen
        filming = staged(rng, plan, habits, pick(rng, CONTRAST_FINISHES), SIZE, RATE, False)
        return filming, "both", "contrast", tuple(names)


class _GameAfterGame(MapLaid):
    """Roots; Maze, and a rematch on that map which is given up; and Roots again.

    Each is set up and cleared away in view, and has its share of the troubles.
    """

    def __init__(self, rng: Rng, stock: Stock, on_a_sheet: bool, presses: list[Command]) -> None:
        """`presses` takes the choice of each game, made while the last is still on the table."""
        super().__init__(rng)
        self._on_a_sheet, self._presses = on_a_sheet, presses
        self._stock, self._hands = stock, DealtHands(rng, standing=rng.random() < 0.3)
        self._troubles = [part.tolist() for part in np.array_split(rng.permutation(TROUBLES), 4)]
        self._map = int(rng.integers(1 << 30))

    def plan(self, plan: ScenePlan) -> None:
        self._roots = replace(plan, game="roots", printed=(5, 5) if self._on_a_sheet else None)
        plan.troubles = TROUBLES  # The camera is aimed to allow for them.

    def recast(self, script: Script) -> Script:
        return maze_script(self._map, Mishaps())

    def claim(self, plan: ScenePlan, area: Area) -> list[Array]:
        return self._hands.claim(self._roots, area)

    def furnish(self, room: Room) -> Room:
        """The printed grid of Roots stays all evening, and the map is laid anyhow on top."""
        if not self._on_a_sheet:
            return room
        rng, middle = self.rng, self.rng.normal(MAP_SIZE // 2, 0.3, 2)
        sheet = mats.grid(rng, 5, 5, room.stage.view.pitch)
        sheet = sheet.moved(middle, pick(rng, SHEET_CELL_TILES), rng.normal(0, 0.1))
        return replace(room, stage=replace(room.stage, mat=sheet))

    def prepare(self, filming: Filming) -> Frames:
        self._presses.append(NewGame("roots"))
        yield from self._play_roots(filming)
        self._presses.append(NewGame("maze"))
        self._hands.gather(filming)
        yield from self._clear(filming)
        filming.shoot.pose = np.eye(3)
        yield from super().prepare(filming)
        filming.troubles = self._troubles.pop()

    def afterwards(self, filming: Filming) -> Frames:
        self._presses.append(NewGame("maze"))
        yield from self._bare_the_map(filming)
        yield from stand_the_pawns(filming)
        filming.troubles = self._troubles.pop()
        yield from filming.play(maze_script(self._map, Mishaps(), GIVEN_UP_AFTER, rematch=1))
        self._presses.append(NewGame("roots"))
        yield from self._clear(filming)
        yield from self._play_roots(filming)

    def _play_roots(self, filming: Filming) -> Frames:
        script, maze, manners = self._roots.script(self.rng), filming.script, filming.manners
        cells, _ = framed_cells(script)
        spare = MAP_SIZE - 1 - np.max(cells, axis=0) - np.min(cells, axis=0)
        sheet = filming.room.stage.mat
        filming.script = script if sheet else script.shifted(*(spare // 2).tolist())
        filming.shoot.pose = sheet.to_table if sheet else np.eye(3)
        filming.manners, filming.troubles = [*manners, self._hands], self._troubles.pop()
        yield from self._hands.deal(filming)
        yield from filming.play(filming.script)
        filming.script, filming.manners = maze, manners

    def _clear(self, filming: Filming) -> Frames:
        way = self.rng.normal(size=2)
        cells = sorted(filming.piles, key=lambda cell: way @ cell)
        yield from swept(self.rng, filming, cells, self._stock)

    def _bare_the_map(self, filming: Filming) -> Frames:
        """One to three pieces at a time."""
        cells = [cell for cell, pile in sorted(filming.piles.items()) if pile[1:]]
        cells = [cells[index] for index in self.rng.permutation(len(cells))]
        while cells:
            count, left, stops = self.rng.integers(1, 4), filming.piles, []
            for cell in cells[:count]:
                left = {**left, cell: left[cell][:1]}
                stops.append(filming.stop(cell, left))
            del cells[:count]
            yield from filming.shoot.visit(pick(self.rng, filming.players), stops)
            yield from filming.shoot.wait(self.rng.uniform(0.6, 1.6))
