"""Lamps, shadows and glare: from surfaces to linear light."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import cv2
import numpy as np

from models.synthetic.paint import GAMMA, Array, Rng, blur, clouds, fill, pick, spread
from models.synthetic.surfaces import LEVEL_STEP, UNSHADOWED, Solid, Surfaces
from models.synthetic.view import CameraView, direction

COARSE = 9
"""What varies slowly across the picture is worked out on a lattice this many points wide."""
SHADOW_SCALE = 0.5
_LINEAR = ((np.arange(256) / 255) ** GAMMA).astype(np.float32)
_SIGNED = ((np.arange(256) - 128) / 127).astype(np.float32)
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Patch:
    """The part of the table that a lamp reaches."""

    mask: Array
    to_table: Array
    """From the mask's pixels to cells."""

    def seen_in(self, view: CameraView) -> Array:
        to_view = view.plane() @ self.to_table
        return cv2.warpPerspective(self.mask, to_view, (view.width, view.height))


@dataclass(frozen=True)
class Lamp:
    toward: Array
    distance: float
    colour: Array
    softness: float
    """Its apparent size, in radians."""
    patch: Patch | None = None


@dataclass(frozen=True)
class Lighting:
    lamps: tuple[Lamp, ...]
    ambient: Array
    brighter_side: Array
    roughness: float
    """Of the tiles' plastic, in radians: it sets how wide a highlight is."""
    sheen: float
    occlusion: float
    unevenness: Array


def random_lighting(rng: Rng) -> Lighting:
    def tint() -> Array:
        warmth = rng.normal(0, 0.1)
        return np.exp([-warmth, 0, warmth])

    lamps = tuple(
        Lamp(
            direction(np.radians(rng.uniform(5, 72)), rng.uniform(0, 2 * np.pi)),
            spread(rng, 14, 80),
            tint() * (1 if index == 0 else spread(rng, 0.15, 0.9)),
            spread(rng, 0.04, 0.5),
        )
        for index in range(pick(rng, [1, 1, 1, 2, 2]))
    )
    return Lighting(
        lamps,
        ambient=tint() * spread(rng, 0.12, 1.6),
        brighter_side=direction(rng.uniform(0, 1.1), rng.uniform(0, 2 * np.pi)),
        roughness=spread(rng, 0.07, 0.45),
        sheen=spread(rng, 0.02, 0.06),
        occlusion=rng.uniform(0.25, 0.8),
        unevenness=np.exp(clouds(rng, (COARSE, COARSE), 5) * spread(rng, 0.02, 0.3)),
    )


def _table_points(view: CameraView) -> Array:
    steps = (np.arange(COARSE) + 0.5) / COARSE
    pixels = np.stack(np.meshgrid(steps * view.width, steps * view.height), axis=-1)
    points = cv2.perspectiveTransform(pixels, np.linalg.inv(view.plane()))
    return np.dstack([points, np.zeros((COARSE, COARSE))])


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _shadow(
    view: CameraView, solids: list[Solid], levels: Array, toward: Array, softness: float
) -> Array:
    """How much of a light each pixel loses, from 0 to 1."""
    small = (round(view.height * SHADOW_SCALE), round(view.width * SHADOW_SCALE))
    lost = np.zeros(view.shape, np.uint8)
    for level in range(UNSHADOWED):
        casters = [s for s in solids if s.slab.standing or s.slab.layer >= level]
        if not casters:
            break
        floor = level * casters[0].thickness
        shade = np.zeros(small, np.uint8)
        for standing in (False, True):
            rims = [s.rims[::2].reshape(-1, 3) for s in casters if s.slab.standing == standing]
            if not rims:
                continue
            points = np.array(rims)
            points[..., 2] = np.maximum(points[..., 2], floor)
            points -= (points[..., 2:] - floor) * toward / toward[2]
            mask = np.zeros(small, np.uint8)
            for outline in ((view.project(points) + 0.5) * SHADOW_SCALE - 0.5).astype(np.float32):
                fill(mask, cv2.convexHull(outline)[:, 0], 255)
            tall = 0.5 if standing else casters[0].thickness
            shade = np.maximum(shade, blur(mask, softness * tall * view.pitch * SHADOW_SCALE))
        cv2.copyTo(cv2.resize(shade, view.shape[::-1]), (levels == level).view(np.uint8), lost)
    return lost.astype(np.float32) / 255


def illuminate(surfaces: Surfaces, solids: list[Solid], lighting: Lighting) -> Array:
    view = surfaces.view
    normals = [cv2.LUT(channel, _SIGNED) for channel in cv2.split(surfaces.form)[:3]]
    length = cv2.magnitude(cv2.magnitude(normals[0], normals[1]), normals[2]) + np.float32(1e-4)
    normals = [channel / length for channel in normals]

    def everywhere(coarse: Array) -> Array:
        return cv2.resize(coarse.astype(np.float32), (view.width, view.height))

    def facing(toward: Iterable[Any]) -> Array:
        return _weighted(normals, toward)

    levels = (surfaces.form[..., 3] // (LEVEL_STEP // 2) + 1) // 2
    points = _table_points(view)
    to_eye = _unit(view.eye - points)
    open_sky = 1 - lighting.occlusion * _shadow(view, solids, levels, _UP, 0.7)
    mirrored = facing(_unit(lighting.brighter_side + to_eye[COARSE // 2, COARSE // 2]))
    # One entry for each source of light: the room, then the lamps.
    diffuse = [(0.62 + 0.38 * facing(lighting.brighter_side)) * open_sky]
    shine = [open_sky * (0.2 + np.square(np.square(np.maximum(mirrored, 0))))]
    for lamp in lighting.lamps:
        to_lamp = np.array([*view.target, 0]) + lamp.toward * lamp.distance - points
        falloff = lamp.distance**2 / np.sum(to_lamp**2, axis=-1)
        lit = everywhere(falloff) * (1 - _shadow(view, solids, levels, lamp.toward, lamp.softness))
        if lamp.patch:
            lit *= lamp.patch.seen_in(view)
        diffuse.append(np.maximum(facing(lamp.toward), 0) * lit)
        halfway = np.moveaxis(_unit(_unit(to_lamp) + to_eye), -1, 0)
        astray = np.maximum(1 - facing(map(everywhere, halfway)), 0)
        width = lighting.roughness**2 + (lamp.softness / 2) ** 2
        # A long-tailed highlight, as real plastic has.
        shine.append(lit * min(0.25 / width, 12) / np.square(1 + astray * (2 / width)))
    colours = np.array([lighting.ambient, *(lamp.colour for lamp in lighting.lamps)])
    shares = [0 if lamp.patch else lamp.toward[2] for lamp in lighting.lamps]
    on_table = colours.mean(axis=1) @ [1, *shares]
    uneven = everywhere(lighting.unevenness / on_table)
    *albedos, gloss = cv2.split(surfaces.paint)
    sheen = gloss * np.float32(lighting.sheen / 255)
    channels = [
        (cv2.LUT(albedo, _LINEAR) * _weighted(diffuse, tint) + sheen * _weighted(shine, tint))
        * uneven
        for albedo, tint in zip(albedos, colours.T, strict=True)
    ]
    return np.stack(channels, axis=-1)


def _weighted(layers: list[Array], weights: Iterable[Any]) -> Array:
    terms = (layer * np.float32(weight) for layer, weight in zip(layers, weights, strict=True))
    return reduce(np.add, terms)
