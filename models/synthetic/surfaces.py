"""Lays solids into per-pixel maps of paint, normal and level, far ones first."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from models.synthetic.designs import Design
from models.synthetic.mats import Mat
from models.synthetic.paint import (
    SUBPIXEL_BITS,
    Array,
    blend,
    fixed_point,
    flat,
    ink,
    to_bytes,
    turning,
)
from models.synthetic.things import Oddment
from models.synthetic.view import CameraView
from referee.pieces import Colour, Tile

LEVEL_STEP = 80
"""The last channel of `Surfaces.form` holds this times the layer that takes shadows."""
UNSHADOWED = 3
TEXELS_PER_PIXEL = 1.15
FATTENING_PIXELS = 1.6


@dataclass(frozen=True)
class Slab:
    """One tile somewhere on the table."""

    tile: Tile
    back: Tile
    at: tuple[float, float]
    width: float
    angle: float = 0.0
    layer: int = 0
    """How many flat tiles are beneath it."""
    standing: bool = False
    logo: bool = False


@dataclass(frozen=True)
class Solid:
    """A slab with its design's measurements."""

    slab: Slab
    design: Design

    @property
    def thickness(self) -> float:
        return self.design.thickness * self.slab.width

    @property
    def level(self) -> int:
        return UNSHADOWED if self.slab.standing else min(self.slab.layer + 1, UNSHADOWED)

    @cached_property
    def axes(self) -> Array:
        """Rows: the face's east, its north, and the way it faces."""
        (cos, _), (sin, _) = turning(self.slab.angle)
        if self.slab.standing:
            return np.array([(cos, sin, 0), (0, 0, 1), (sin, -cos, 0)])
        return np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])

    @cached_property
    def centre(self) -> Array:
        tall = self.slab.width if self.slab.standing else self.thickness
        return np.array([*self.slab.at, self.slab.layer * self.thickness + tall / 2])

    @cached_property
    def rims(self) -> Array:
        """The outline at the back, in the middle and at the front: 3 by 12 by 3."""
        radius = self.design.corner_radius
        outline = (_CORNERS * (0.5 - radius) + _ROUNDING * radius) * self.slab.width
        depths = np.array([-0.5, 0, 0.5])[:, None, None] * self.thickness * self.axes[2]
        return np.asarray(self.centre + outline @ self.axes[:2] + depths)


_ANGLES = np.radians(np.add.outer([0, 90, 180, 270], [0, 45, 90]).ravel())
_ROUNDING = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_CORNERS = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 3, axis=0)
_EDGE_NORMALS = _ROUNDING + np.roll(_ROUNDING, -1, axis=0)
_EDGE_NORMALS /= np.linalg.norm(_EDGE_NORMALS, axis=1, keepdims=True)


