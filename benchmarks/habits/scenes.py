"""Puts a game, some habits and a random room together, ready to be filmed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from zlib import crc32

import numpy as np

from benchmarks.filming import Filming, framed_cells
from benchmarks.habits.catalogue import made, parse_scene
from benchmarks.habits.habit import Area, Habit, ScenePlan
from benchmarks.scripts import CALM, Mishaps, Script
from models.synthetic.paint import Array, Rng
from models.synthetic.rooms import random_room, zoomed
from models.synthetic.view import CameraView
from referee.pieces import Cell

SHORT = {
    "roots": (8, replace(CALM, fouls_after=(5,), rules=("mismatch", "parity", "disconnected"))),
    "maze": (11, replace(CALM, fouls_after=(8,))),
}
"""The moves and mishaps of a short scene."""
LEAST_CELLS = 5
"""A camera is aimed to take in a whole game, however few tiles come to be laid."""
FILLED_SHARE = (0.82, 0.95)
PAWN_CELLS = 0.8
"""A pawn's height, less a little, as it stands in from the corner."""
KNOCK_CELLS = 0.8
"""The margin that keeps a board in the picture when the camera is knocked or the board slid."""


def short_scene(
    name: str, seed: int, finish: str, size: tuple[int, int], rate: int, held_out: bool = True
) -> Filming:
    """A few moves and a foul."""
    rng, (game, names) = np.random.default_rng([crc32(name.encode()), seed]), parse_scene(name)
    return staged(rng, short_plan(rng, game), made(rng, names), finish, size, rate, held_out)


def short_plan(rng: Rng, game: str) -> ScenePlan:
    moves, mishaps = SHORT[game]
    return random_plan(rng, game, mishaps, moves)


def random_plan(rng: Rng, game: str, mishaps: Mishaps, moves: int | None = None) -> ScenePlan:
    return ScenePlan(
        game, (5, 5) if game == "roots" and rng.random() < 0.5 else None, mishaps, moves
    )


def staged(
    rng: Rng,
    plan: ScenePlan,
    habits: Sequence[Habit],
    finish: str,
    size: tuple[int, int],
    rate: int,
    held_out: bool = True,
) -> Filming:
    for habit in habits:
        habit.plan(plan)
    script, cells = _placed(plan.script(rng), plan.printed)
    for habit in habits:
        script = habit.recast(script)
    low, high = np.min(cells, axis=0), np.max(cells, axis=0)
    tile_width = 1 / plan.cell_tiles if plan.cell_tiles else None
    half = np.maximum(high - low + 1, LEAST_CELLS) / 2
    area = Area((low + high) / 2, half, tile_width or 0.97)
    spots = [spot for habit in habits for spot in habit.claim(plan, area)]
    view = _view(rng, plan, area, spots, size)
    room = random_room(rng, size, cells, finish, printed=plan.printed, held_out=held_out, view=view)
    if tile_width or spots:
        width = min(room.stage.tile_width, area.tile_width)
        room = replace(room, stage=replace(room.stage, tile_width=width))
    for habit in habits:
        room = habit.furnish(room)
    return Filming(
        script,
        room,
        rng,
        rate,
        troubles=plan.troubles,
        pause=lambda _: rng.uniform(*plan.pause_seconds),
        manners=habits,
        seats=plan.seats,
    )


def _placed(script: Script, printed: tuple[int, int] | None) -> tuple[Script, list[Cell]]:
    """A free game is moved to the middle of a larger grid. With the cells that must be seen."""
    cells, fixed = framed_cells(script)
    if fixed or not printed:
        return script, cells
    spare = np.array(printed) - 1 - np.max(cells, axis=0) - np.min(cells, axis=0)
    script = script.shifted(*(spare // 2).tolist())
    return script, [*framed_cells(script)[0], Cell(0, 0), Cell(printed[0] - 1, printed[1] - 1)]


def _view(
    rng: Rng, plan: ScenePlan, area: Area, spots: list[Array], size: tuple[int, int]
) -> CameraView:
    """Mounted roughly square to the table, and the better way round of two that were tried."""
    corners = np.array(list(product((-1, 1), repeat=2)))
    half = area.half + (KNOCK_CELLS if {"knock", "slide"} & {*plan.troubles} else 0)
    points = np.concatenate([area.centre + corners * half, *(s + corners * 0.6 for s in spots)])
    x, y = (points.min(axis=0) + points.max(axis=0)) / 2
    tilt, azimuth = np.radians(rng.uniform(*plan.tilt_degrees)), rng.uniform(0, 2 * np.pi)
    distance, share = rng.uniform(17, 26), rng.uniform(*FILLED_SHARE)
    height = PAWN_CELLS if plan.game == "maze" else 0
    rolls = rng.normal(0, 0.2) + (rng.integers(4) + np.arange(2)) * np.pi / 2
    views = (CameraView(*size, 1, (x, y), distance, tilt, azimuth, roll) for roll in rolls)
    view = max((zoomed(each, points, share, height) for each in views), key=lambda each: each.pitch)
    return replace(view, pitch=min(view.pitch, plan.most_pitch))
