"""Whole tables as a user's camera would frame them, for tests and benchmarks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from models.synthetic import mats, strokes, tables
from models.synthetic.designs import random_design
from models.synthetic.light import random_lighting
from models.synthetic.paint import Array, Rng, pick
from models.synthetic.sensor import Sensor, compress, random_sensor
from models.synthetic.stage import Stage, random_tile
from models.synthetic.view import CameraView
from referee.pieces import Cell, Extent, Piece

BOARD_SHARE = (0.72, 0.9)
"""How far toward the picture's edge the board may reach."""
DIMMEST_GAIN = 0.5
MOST_BLUR_CELLS = 0.018


@dataclass(frozen=True)
class Room:
    stage: Stage
    sensor: Sensor

    def photograph(
        self, rng: Rng, stacks: Mapping[Cell, Sequence[Piece]], loose: Sequence[Array] = ()
    ) -> Array:
        slabs = self.stage.lay(rng, stacks) + [self.stage.loose(rng, at) for at in loose]
        picture = self.sensor.read_out(rng, self.sensor.expose(self.stage.light(slabs)))
        return np.asarray(cv2.imdecode(compress(rng, picture), cv2.IMREAD_COLOR))


def zoomed(
    view: CameraView, points: Iterable[Iterable[float]], share: float, height: float = 0.0
) -> CameraView:
    """So that the farthest of some posts on the table is that share of the way to the edge."""
    pixels = view.project([(*point, z) for point in points for z in (0, height)])
    farthest = np.abs(2 * pixels / view.shape[::-1] - 1).max()
    return replace(view, pitch=view.pitch * share / farthest)


def random_room(
    rng: Rng,
    size: tuple[int, int],
    cells: Iterable[Cell] | tuple[int, int],
    finish: str,
    *,
    printed: tuple[int, int] | bool | None = None,
    held_out: bool = True,
    most_tilt: float = 30,
    view: CameraView | None = None,
) -> Room:
    """Frames `cells`, or so many columns and rows from cell (0, 0), in a picture of `size`.

    `printed` gives the columns and rows of a printed grid, or True for all that is framed.
    A `view` takes the place of a random one.
    The room is one that `gemji calibrate` would pass: neither dark nor out of focus.
    """
    framed = np.array(list(cells))
    low, high = (
        (framed.min(0), framed.max(0)) if framed.ndim == 2 else (np.zeros(2, int), framed - 1)
    )
    printed = tuple((high + 1).tolist()) if printed is True else printed
    if view is None:
        tilt, (azimuth, roll) = np.radians(rng.uniform(0, most_tilt)), rng.uniform(0, 2 * np.pi, 2)
        view = CameraView(
            *size, 1, tuple((low + high) / 2), rng.uniform(15, 26), tilt, azimuth, roll
        )
        corners = list(product(*zip(low - 0.5, high + 0.5, strict=True)))
        view = zoomed(view, corners, rng.uniform(*BOARD_SHARE))
    pitch = view.pitch
    stage = Stage(
        view,
        random_design(rng, pick(rng, strokes.HELD_OUT if held_out else strokes.TRAINED), finish),
        pick(rng, tables.HELD_OUT if held_out else tables.TRAINED)(rng, view.shape, pitch),
        random_lighting(rng),
        mats.grid(rng, printed[0], printed[1], pitch) if printed else None,
        tile_width=rng.uniform(0.86, 0.96) if printed else rng.uniform(0.95, 0.99),
    )
    sample = {cell: [random_tile(rng)] for cell in Extent(Cell(*low.tolist()), 3, 3)}
    light = stage.light(stage.lay(rng, sample))
    while (sensor := random_sensor(rng, light, pitch)).gain.mean() < DIMMEST_GAIN:
        continue
    softness = min(sensor.softness, max(0.5, MOST_BLUR_CELLS * pitch))
    return Room(stage, replace(sensor, softness=softness))
