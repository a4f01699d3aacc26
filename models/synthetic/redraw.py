"""Keeps the picture of a table up to date, drawing again only the part that changed."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property

import cv2
import numpy as np

from models.synthetic.paint import Array, blur
from models.synthetic.sensor import Sensor
from models.synthetic.stage import Stage
from models.synthetic.surfaces import Slab, Solid
from models.synthetic.view import CameraView

BLUR_REACH_PIXELS = 8
LARGEST_SHARE = 0.4
"""Of the picture. A window is drawn twice, so past this the whole is cheaper."""
MOST_LIFTED = 2
"""In glare, a piece that is taken out of a window leaves a ghost. Many would look like a board."""
FAINTEST_LIGHT = 1e-4


@dataclass(frozen=True)
class _Window(CameraView):
    """A part of a larger view."""

    whole: CameraView | None = None
    corner: tuple[int, int] = (0, 0)

    @cached_property
    def matrix(self) -> Array:
        assert self.whole
        left, top = self.corner
        return np.asarray(np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ self.whole.matrix)


class TablePicture:
    def __init__(self, stage: Stage, sensor: Sensor) -> None:
        self.stage, self.sensor = stage, sensor
        self._slabs: list[Slab] = []
        self._boxes: dict[Slab, Array] = {}
        self._light = self._picture = np.empty(0)

    def of(self, slabs: Iterable[Slab]) -> Array:
        """Without noise. A picture that was handed out is never changed."""
        before, self._slabs = self._slabs, list(slabs)
        changed = set(before) ^ set(self._slabs)
        if not self._picture.size:
            self._draw_all()
        elif changed:
            low, high = self._around(changed)
            swept = len(before) - len(self._slabs) > MOST_LIFTED
            if swept or np.prod(high - low) > LARGEST_SHARE * np.prod(self.stage.view.shape):
                self._draw_all()
            elif (high - low > 2 * BLUR_REACH_PIXELS).all():
                self._draw_window(low, high, before)
        return self._picture

    def _draw_all(self) -> None:
        self._light = self.stage.light(self._slabs)
        self._picture = self._developed(self._light)

    def _draw_window(self, low: Array, high: Array, before: list[Slab]) -> None:
        """A window's slow shading differs a little from the whole's, but cancels in a ratio."""
        view, window = self.stage.view, np.s_[low[1] : high[1], low[0] : high[0]]
        width, height = (high - low).tolist()
        camera = {field.name: getattr(view, field.name) for field in fields(view)}
        part = _Window(
            **camera | {"width": width, "height": height}, whole=view, corner=(low[0], low[1])
        )
        stage = replace(self.stage, view=part, top=self.stage.top[window])

        def shows(slab: Slab) -> bool:
            first, last = self._box(slab)
            return bool((first < high).all() and (last > low).all())

        old, new = (
            stage.light(filter(shows, slabs)) + np.float32(FAINTEST_LIGHT)
            for slabs in (before, self._slabs)
        )
        self._light[window] *= new / old
        wide = np.maximum(low - BLUR_REACH_PIXELS, 0)
        right, bottom = high + BLUR_REACH_PIXELS
        developed = self._developed(self._light[wide[1] : bottom, wide[0] : right])
        left, top = low - wide
        self._picture = self._picture.copy()
        self._picture[window] = developed[top : top + height, left : left + width]

    def _developed(self, light: Array) -> Array:
        picture, sharpening = self.sensor.expose(light), self.sensor.sharpening
        return cv2.addWeighted(picture, 1 + sharpening, blur(picture, 1.3), -sharpening, 0)

    def _around(self, slabs: Iterable[Slab]) -> tuple[Array, Array]:
        """On even pixels, because shadows are drawn at half size."""
        corners = np.concatenate([self._box(slab) for slab in slabs])
        ends = np.array([corners.min(0) - BLUR_REACH_PIXELS, corners.max(0) + BLUR_REACH_PIXELS])
        low, high = np.clip(ends // 2 * 2, 0, self.stage.view.shape[::-1]).astype(int)
        return low, high

    def _box(self, slab: Slab) -> Array:
        """The least and greatest pixel of a slab and its shadows."""
        if slab not in self._boxes:
            solid, view = Solid(slab, self.stage.design), self.stage.view
            rims = solid.rims.reshape(-1, 3)
            shadows = [
                rims - rims[:, 2:] * lamp.toward / lamp.toward[2]
                for lamp in self.stage.lighting.lamps
            ]
            pixels = view.project(np.concatenate([rims, *shadows]))
            fringe = 1.8 * (0.5 if slab.standing else solid.thickness) * view.pitch
            self._boxes[slab] = np.array([pixels.min(0) - fringe, pixels.max(0) + fringe])
        return self._boxes[slab]
