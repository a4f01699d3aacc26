"""Films of hands at work on a stage, with the mishaps of a real room."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path

import cv2
import numpy as np

from models.synthetic.hands import Hand, random_hand
from models.synthetic.light import random_lighting
from models.synthetic.paint import Array, Rng, blur, clouds, turning
from models.synthetic.sensor import Sensor
from models.synthetic.stage import Stage
from models.synthetic.surfaces import Slab
from referee.pieces import Cell, Piece

Frames = Iterator[Array]
TRAVEL_SECONDS = 0.55
GRIP_SECONDS = 0.25
NOISE_PATTERNS = 7
GRIP_CELLS = 0.8
"""How far the fingertips reach past the piece that they hold."""


@dataclass(frozen=True)
class Actor:
    hand: Hand
    toward: tuple[float, float]
    """Which way from the board the player sat down."""
    heading: float
    """The same, in radians from the picture's x axis."""


class Shoot:
    """Each method yields the frames of one happening, and must be run to its end."""

    def __init__(self, rng: Rng, stage: Stage, sensor: Sensor, rate: int) -> None:
        self.rate, self.frames, self.flicker = rate, 0, 0.0
        self.placed_at = 0.0
        """When the last reach changed the table."""
        self._dice, self._stage, self._sensor = rng, stage, sensor
        self._slabs: dict[tuple[Cell, int, Piece], list[Slab]] = {}
        self._loose: list[Slab] = []
        self._knock = np.eye(3)
        self._resting: list[tuple[Actor, Array]] = []
        self._still: Array | None = None
        speckles = (clouds(rng, stage.view.shape, sensor.grain) for _ in range(NOISE_PATTERNS))
        self._noise = [cv2.merge([(each * sensor.noise).astype(np.int8)] * 3) for each in speckles]

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    def seat(self, toward: tuple[float, float]) -> Actor:
        """A player who sits in that direction on the table."""
        near, far = (
            self._pixel(np.array(self._stage.view.target) + step) for step in (0, np.array(toward))
        )
        return Actor(random_hand(self._dice), toward, float(np.arctan2(*(far - near)[::-1])))

    def lay(self, stacks: Mapping[Cell, Sequence[Piece]]) -> None:
        """Changes the table at once. Pieces that stay are not disturbed."""
        keys = [
            (cell, layer, piece)
            for cell, stack in stacks.items()
            for layer, piece in enumerate(stack)
        ]
        self._slabs = {
            key: self._slabs.get(key) or self._stage.place(self._dice, key[0], key[2], key[1])
            for key in keys
        }
        self._still = None

    def drop_loose(self, at: tuple[float, float]) -> None:
        self._loose.append(self._stage.loose(self._dice, np.array(at)))
        self._still = None

    def nudge(self, cell: Cell) -> None:
        for key in [key for key in self._slabs if key[0] == cell]:
            shifted = np.array(cell) + self._dice.uniform(-0.08, 0.08, 2)
            self._slabs[key] = [
                replace(slab, at=tuple(shifted), angle=slab.angle + 0.08)
                for slab in self._slabs[key]
            ]
        self._still = None

    def knock_camera(self, cells: float) -> None:
        view = self._stage.view
        knock: Array = cv2.getRotationMatrix2D(
            (view.width / 2, view.height / 2), self._dice.normal(0, 4), 1
        )
        knock[:, 2] += turning(self._dice.uniform(0, 2 * np.pi))[:, 0] * cells * view.pitch
        self._knock, self._still = np.vstack([knock, [0, 0, 1]]) @ self._knock, None

    def slide_board(self, cells: tuple[float, float], degrees: float) -> None:
        view = self._stage.view
        target = (view.target[0] - cells[0], view.target[1] - cells[1])
        view = replace(view, target=target, roll=view.roll + np.radians(degrees))
        self._stage, self._still = replace(self._stage, view=view), None

    def switch_lamp(self) -> None:
        lamps = random_lighting(self._dice).lamps
        self._stage = replace(self._stage, lighting=replace(self._stage.lighting, lamps=lamps))
        self._sensor = replace(self._sensor, gain=self._sensor.gain * self._dice.uniform(0.6, 1.2))
        self._still = None

    def wait(self, seconds: float) -> Frames:
        for _ in self._steps(seconds):
            yield self._exposed(self._table())

    def blackout(self, seconds: float) -> Frames:
        dark = self._table() // 40
        for _ in self._steps(seconds):
            yield self._exposed(dark)

    def shadow(self, seconds: float) -> Frames:
        """Somebody walks past the lamp."""
        height, width = self._stage.view.shape
        across = np.linspace(0, 1, width, dtype=np.float32)
        for step in self._steps(seconds):
            shade = 1 - 0.45 * np.exp(-(((across + 0.4 - 1.8 * step) / 0.15) ** 2))
            light = cv2.resize(cv2.merge([shade[None]] * 3), (width, height))
            yield self._exposed(cv2.multiply(self._table(), light, dtype=cv2.CV_8U))

    def reach(
        self,
        player: Actor,
        cells: Sequence[Cell],
        after: Mapping[Cell, Sequence[Piece]] | None = None,
        linger: float = GRIP_SECONDS,
    ) -> Frames:
        """Goes to each of `cells`, lingers over the last, leaves the table as `after`, and goes."""
        heading = player.heading + self._dice.normal(0, 0.15)
        player, outward = replace(player, heading=heading), turning(heading)[:, 0]
        tips = [self._pixel(cell) - outward * GRIP_CELLS * self._stage.view.pitch for cell in cells]
        yield from self._travel(player, self._outside(tips[0], outward), tips[0], TRAVEL_SECONDS)
        for start, end in pairwise(tips):
            yield from self._travel(player, start, end, TRAVEL_SECONDS * 0.8)
        if after is not None:
            self.lay(after)
        self.placed_at = self.seconds
        held = self._with_hand(self._table(), player, tips[-1])
        for _ in self._steps(linger):
            yield self._exposed(held)
        yield from self._travel(player, tips[-1], self._outside(tips[-1], outward), TRAVEL_SECONDS)

    def rest(self, player: Actor, at: tuple[float, float]) -> Frames:
        """A hand comes to lie on the table, and stays."""
        tip = self._pixel(at)
        yield from self._travel(
            player, self._outside(tip, turning(player.heading)[:, 0]), tip, TRAVEL_SECONDS
        )
        self._resting.append((player, tip))
        self._still = None

    def _steps(self, seconds: float) -> Array:
        return np.linspace(0, 1, max(1, round(seconds * self.rate)) + 1)[1:]

    def _pixel(self, at: Array | tuple[float, float]) -> Array:
        return np.asarray(self._knock[:2] @ [*self._stage.view.project([*at, 0]), 1])

    def _outside(self, tip: Array, outward: Array) -> Array:
        edges = np.where(outward > 0, self._stage.view.shape[::-1], 0)
        return np.asarray(
            tip + outward * (np.min((edges - tip) / outward) + self._stage.view.pitch)
        )

    def _travel(self, player: Actor, start: Array, end: Array, seconds: float) -> Frames:
        for step in self._steps(seconds):
            eased = (1 - np.cos(np.pi * step)) / 2
            yield self._exposed(
                self._with_hand(self._table(), player, start + eased * (end - start))
            )

    def _with_hand(self, picture: Array, player: Actor, tip: Array) -> Array:
        return player.hand.over(picture, tip, player.heading, self._stage.view.pitch)[0]

    def _table(self) -> Array:
        if self._still is None:
            picture = self._sensor.expose(
                self._stage.light(chain(*self._slabs.values(), self._loose))
            )
            if (self._knock != np.eye(3)).any():
                size = self._stage.view.shape[::-1]
                picture = cv2.warpAffine(
                    picture, self._knock[:2], size, borderMode=cv2.BORDER_REPLICATE
                )
            for player, tip in self._resting:
                picture = self._with_hand(picture, player, tip)
            sharpening = self._sensor.sharpening
            self._still = cv2.addWeighted(
                picture, 1 + sharpening, blur(picture, 1.3), -sharpening, 0
            )
        return self._still

    def _exposed(self, picture: Array) -> Array:
        self.frames += 1
        gain = 1 + self.flicker * np.sin(self.frames * 2.1)
        noise = self._noise[self.frames % NOISE_PATTERNS]
        return cv2.addWeighted(picture, gain, noise, 1, 0, dtype=cv2.CV_8U)


def write_film(
    file: Path, frames: Iterable[Array], rate: int, quality: int = 23, preset: str = "veryfast"
) -> None:
    """As H.264, which OpenCV reads but cannot write. `quality` is x264's CRF: lower is better."""
    import av

    with av.open(str(file), "w") as film:
        stream = film.add_stream(
            "libx264", rate=rate, options={"crf": str(quality), "preset": preset, "threads": "1"}
        )
        for index, picture in enumerate(frames):
            if index == 0:
                stream.height, stream.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(
                np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420), np.uint8), "yuv420p"
            )
            frame.pts, frame.time_base = index, Fraction(1, rate)
            film.mux(stream.encode(frame))
        film.mux(stream.encode())