class Surfaces:
    def __init__(self, view: CameraView, top: Array, gloss: float) -> None:
        self.view = view
        self.paint = cv2.merge([top, flat(view.shape, [255 * gloss])])
        self.form = flat(view.shape, [128, 128, 255, 0])

    def lay_mat(self, mat: Mat, gloss: float) -> None:
        to_view = self.view.plane() @ np.linalg.inv(mat.from_table)
        size = (self.view.width, self.view.height)
        sheet = cv2.merge([mat.picture, flat(mat.picture.shape, [255 * gloss])])
        opacity = cv2.warpPerspective(np.ones(sheet.shape[:2], np.float32), to_view, size)
        sheet = cv2.warpPerspective(sheet, to_view, size, borderMode=cv2.BORDER_REPLICATE)
        self.paint = blend(self.paint, sheet, opacity)

    def lay_cup(self, at: Array, radius: float, height: float, colour: Array, solid: bool) -> None:
        """Cups, rings, coins and lids."""
        angles = np.linspace(0, 2 * np.pi, 25)
        outward = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
        foot = np.array([*at, 0]) + outward * radius
        base, lip = self.view.project(foot), self.view.project(foot + np.array([0, 0, height]))
        facing = np.sum(outward * (self.view.eye - foot), axis=1)[:-1]
        for index in np.argsort(facing):
            wall = np.concatenate([base[index : index + 2], lip[index : index + 2][::-1]])
            normal = outward[index] * np.sign(facing[index])
            self._fill(wall[None], [*colour, 150], normal[None], [UNSHADOWED])
        if solid:
            self._fill(lip[None], [*colour, 150], np.array([[0, 0, 1]]), [UNSHADOWED])

    def lay_thing(self, thing: Oddment) -> None:
        shape = self.view.shape
        normals = np.dstack([thing.slopes, np.ones(shape, np.float32)])
        normals /= np.linalg.norm(normals, axis=2, keepdims=True)
        form = cv2.merge([to_bytes(128 + 127 * normals), flat(shape, [UNSHADOWED * LEVEL_STEP])])
        self.paint[..., :3] = self.paint[..., :3] * (1 - thing.shadow[..., None])
        self.paint = blend(self.paint, cv2.merge([thing.paint, flat(shape, [80])]), thing.opacity)
        self.form = blend(self.form, form, thing.opacity)

    def lay_solids(self, solids: list[Solid]) -> None:
        def order(solid: Solid) -> tuple[bool, int, float]:
            away = float(np.linalg.norm(solid.centre - self.view.eye))
            return solid.slab.standing, solid.slab.layer, -away

        taken = {(*map(round, solid.slab.at), solid.slab.layer) for solid in solids}
        for solid in sorted(solids, key=order):
            rims = self.view.project(solid.rims)
            low = np.maximum(rims.min(axis=(0, 1)) - 1, 0).astype(int)
            high = np.minimum(rims.max(axis=(0, 1)) + 2, self.view.shape[::-1]).astype(int)
            if (high > low).all():
                self._lay_edges(solid, rims, taken)
                self._lay_face(solid, low, high)

    def _fill(self, outlines: Array, paint: list[float], normals: Array, levels: list[int]) -> None:
        """Convex patches of one paint, each with its own normal."""
        paint, forms = ink(paint), (128 + 127 * normals).tolist()
        for points, form, level in zip(fixed_point(outlines), forms, levels, strict=True):
            for layer, value in ((self.paint, paint), (self.form, [*form, level * LEVEL_STEP])):
                cv2.fillConvexPoly(layer, points, value, cv2.LINE_AA, SUBPIXEL_BITS)

    def _lay_edges(self, solid: Solid, rims: Array, taken: set[tuple[int, ...]]) -> None:
        slab, design = solid.slab, solid.design
        normals = _EDGE_NORMALS @ solid.axes[:2]
        seen = np.flatnonzero(np.sum(normals * (self.view.eye - solid.rims[1]), axis=1) > 0)
        after = (seen + 1) % len(normals)
        # Smooth filling fattens a patch, which would close the gaps between tiles.
        centres = rims.mean(axis=1, keepdims=True)
        rims = centres + (rims - centres) * (1 - FATTENING_PIXELS / self.view.pitch)
        # An edge that faces another tile lies in the shade of the gap between them.
        beyond = np.rint(normals[seen, :2] * 0.9 + slab.at).astype(int).tolist()
        hemmed = [not slab.standing and (*cell, slab.layer) in taken for cell in beyond]
        levels = [solid.level - in_gap for in_gap in hemmed]
        for half, tile in enumerate((slab.back, slab.tile)):
            colour = design.bodies[tile.colour] if design.edge is None else design.edge
            near, far = rims[half], rims[half + 1]
            quads = np.stack([near[seen], near[after], far[after], far[seen]], axis=1)
            self._fill(quads, [*colour, 255 * design.gloss], normals[seen], levels)

    def _lay_face(self, solid: Solid, low: Array, high: Array) -> None:
        slab, axes = solid.slab, solid.axes
        tile, logo = slab.tile, slab.logo
        if axes[2] @ (self.view.eye - solid.centre) < 0:
            tile, logo, axes = slab.back, False, axes * np.array([[-1], [1], [-1]])
        texels = round(self.view.pitch * TEXELS_PER_PIXEL)
        face = solid.design.face(tile, logo and tile.colour is Colour.BLACK, texels)
        east, south = axes[0] * slab.width / texels, -axes[1] * slab.width / texels
        origin = solid.centre + axes[2] * solid.thickness / 2 - (east + south) * (texels - 1) / 2
        placing = np.vstack([np.column_stack([east, south, origin]), [0, 0, 1]])
        to_window = (
            np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1]]) @ self.view.matrix @ placing
        )
        encoding = np.zeros((4, 4))
        encoding[:3, :3], encoding[:, 3] = 127 * axes.T, (128, 128, 128, solid.level * LEVEL_STEP)
        form = cv2.convertScaleAbs(cv2.transform(face.normals, encoding))
        size = (int(high[0] - low[0]), int(high[1] - low[1]))
        opacity = cv2.warpPerspective(face.opacity, to_window, size)
        window = np.s_[low[1] : high[1], low[0] : high[0]]
        for layer, texture in ((self.paint, face.paint), (self.form, form)):
            warped = cv2.warpPerspective(texture, to_window, size, borderMode=cv2.BORDER_REPLICATE)
            layer[window] = blend(layer[window], warped, opacity)
