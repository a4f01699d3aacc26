"""The printed kit on a table, through a camera. Only what changes is painted again."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.gemmea import printing
from benchmarks.gemmea.script import KitLayout
from models.synthetic import tables
from models.synthetic.paint import Array, Rng, clouds, pick, turning
from models.synthetic.view import CameraView
from referee.games.gemmea.board import FACES
from vision.gemmea import marker_ids

SIZE = (1920, 1080)
MOST_TILT_DEGREES = 25
ASTRAY_MM = 1.5
CARELESS_CELLS = 0.06
"""The spread of a piece about the middle of its cell."""
THICKNESS_CELLS = 0.06
INK, PAPER = 0.1, 0.95
"""Of white: no print is quite black."""
MAP_STEP = 8
_OUTLINE = marker_ids.MIDDLE + 9.75 * np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)])


class LaidMarker(NamedTuple):
    marker: int
    x: float
    y: float
    layer: int
    degrees: float | None = None
    """Anticlockwise. None for a piece that may lie any way round."""


class Sprite(NamedTuple):
    """With its colours already multiplied by its opacity."""

    left: int
    top: int
    pixels: Array


class KitScene:
    def __init__(self, rng: Rng, size: tuple[int, int] = SIZE, paper: str = "a4") -> None:
        self._rng, self._faces = rng, printing.faces(paper)
        self._board, self._to_board, self._slides = printing.taped(rng, ASTRAY_MM, paper)
        self._bend, self._softness = rng.uniform(0, 0.1), rng.uniform(0.5, 1.0)
        self.view = self._framed(size)
        top = pick(rng, tables.TRAINED)(rng, (size[1] // 2, size[0] // 2), self.view.pitch / 2)
        self._table_top = cv2.resize(top, size)
        self._poses: dict[LaidMarker, Array] = {}
        self._sprites: dict[LaidMarker, Sprite] = {}
        self._light = self._lamp()
        self._bare = self._bare_board()
        self.picture = self._painted(0, 0, *size)

    def lay(self, table: KitLayout) -> None:
        wanted = _placed(table)
        self._poses = {p: self._poses[p] if p in self._poses else self._pose(p) for p in wanted}
        before, self.picture = self._sprites, self.picture.copy()
        self._sprites = {p: before.get(p) or self._sprite(p) for p in wanted}
        for placed in before.keys() ^ self._sprites.keys():
            left, top, pixels = (before | self._sprites)[placed]
            right, bottom = left + pixels.shape[1], top + pixels.shape[0]
            left, top = max(left, 0), max(top, 0)
            self.picture[top:bottom, left:right] = self._painted(left, top, right, bottom)

    def knock_camera(self) -> None:
        view, rng = self.view, self._rng
        x, y = view.target + rng.uniform(-0.6, 0.6, 2)
        self.view = replace(view, target=(x, y), roll=view.roll + rng.uniform(-0.03, 0.03))
        self._bare = self._bare_board()
        self._sprites = {placed: self._sprite(placed) for placed in self._sprites}
        self.picture = self._painted(0, 0, view.width, view.height)

    def switch_lamp(self, pleasant: bool = False) -> None:
        self._light = self._lamp()
        if pleasant:
            self._light = cv2.convertScaleAbs(self._light, alpha=0.3, beta=185)
        self.picture = self._painted(0, 0, self.view.width, self.view.height)

    def pixels(self, places: Array, height: float = 0.0, view: CameraView | None = None) -> Array:
        """With barrel distortion."""
        view = view or self.view
        middle = np.array([view.width, view.height]) / 2
        ideal = view.project(np.column_stack([places, np.full(len(places), height)])) - middle
        bent = ideal
        for _ in range(5):
            bent = ideal / self._stretch(bent, view)
        return np.asarray(bent + middle)

    def _stretch(self, from_middle: Array, view: CameraView) -> Array:
        radii = np.square(from_middle / (view.width / 2)).sum(axis=-1, keepdims=True)
        return np.asarray(1 + self._bend * radii)

    def _framed(self, size: tuple[int, int]) -> CameraView:
        """The board fills 90 to 98% of the picture's height."""
        rng, (width, height) = self._rng, size
        roll = rng.integers(4) * np.pi / 2 + rng.uniform(-0.07, 0.07)
        tilt, azimuth = np.radians(rng.uniform(0, MOST_TILT_DEGREES)), rng.uniform(0, 2 * np.pi)
        middle = (marker_ids.MIDDLE, marker_ids.MIDDLE)
        view = CameraView(
            width, height, height / 20, middle, rng.uniform(28, 45), tilt, azimuth, roll
        )
        fill = rng.uniform(0.9, 0.98)
        for _ in range(3):
            rows = self.pixels(_OUTLINE, view=view)[:, 1]
            aim = np.linalg.solve(view.plane(), [width / 2, (rows.min() + rows.max()) / 2, 1])
            pitch = view.pitch * fill * height / np.ptp(rows)
            view = replace(view, pitch=pitch, target=(aim[0] / aim[2], aim[1] / aim[2]))
        return view

    def _bare_board(self) -> Array:
        view = self.view
        size, middle = (view.width, view.height), np.array([view.width, view.height]) / 2
        steps = [(np.arange(side // MAP_STEP) + 0.5) * MAP_STEP - 0.5 for side in size]
        bent = np.dstack(np.meshgrid(*steps)) - middle
        ideal = bent * self._stretch(bent, view) + middle
        places = cv2.perspectiveTransform(ideal, self._to_board @ np.linalg.inv(view.plane()))
        where = cv2.resize(places.astype(np.float32), size)
        board = cv2.remap(self._board, where[..., 0], where[..., 1], cv2.INTER_LINEAR)
        return _pasted(self._table_top, board)

    def _lamp(self) -> Array:
        """Tinted, and up to three times as bright in one place as in another."""
        rng, view = self._rng, self.view
        pools = clouds(rng, (view.height // 20, view.width // 20), rng.uniform(25, 70))
        light = np.exp(np.log(rng.uniform(1.4, 3)) * (pools - pools.max()) / np.ptp(pools))
        tint = np.exp(rng.normal(0, 0.07, 3))
        light = light[..., None] * tint / tint.max() * rng.uniform(0.7, 1) * 255
        return np.asarray(cv2.resize(light.astype(np.uint8), (view.width, view.height)))

    def _pose(self, placed: LaidMarker) -> Array:
        """From the face's pixels to the table."""
        rng, place = self._rng, np.array([placed.x, placed.y])
        degrees = placed.degrees
        degrees = 90 * rng.integers(4) + rng.normal(0, 9) if degrees is None else degrees
        pose = np.eye(3)
        pose[:2, :2] = turning(np.radians(degrees + rng.normal(0, 2)))
        pose[:2, 2] = place + rng.normal(0, CARELESS_CELLS, 2).clip(-0.15, 0.15)
        upright = printing.to_cells(self._faces[placed.marker], np.zeros(2))
        return np.asarray(self._slides[printing.sheet_under(place)] @ pose @ upright)

    def _sprite(self, placed: LaidMarker) -> Sprite:
        face = self._faces[placed.marker]
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * face.shape[1::-1] - 0.5
        on_table = cv2.transform(corners[None], self._poses[placed][:2])[0]
        seen = self.pixels(on_table, (placed.layer + 1) * THICKNESS_CELLS)
        corner = np.floor(seen.min(axis=0)).astype(int) - 8
        width, height = np.ceil(seen.max(axis=0)).astype(int) + 8 - corner
        ends = corners.astype(np.float32), (seen - corner).astype(np.float32)
        pixels = cv2.warpPerspective(face, cv2.getPerspectiveTransform(*ends), (width, height))
        shadow = cv2.blur(np.roll(pixels[..., 3], (2, 2), (0, 1)), (4, 4)) // 2
        pixels[..., 3] = np.maximum(pixels[..., 3], shadow)
        return Sprite(int(corner[0]), int(corner[1]), pixels)

    def _painted(self, left: int, top: int, right: int, bottom: int) -> Array:
        patch = self._bare[top:bottom, left:right].copy()
        for x, y, pixels in self._sprites.values():
            under = patch[max(y - top, 0) :, max(x - left, 0) :]
            over = pixels[max(top - y, 0) :, max(left - x, 0) :]
            height, width = np.minimum(under.shape[:2], over.shape[:2])
            if height and width:
                under[:height, :width] = _pasted(under[:height, :width], over[:height, :width])
        patch = cv2.convertScaleAbs(patch, alpha=PAPER - INK, beta=255 * INK)
        patch = cv2.GaussianBlur(patch, (0, 0), self._softness)
        return cv2.multiply(patch, self._light[top:bottom, left:right], scale=1 / 255)


def _pasted(under: Array, over: Array) -> Array:
    clear = cv2.cvtColor(255 - over[..., 3], cv2.COLOR_GRAY2BGR)
    return cv2.add(
        cv2.multiply(under, clear, scale=1 / 255), cv2.cvtColor(over, cv2.COLOR_BGRA2BGR)
    )


def _placed(table: KitLayout) -> list[LaidMarker]:
    """From the bottom up, with the tokens that are still in hand lying on the rails."""
    tokens = {face: marker for marker, face in marker_ids.TOKENS.items()}
    carts = {player: marker for marker, player in marker_ids.CARTS.items()}
    placed = [LaidMarker(tokens[t.player, t.blocks], *t.cell, int(t.blocks)) for t in table.tokens]
    for player, place in ((1, 4.5), (2, 13.5)):
        for spare in range(4 - sum(token.player == player for token in table.tokens)):
            placed.append(LaidMarker(tokens[player, False], place - 1.5 + 1.1 * spare, place, 0))
    for face, top, bottom in table.tracks:
        degrees = np.degrees(np.arctan2(bottom.column - top.column, top.row - bottom.row))
        x, y = np.add(top, bottom) / 2
        placed.append(LaidMarker(list(marker_ids.TILES)[FACES.index(face)], x, y, 0, degrees))
    return placed + [LaidMarker(carts[player], *cell, 1) for cell, player in table.carts.items()]
