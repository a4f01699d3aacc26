"""Films of hands at work on a stage, with the mishaps of a real room."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.typing import ArrayLike

from models.synthetic import cutouts
from models.synthetic.cutouts import Cutout
from models.synthetic.effects import Effect
from models.synthetic.hands import Hand, random_hand
from models.synthetic.light import random_lighting
from models.synthetic.paint import Array, Rng, clouds, to_bytes, turning
from models.synthetic.redraw import TablePicture
from models.synthetic.sensor import Sensor
from models.synthetic.stage import Stage
from models.synthetic.surfaces import Slab
from models.synthetic.view import CameraView
from referee.pieces import Cell, Piece

Frames = Iterator[Array]
Stacks = Mapping[Cell, Sequence[Piece]]
TRAVEL_SECONDS = 0.55
GRIP_SECONDS = 0.25
NOISE_PATTERNS = 7
GRIP_TILES = 0.8
"""How far the fingertips reach past the piece that they hold."""
WELL_LIT_GAIN = 0.6
"""Hands are painted on a finished picture, so below this they must be dimmed as the table is."""
SHOULDER_TILES = 15
"""From the middle of the picture."""
ELBOW_RADIANS = 0.1
"""How much an arm's heading varies from one reach to the next."""


@dataclass(frozen=True, eq=False)
class Actor:
    hand: Hand
    toward: tuple[float, float]
    """Which way from the board the player sat down."""
    shoulder: Array
    heading: float
    """The same way, in radians from the picture's x axis."""

    @cached_property
    def arm(self) -> Cutout:
        return cutouts.arm(self.hand)


@dataclass(frozen=True)
class Stop:
    """A place on the table where a hand pauses, and what it changes on arriving."""

    at: ArrayLike
    seconds: float = 0.0
    change: Callable[[], object] | None = None
    travel: float = TRAVEL_SECONDS * 0.8
    """Seconds from the stop before."""


