"""A thumbnail of each frame, and tests for change that a change of light does not pass."""

from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.grid import Grid, Points
from calibration.lens import Lens
from referee.pieces import Cell, Extent
from vision.frames import Picture

Mask = NDArray[np.uint8]
"""Bytes, at a thumbnail's size: 0 for no and 255 for yes."""

THUMBNAIL_PIXELS = 14_400
# Light is compared as a logarithm, in which a dimmer lamp is a shift and not a change of pattern.
_LOG = np.rint(np.log1p(np.arange(256) / 20) * 96).astype(np.uint8)
_PAIR, _SPECK = np.ones((2, 2), np.uint8), np.ones((3, 3), np.uint8)
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
EDGE_STEP = 9
"""About a tenth more or less light than the surroundings gained."""
FINE_EDGE_STEP = 7
DROWNED_STEP = 1.5 * EDGE_STEP
"""Where noise reaches so high, a hand shows by its colour and hardly by its edges."""
HUE_STEP, NOISY_HUE = 13, 9
NOISE_MULTIPLE, GRAIN_MULTIPLE = 6, 4.4
ROUNDING = 2
"""An allowance for compressed video, which can repeat a still picture and so show no noise."""
NOISY = (0.5, 12)
NEW_PART = 0.03
DARKEST_LEVEL, PLAIN_EDGE, FEWEST_EDGES = 16, 20, 4
GONE_DARK, SOFTER = 0.25, 0.88
"""The shares that are left of the earlier light and sharpness."""
FLATTEST_SPREAD = 1.2
PROBE_BLOCK, FAINTEST_PROBE, SHIFTED_PROBES = 16, 12, 0.35
SLIP = 0.22
"""The share of an edge's contrast that a steadied picture may still be off by."""


Found = TypeVar("Found")
Measure = Callable[["Thumbnail", "Thumbnail"], Found]


def _once_a_pair(measure: Measure[Found]) -> Measure[Found]:
    """Several tests ask the same of the same two. It is forgotten when either goes."""
    known = WeakKeyDictionary["Thumbnail", WeakKeyDictionary["Thumbnail", Found]]()

    @wraps(measure)
    def remembering(now: "Thumbnail", earlier: "Thumbnail") -> Found:
        own = known.setdefault(now, WeakKeyDictionary())
        if earlier not in own:
            own[earlier] = measure(now, earlier)
        return own[earlier]

    return remembering


