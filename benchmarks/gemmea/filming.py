"""Films a script: hands come and go over the scene, with the mishaps of a real room."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from benchmarks.gemmea.scene import KitScene
from benchmarks.gemmea.script import GemmeaScript, Touch
from benchmarks.scoring import Due
from models.synthetic.effects import Effect
from models.synthetic.hands import random_hand
from models.synthetic.paint import Array, Rng, clouds, turning
from referee.events import to_event
from referee.verdicts import Fouled
from vision.gemmea import marker_ids

PALM_CELLS = 3.8
GRIP_CELLS = 0.4
NOISE_PATTERNS = 3
DRAFT_SCALE = 3
"""Hands are painted this much smaller, and enlarged."""
HEADINGS = 2
MISHAPS = ("knock", "lamp", "rest", "hover")


@dataclass(frozen=True)
class Tempo:
    """In seconds, but for the rate."""

    rate: int = 4
    travel: float = 0.25
    between: float = 0.5
    patient: float = 1.75
    foul: float = 1.75
    hover: float = 2.5


class PaintedArm:
    """Painted once, and then only slid about."""

    def __init__(self, rng: Rng, scene: KitScene, heading: float, seed: int) -> None:
        hand = replace(random_hand(np.random.default_rng(seed)), palm_cells=PALM_CELLS)
        heading, pitch = heading + rng.normal(0, 0.15), scene.view.pitch / DRAFT_SCALE
        self.outward = turning(heading)[:, 0]
        length = np.abs(self.outward) @ [scene.view.width, scene.view.height] / DRAFT_SCALE
        ends = np.array([(0, 0), self.outward * length])
        tip = 1.6 * PALM_CELLS * pitch - ends.min(axis=0)
        width, height = np.ceil(np.ptp(ends, axis=0) + 3.2 * PALM_CELLS * pitch).astype(int)
        black, white = (
            hand.over(np.full((height, width, 3), level, np.uint8), tip, heading, pitch)[0]
            for level in (0, 255)
        )
        self._tip = tip * DRAFT_SCALE
        self._colours, self._clear = (
            cv2.resize(layer, None, fx=DRAFT_SCALE, fy=DRAFT_SCALE)
            for layer in (black, cv2.subtract(white, black))
        )

    def over(self, picture: Array, tip: Array) -> Array:
        picture, (x, y) = picture.copy(), np.rint(tip - self._tip).astype(int)
        under = picture[max(y, 0) :, max(x, 0) :]
        layers = [each[max(-y, 0) :, max(-x, 0) :] for each in (self._colours, self._clear)]
        height, width = np.minimum(under.shape[:2], layers[0].shape[:2])
        if height and width:
            under, colours, clear = (each[:height, :width] for each in (under, *layers))
            under[:] = cv2.add(cv2.multiply(under, clear, scale=1 / 255), colours)
        return picture


class GemmeaFilming:
    def __init__(
        self,
        script: GemmeaScript,
        scene: KitScene,
        rng: Rng,
        tempo: Tempo,
        mishaps: Sequence[str] = MISHAPS,
        noisy: bool = True,
        effects: Sequence[Effect] = (),
    ) -> None:
        self.due: list[Due] = []
        self._script, self._scene, self._rng, self._tempo = script, scene, rng, tempo
        self._frames, self._resting = 0, 0
        self._effects, self._touched_at = effects, -np.inf
        seat, seeds = rng.integers(4) * np.pi / 2, rng.integers(1 << 30, size=2).tolist()
        self._arms = {
            player: [PaintedArm(rng, scene, seat + player * np.pi, seed) for _ in range(HEADINGS)]
            for player, seed in enumerate(seeds, 1)
        }
        touches = rng.choice(len(script.touches), len(mishaps)).tolist()
        self._mishaps = dict(zip(touches, mishaps, strict=True))
        level, shape = rng.uniform(1, 3), scene.view.shape
        speckles = (clouds(rng, shape, 1.5) * level for _ in range(NOISE_PATTERNS * noisy))
        self._noise = [
            cv2.merge([(each + 8).clip(0, 16).astype(np.uint8)] * 3) for each in speckles
        ]

    def frames(self) -> Iterator[Array]:
        self._scene.lay(self._script.first)
        yield from self.still(self._tempo.patient)
        for number, touch in enumerate(self._script.touches):
            mishap = self._mishaps.get(number)
            if mishap == "knock":
                self._scene.knock_camera()
            elif mishap == "lamp":
                self._scene.switch_lamp()
            self._resting = 12 if mishap == "rest" else max(self._resting - 1, 0)
            yield from self._touch(touch, self._tempo.hover if mishap == "hover" else 0)
        yield from self.still(self._tempo.patient)

    def still(self, seconds: float) -> Iterator[Array]:
        yield from self._wait(self._table(), seconds)

    def _touch(self, touch: Touch, hover: float) -> Iterator[Array]:
        scene, tempo = self._scene, self._tempo
        arm = self._arms[touch.player][int(self._rng.integers(HEADINGS))]
        tip = scene.pixels(np.array([touch.cell]))[0] - arm.outward * GRIP_CELLS * scene.view.pitch
        edges = np.where(arm.outward > 0, scene.view.shape[::-1], 0)
        way_out = arm.outward * np.min((edges - tip) / arm.outward)
        shares = np.linspace(0, 1, self._count(tempo.travel) + 2)[1:-1] ** 1.5
        for share in shares[::-1] if len(shares) > 1 else ():
            yield self._exposed(arm.over(self._table(), tip + share * way_out))
        scene.lay(touch.table)
        placed, table = self._frames / tempo.rate, self._table()
        self._touched_at = placed
        yield from self._wait(arm.over(table, tip), hover)
        for share in shares:
            yield self._exposed(arm.over(table, tip + share * way_out))
        clear = self._frames / tempo.rate
        self.due += [Due(to_event(verdict), placed, clear) for verdict in touch.verdicts]
        pause = tempo.patient if touch.patient else tempo.between
        is_foul = any(isinstance(verdict, Fouled) for verdict in touch.verdicts)
        yield from self._wait(table, tempo.foul if is_foul else pause)

    def _table(self) -> Array:
        """A resting hand hides the markers of one corner."""
        scene, arm = self._scene, self._arms[1][0]
        if not self._resting:
            return scene.picture
        corners = scene.pixels(np.array(list(marker_ids.BOARD.values())[::3]))
        corner = corners[np.argmax(corners @ arm.outward)]
        return arm.over(scene.picture, corner - 3.5 * scene.view.pitch * arm.outward)

    def _count(self, seconds: float) -> int:
        return max(round(seconds * self._tempo.rate), 1)

    def _wait(self, picture: Array, seconds: float) -> Iterator[Array]:
        for _ in range(self._count(seconds)):
            yield self._exposed(picture)

    def _exposed(self, picture: Array) -> Array:
        self._frames += 1
        seconds = self._frames / self._tempo.rate
        for effect in self._effects:
            picture = effect(picture, seconds, seconds - self._touched_at)
        if not self._noise:
            return picture
        return cv2.add(picture, self._noise[self._frames % len(self._noise)])