class Shoot:
    """Each method yields the frames of one happening, and must be run to its end."""

    def __init__(self, rng: Rng, stage: Stage, sensor: Sensor, rate: int) -> None:
        self.rate, self.frames, self.flicker = rate, 0, 0.0
        self.effects: list[Effect] = []
        self.spares: list[Slab] = []
        """Tiles that are on the table but not in the game."""
        self.props: dict[Cutout, tuple[float, float, float]] = {}
        """Other things on it, each with its place and its heading in the picture."""
        self.pose: Array = np.eye(3)
        """From the game's cells to the table."""
        self.carelessly: Callable[[Slab], Slab] = lambda slab: slab
        """Applied to each piece as it is put down."""
        self.waiting: dict[Actor, ArrayLike] = {}
        """Where hands stay between reaches, for players who do not take them out of sight."""
        self._rng, self._table = rng, TablePicture(stage, sensor)
        self._pieces: dict[tuple[Cell, int, Piece], list[Slab]] = {}
        self._knock = np.eye(3)
        self._resting: list[tuple[Actor, ArrayLike]] = []
        self._touched_at = -np.inf
        self._shown: tuple[object, Array] = None, np.empty(0)
        speckles = (clouds(rng, stage.view.shape, sensor.grain) for _ in range(NOISE_PATTERNS))
        self._noise = [
            [cv2.merge([to_bytes(each * (sign * sensor.noise) - 0.5)] * 3) for sign in (1, -1)]
            for each in speckles
        ]

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    @property
    def stage(self) -> Stage:
        return self._table.stage

    @property
    def tile_pixels(self) -> float:
        return self.stage.view.pitch * self.stage.tile_width

    @property
    def slabs(self) -> list[Slab]:
        """Of the game's pieces."""
        return list(chain(*self._pieces.values()))

    def seat(self, toward: tuple[float, float]) -> Actor:
        """A player who sits in that direction on the table."""
        away = np.array(toward) / np.hypot(*toward) * SHOULDER_TILES * self.stage.tile_width
        hand, sensor = random_hand(self._rng), self._table.sensor
        dimming = np.minimum(sensor.gain / WELL_LIT_GAIN, 1) ** (1 / sensor.gamma)
        hand = replace(hand, skin=hand.skin * dimming, sleeve=hand.sleeve * dimming)
        return self.reseated(Actor(hand, toward, self.stage.view.target + away, 0.0))

    def reseated(self, player: Actor) -> Actor:
        """As the camera sees them now."""
        across, down = self.pixel(player.toward) - self.pixel((0, 0))
        return replace(player, heading=np.arctan2(down, across))

    def spot(self, cell: ArrayLike) -> Array:
        """Where a cell of the game lies on the table."""
        return np.asarray(self.pose[:2, :2] @ np.asarray(cell) + self.pose[:2, 2])

    def pixel(self, at: ArrayLike) -> Array:
        seen = self.stage.view.project(np.append(at, 0))
        return np.asarray(self._knock[:2] @ [*seen, 1])

    def lay(self, stacks: Stacks) -> None:
        """Changes the table at once. Pieces that stay are not disturbed."""
        keys = [
            (cell, layer, piece)
            for cell, stack in stacks.items()
            for layer, piece in enumerate(stack)
        ]
        self._pieces = {key: self._pieces.get(key) or self._put_down(*key) for key in keys}

    def clear(self) -> None:
        """Everything leaves the table at once, hands too."""
        self._pieces, self.spares, self._resting, self.waiting = {}, [], [], {}
        self.props = {}

    def alter(self, cell: Cell, change: Callable[[Slab], Slab]) -> None:
        """Moves what lies on a cell, which still counts as lying there."""
        for key in [key for key in self._pieces if key[0] == cell]:
            self._pieces[key] = list(map(change, self._pieces[key]))

    def drop_loose(self, at: tuple[float, float]) -> None:
        self.spares.append(self.stage.loose(self._rng, np.array(at)))

    def nudge(self, cell: Cell) -> None:
        x, y = self.spot(cell + self._rng.uniform(-0.08, 0.08, 2))
        self.alter(cell, lambda slab: replace(slab, at=(x, y), angle=slab.angle + 0.08))

    def drag(self, cells: Array, radians: float) -> None:
        """All the game's pieces move as one, and turn about their middle."""
        middle = np.mean([slab.at for slab in self.slabs], axis=0)
        move = np.eye(3)
        move[:2, :2], move[:2, 2] = turning(radians), middle - turning(radians) @ middle + cells
        self.pose = move @ self.pose
        for cell in {key[0] for key in self._pieces}:
            self.alter(cell, lambda slab: _posed(slab, move))

    def knock_camera(self, cells: float) -> None:
        view = self.stage.view
        knock: Array = cv2.getRotationMatrix2D(
            (view.width / 2, view.height / 2), self._rng.normal(0, 4), 1
        )
        knock[:, 2] += turning(self._rng.uniform(0, 2 * np.pi))[:, 0] * cells * view.pitch
        self._knock = np.vstack([knock, [0, 0, 1]]) @ self._knock

    def slide_board(self, cells: tuple[float, float], degrees: float) -> None:
        view = self.stage.view
        target = (view.target[0] - cells[0], view.target[1] - cells[1])
        self.aim_anew(replace(view, target=target, roll=view.roll + np.radians(degrees)))

    def aim_anew(self, view: CameraView) -> None:
        self._table = TablePicture(replace(self.stage, view=view), self._table.sensor)

    def switch_lamp(self) -> None:
        lighting = replace(self.stage.lighting, lamps=random_lighting(self._rng).lamps)
        sensor = self._table.sensor
        sensor = replace(sensor, gain=sensor.gain * self._rng.uniform(0.6, 1.2))
        self._table = TablePicture(replace(self.stage, lighting=lighting), sensor)

    def stop_down(self, stops: float) -> None:
        sensor = self._table.sensor
        self._table = TablePicture(self.stage, replace(sensor, gain=sensor.gain / 2**stops))

    def wait(self, seconds: float) -> Frames:
        yield from self._hold(self._still(), seconds)

    def blackout(self, seconds: float) -> Frames:
        yield from self._hold(self._still() // 40, seconds)

    def shadow(self, seconds: float) -> Frames:
        """Somebody walks past the lamp."""
        height, width = self.stage.view.shape
        across = np.linspace(0, 1, width, dtype=np.float32)
        for step in self._steps(seconds):
            shade = 255 * (1 - 0.45 * np.exp(-(((across + 0.4 - 1.8 * step) / 0.15) ** 2)))
            light = cv2.repeat(cv2.merge([to_bytes(shade[None])] * 3), height, 1)
            yield self._exposed(cv2.multiply(self._still(), light, scale=1 / 255))

    def reach(
        self,
        player: Actor,
        cells: Sequence[Cell],
        after: Stacks | None = None,
        linger: float = GRIP_SECONDS,
    ) -> Frames:
        """Goes to each of `cells`, lingers over the last, leaves the table as `after`, and goes."""
        *way, last = (self.spot(cell) for cell in cells)
        change = None if after is None else lambda: self.lay(after)
        yield from self.visit(player, [*map(Stop, way), Stop(last, linger, change)])

    def visit(self, player: Actor, stops: Sequence[Stop], cutout: Cutout | None = None) -> Frames:
        """The player's arm, or another `cutout` of theirs, comes, makes the stops, and goes."""
        bend = self._rng.normal(0, ELBOW_RADIANS)
        waits_at = None if cutout else self.waiting.pop(player, None)

        def shown(hold: Array) -> Array:
            picture = self._still().copy()
            (cutout or player.arm).draw(picture, hold[:2], hold[2], self.tile_pixels)
            return picture

        def travel(start: Array, end: Array, seconds: float) -> Frames:
            for step in self._steps(seconds):
                yield self._exposed(shown(start + (1 - np.cos(np.pi * step)) / 2 * (end - start)))

        def away(hold: Array) -> Array:
            return self._outside(hold) if waits_at is None else self._holding(player, waits_at)

        holds = [self._holding(player, stop.at, bend) for stop in stops]
        for index, (stop, hold) in enumerate(zip(stops, holds, strict=True)):
            start = holds[index - 1] if index else away(hold)
            yield from travel(start, hold, stop.travel if index else TRAVEL_SECONDS)
            if stop.change:
                stop.change()
                self._touched_at = self.seconds
            if stop.seconds:
                yield from self._hold(shown(hold), stop.seconds)
        yield from travel(holds[-1], away(holds[-1]), TRAVEL_SECONDS)
        if waits_at is not None:
            self.waiting[player] = waits_at

    def rest(self, player: Actor, at: tuple[float, float]) -> Frames:
        """A hand comes to lie on the table, and stays."""
        yield from self._glide(player, at, 1 - self._steps(TRAVEL_SECONDS))
        self._resting.append((player, at))

    def withdraw(self) -> Frames:
        """The hand that last came to rest goes."""
        yield from self._glide(*self._resting.pop(), self._steps(TRAVEL_SECONDS))

    def draw_arm(
        self, picture: Array, player: Actor, at: ArrayLike, cutout: Cutout | None = None
    ) -> None:
        """Or another `cutout` of theirs."""
        hold = self._holding(player, at)
        (cutout or player.arm).draw(picture, hold[:2], hold[2], self.tile_pixels)

    def _glide(self, player: Actor, at: ArrayLike, shares_away: Array) -> Frames:
        end = self._holding(player, at)
        for share in shares_away:
            picture, hold = self._still().copy(), end + share**2 * (self._outside(end) - end)
            player.arm.draw(picture, hold[:2], hold[2], self.tile_pixels)
            yield self._exposed(picture)

    def _put_down(self, cell: Cell, layer: int, piece: Piece) -> list[Slab]:
        slabs = self.stage.place(self._rng, cell, piece, layer)
        return [self.carelessly(_posed(slab, self.pose)) for slab in slabs]

    def _steps(self, seconds: float) -> Array:
        return np.linspace(0, 1, max(1, round(seconds * self.rate)) + 1)[1:]

    def _holding(self, player: Actor, at: ArrayLike, bend: float = 0.0) -> Array:
        """The fingertips' pixel and the arm's heading, when a hand holds something there."""
        back = player.shoulder - np.asarray(at)
        across, down = self.pixel(at + back / np.linalg.norm(back)) - self.pixel(at)
        # Counted from the seat's own heading, so that no two differ by a whole turn.
        aside = np.angle(complex(across, down) / np.exp(1j * player.heading))
        heading = player.heading + aside + bend
        tip = self.pixel(at) - turning(heading)[:, 0] * GRIP_TILES * self.tile_pixels
        return np.array([*tip, heading])

    def _outside(self, hold: Array) -> Array:
        outward = turning(hold[2])[:, 0] + 1e-9
        edges = np.where(outward > 0, self.stage.view.shape[::-1], 0)
        length = np.min((edges - hold[:2]) / outward) + 1.5 * self.tile_pixels
        return np.asarray(hold + np.append(outward * max(length, 0), 0))

    def _still(self) -> Array:
        """The table, with the hands that lie on it."""
        slabs = [*self.slabs, *self.spares]
        hands = [*self._resting, *self.waiting.items()]
        players = [player for player, _ in hands]
        state = (self._table, slabs, self._knock.tolist(), players, dict(self.props))
        if state != self._shown[0]:
            picture = self._table.of(slabs).copy()
            if (self._knock != np.eye(3)).any():
                size = self.stage.view.shape[::-1]
                picture = cv2.warpAffine(
                    picture, self._knock[:2], size, borderMode=cv2.BORDER_REPLICATE
                )
            for thing, (x, y, heading) in self.props.items():
                thing.draw(picture, self.pixel((x, y)), heading, self.tile_pixels)
            for player, at in hands:
                self.draw_arm(picture, player, at)
            self._shown = state, picture
        return self._shown[1]

    def _hold(self, picture: Array, seconds: float) -> Frames:
        for _ in self._steps(seconds):
            yield self._exposed(picture)

    def _exposed(self, picture: Array) -> Array:
        self.frames += 1
        for effect in self.effects:
            picture = effect(picture, self.seconds, self.seconds - self._touched_at)
        if self.flicker:
            gain = 1 + self.flicker * np.sin(self.frames * 2.1)
            picture = cv2.convertScaleAbs(picture, alpha=gain)
        lighter, darker = self._noise[self.frames % NOISE_PATTERNS]
        picture = cv2.add(picture, lighter)
        return cv2.subtract(picture, darker, picture)


def _posed(slab: Slab, pose: Array) -> Slab:
    x, y, _ = pose @ [*slab.at, 1]
    return replace(slab, at=(x, y), angle=slab.angle + np.arctan2(pose[1, 0], pose[0, 0]))


def write_film(
    file: Path, frames: Iterable[Array], rate: int, quality: int = 23, preset: str = "veryfast"
) -> None:
    """As H.264, which OpenCV reads but cannot write. `quality` is x264's CRF: lower is better."""
    with av.open(str(file), "w") as film:
        stream = film.add_stream(
            "libx264", rate=rate, options={"crf": str(quality), "preset": preset, "threads": "1"}
        )
        for index, picture in enumerate(frames):
            if index == 0:
                stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
            frame = av.VideoFrame.from_numpy_buffer(
                np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420), np.uint8), "yuv420p"
            )
            frame.pts, frame.time_base = index, Fraction(1, rate)
            film.mux(stream.encode(frame))
        film.mux(stream.encode())