class Thumbnail:
    def __init__(
        self,
        picture: Picture,
        lens: Lens | None = None,
        pose: Points | None = None,
        shaken: bool = False,
    ) -> None:
        """`pose` maps the camera's picture at rest to this one; `shaken` is for one on the move."""
        height, width = picture.shape[:2]
        self.scale = min(0.5, float(np.sqrt(THUMBNAIL_PIXELS / (width * height))))
        size = max(1, round(width * self.scale)), max(1, round(height * self.scale))
        fine = (2 * size[0], 2 * size[1])
        self._shaken, self._rim = shaken, np.zeros(4, int)
        """How far the camera has swayed off the top, bottom, left and right, in pixels of ours."""
        if pose is None:
            self._fine: Picture = np.asarray(cv2.resize(picture, fine))
        else:
            self._fine, self._rim = _steadied(picture, fine, pose)
        if lens and lens.fits(picture):
            self._fine = lens.straighten(self._fine)
        self._small = cv2.LUT(cv2.resize(self._fine, size), _LOG)
        self.shape = self._small.shape[:2]

    def blank(self) -> Mask:
        return np.zeros(self.shape, np.uint8)

    @cached_property
    def dark(self) -> bool:
        return _quantile(self._fine, 0.98) < DARKEST_LEVEL

    def has_gone_dark(self, earlier: "Thumbnail", where: Mask) -> bool:
        """As when the lamp is put out, and a screen stays lit elsewhere."""
        now, then = (cv2.norm(each._small, cv2.NORM_INF, where) for each in (self, earlier))
        return now < min(float(_LOG[DARKEST_LEVEL]), GONE_DARK * then)

    def is_softer_than(self, earlier: "Thumbnail") -> bool:
        """As while a camera seeks its focus."""
        return 0 < self._sharpness < SOFTER * earlier._sharpness

    @cached_property
    def _sharpness(self) -> float:
        """The share of a plain edge's rise that is within a pixel of it. 0 if there are too few."""
        places, _, contrasts = self._probes
        plain = contrasts > PLAIN_EDGE
        if np.count_nonzero(plain) < FEWEST_EDGES:
            return 0.0
        steps = 3 * np.outer([1, self._fine.shape[1]], np.arange(-3, 4)).ravel()
        near = _LOG[self._fine.take(places[plain, None] + steps, mode="clip")]
        return float(np.mean(contrasts[plain] / np.ptp(near, axis=1)))

    @cached_property
    def featureless(self) -> bool:
        """As through a covered lens."""
        detail = cv2.absdiff(self._small, cv2.blur(self._small, (7, 7)))
        return bool(np.percentile(detail, 99.7) < FLATTEST_SPREAD * 2)

    def noise(self, twin: "Thumbnail") -> float:
        """By how much most parts of two glances differ, if it is enough to matter and no more."""
        noise = float(_parts(cv2.absdiff(self._small, twin._small))[8])
        return noise if NOISY[0] < noise < NOISY[1] else 0.0

    def shifted_from(self, earlier: "Thumbnail") -> bool:
        """Whether edges all over the picture have changed, as when the camera moves. Very cheap."""
        places, levels, contrasts = earlier._probes
        if not len(places):
            return False
        gains = _LOG[self._fine.take(places)] - levels
        changed = np.abs(gains - np.sort(gains)[len(gains) // 2]) > SLIP * contrasts + ROUNDING
        return bool(np.count_nonzero(changed) > SHIFTED_PROBES * len(changed))

    @cached_property
    def _probes(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """The strongest edge in each block of the picture: its place, light and contrast."""
        light = cv2.LUT(cv2.extractChannel(self._fine, 1), _LOG)
        contrast, (high, wide) = _contrast(light), np.floor_divide(light.shape, PROBE_BLOCK)
        blocks = contrast[: high * PROBE_BLOCK, : wide * PROBE_BLOCK]
        blocks = blocks.reshape(high, PROBE_BLOCK, wide, PROBE_BLOCK).swapaxes(1, 2)
        down, across = np.divmod(blocks.reshape(high, wide, PROBE_BLOCK**2).argmax(2), PROBE_BLOCK)
        at = tuple(np.indices((high, wide)) * PROBE_BLOCK + (down, across))
        at = tuple(each[contrast[at] > FAINTEST_PROBE] for each in at)
        return 3 * np.ravel_multi_index(at, light.shape) + 1, light[at].astype(int), contrast[at]

    def moved_from(self, earlier: "Thumbnail") -> Mask | None:
        """Where something with an edge has moved, or None for nowhere. Runs on every frame."""
        if cv2.norm(self._small, earlier._small, cv2.NORM_INF) <= EDGE_STEP:
            return None
        sharp = self._sharp_on(earlier)
        step = _above_noise(sharp, EDGE_STEP)
        # Noise comes in single specks, and a moving edge does not.
        mask: Mask = np.asarray(cv2.erode(_above(sharp, step), _PAIR))
        if step > DROWNED_STEP:
            tinted = _tinted(self._gain_on(earlier))
            mask |= np.asarray(cv2.morphologyEx(tinted, cv2.MORPH_OPEN, _SPECK), np.uint8)
        return mask if cv2.countNonZero(mask) else None

    @_once_a_pair
    def intruding_on(self, earlier: "Thumbnail") -> Mask:
        """The solid shapes of things that have come or gone, without their soft shadows."""
        outlines = _tinted(self._gain_on(earlier)) | _edges(self._sharp_on(earlier), EDGE_STEP)
        return np.asarray(cv2.morphologyEx(outlines, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)))

    @_once_a_pair
    def changed_from(self, earlier: "Thumbnail") -> Mask:
        """Looks twice as closely as the others, to notice a white tile on white paper."""
        gain = self._gain(earlier, cv2.LUT(self._fine, _LOG), cv2.LUT(earlier._fine, _LOG))
        edges = _edges(_sharp(cv2.blur(gain, (2, 2)), 13), FINE_EDGE_STEP)
        return np.asarray(cv2.resize(edges, self.shape[::-1]))

    def shows_another_table(self, earlier: "Thumbnail", twin: "Thumbnail") -> bool:
        unlike, noise = map(self._sharp_on, (earlier, twin))
        # Other flecks would pass for grain, and so hide the very changes that they make.
        if _grain(unlike) > 2 * (_grain(noise) + ROUNDING) or _floor(unlike) > _noisiest(noise):
            return True
        # No hand changes every part.
        return bool(_parts(self.changed_from(earlier))[0] > NEW_PART * 255)

    def wholly_unlike(self, earlier: "Thumbnail", twin: "Thumbnail") -> bool:
        """Whether all of the picture differs, which the other tests would take for noise.

        The real noise shows against `twin`, a glance at the same scene.
        """
        floor = _floor(self._sharp_on(earlier))
        return floor > ROUNDING and floor > _noisiest(self._sharp_on(twin))

    @_once_a_pair
    def _sharp_on(self, earlier: "Thumbnail") -> NDArray[Any]:
        return _sharp(self._gain_on(earlier))

    @_once_a_pair
    def _gain_on(self, earlier: "Thumbnail") -> NDArray[Any]:
        return self._gain(earlier, self._small, earlier._small)

    def _gain(self, earlier: "Thumbnail", now: NDArray[Any], then: NDArray[Any]) -> NDArray[Any]:
        gain = cv2.subtract(now, then, dtype=cv2.CV_16S)
        fineness = len(now) // len(self._small)
        if self._shaken or earlier._shaken:
            slip = cv2.convertScaleAbs(_contrast(then), alpha=SLIP * fineness / 2).astype(np.int16)
            level = np.int16(_quantile(gain, 0.5))
            gain = cv2.subtract(gain, cv2.max(cv2.min(gain - level, slip), -slip))
        top, bottom, left, right = (np.maximum(self._rim, earlier._rim) * fineness).tolist()
        if top or bottom or left or right:
            # An arm must still reach the edge, where one of the two pictures has nothing to show.
            shared = gain[top : len(gain) - bottom, left : gain.shape[1] - right]
            gain = cv2.copyMakeBorder(shared, top, bottom, left, right, cv2.BORDER_REPLICATE)
        return gain

    def area_of(self, grid: Grid, extent: Extent, margin: float) -> Mask:
        mask, size = self.blank(), np.array([extent.columns, extent.rows]) + 2 * margin
        outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size + extent.corner - 0.5 - margin
        corners = np.clip(grid.to_picture(outline) * self.scale, -10_000, 10_000)
        cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), (255,))
        return mask

    def cells_under(self, mask: Mask, grid: Grid, cells: Sequence[Cell], share: float) -> set[Cell]:
        """The cells of which more than `share` lies in the mask."""
        return {cell for cell, found in self.shares_of(mask, grid, cells).items() if found > share}

    def shares_of(self, mask: Mask, grid: Grid, cells: Sequence[Cell]) -> dict[Cell, float]:
        if not cells:
            return {}
        shares = self.shares(mask, grid.to_picture(cells), grid.pitch(cells[len(cells) // 2]))
        return dict(zip(cells, shares.tolist(), strict=True))

    def shares(self, mask: Mask, pixels: Points, pitch: float) -> Points:
        """How much of a cell at each of these places in the picture lies in the mask."""
        side = max(1, round(pitch * self.scale * 0.8))
        places = np.rint((pixels + 0.5) * self.scale - 0.5).astype(int)
        columns, rows = places.clip(0, np.array(self.shape[::-1]) - 1).T
        return np.asarray(cv2.blur(mask, (side, side))[rows, columns] / 255)


def _steadied(
    picture: Picture, size: tuple[int, int], pose: Points
) -> tuple[Picture, NDArray[Any]]:
    whole = np.array(picture.shape[1::-1])
    across, down = step = whole / size
    enlarging = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(picture, (pose @ enlarging)[:2], size, None, flags, cv2.BORDER_REPLICATE)
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * whole
    shifts = (corners @ pose[:2, :2].T + pose[:2, 2] - corners) / (2 * step)
    (left, top), (right, bottom) = -shifts.min(axis=0), shifts.max(axis=0)
    return np.asarray(fine), np.ceil(np.maximum([top, bottom, left, right], 0)).astype(int)


def _contrast(light: NDArray[Any]) -> NDArray[Any]:
    return cv2.morphologyEx(light, cv2.MORPH_GRADIENT, _CROSS)


def _quantile(levels: NDArray[Any], share: float) -> float:
    sample = levels[::6, ::6].ravel()
    rank = int(share * len(sample))
    return float(np.partition(sample, rank)[rank])


def _above(levels: NDArray[Any], limit: float) -> Mask:
    return np.asarray(cv2.threshold(levels, limit, 255, cv2.THRESH_BINARY)[1])


def _sharp(gain: NDArray[Any], surroundings: int = 7) -> NDArray[Any]:
    blue, green, red = cv2.split(cv2.convertScaleAbs(gain - cv2.blur(gain, (surroundings,) * 2)))
    return cv2.max(cv2.max(blue, red), green)


def _floor(sharp: NDArray[Any]) -> float:
    return _quantile(sharp, 0.25)


def _noisiest(noise: NDArray[Any]) -> float:
    """The highest floor that such noise accounts for."""
    return 2 * _floor(noise) + ROUNDING


def _edges(sharp: NDArray[Any], step: float) -> Mask:
    return _above(sharp, _above_noise(sharp, step))


def _above_noise(sharp: NDArray[Any], step: float) -> float:
    floor = _floor(sharp)
    # Noise that is alike in the three colours reaches much farther above its floor.
    grain = GRAIN_MULTIPLE * _grain(sharp) if floor else 0
    return max(step, NOISE_MULTIPLE * floor - 3, grain)


def _tinted(gain: NDArray[Any]) -> Mask:
    hue = gain[..., 0] - gain[..., 2]
    tint = cv2.convertScaleAbs(hue, beta=-_quantile(hue, 0.5))
    return _above(tint, max(HUE_STEP, NOISY_HUE * _floor(tint)))


def _grain(sharp: NDArray[Any]) -> float:
    return float(_parts(sharp)[3])


def _parts(levels: NDArray[Any]) -> NDArray[Any]:
    """The mean of each sixteenth of the picture, the least first."""
    rows = levels.reshape(len(levels), -1).astype(np.float32)
    return np.sort(cv2.resize(rows, (4, 4), interpolation=cv2.INTER_AREA), axis=None)
