"""A guess at what a GEMJI set looks like, and the textures of its faces."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from models.synthetic import strokes
from models.synthetic.paint import (
    Array,
    Rng,
    any_colour,
    blend,
    blur,
    disc,
    flat,
    grey,
    line,
    pick,
    spread,
    to_bytes,
    write,
)
from models.synthetic.strokes import MASK_PIXELS, Family
from referee.pieces import Colour, Sides, Tile

CONTRAST_FINISHES = ("print", "print", "inlay", "foil")
RELIEF_FINISHES = ("groove", "raised")
MIDDLE = (MASK_PIXELS - 1) / 2


@dataclass(frozen=True)
class Face:
    """Textures for one face, north at the top."""

    paint: Array
    """Blue, green, red and gloss."""
    normals: Array
    """East, north and up, each from -1 to 1."""
    opacity: Array


@dataclass(frozen=True)
class Design:
    """Lengths are in tile widths."""

    stroke: Array
    bodies: dict[Colour, Array]
    inks: dict[Colour, Array]
    logo: Array
    ornament: Array
    """Marks on every face that are not strokes."""
    hub: Array
    """A mark at the centre of every face that has a stroke."""
    relief: float
    """The height of a stroke: negative for a groove."""
    slope_width: float
    dirt: float
    """How much darker a hollow is."""
    thickness: float
    corner_radius: float
    bevel: float
    gloss: float
    ink_gloss: float
    edge: Array | None
    """The colour of the edge, unless it is half black and half white."""
    bends_round: bool
    _faces: dict[tuple[Tile, bool, int], Face] = field(default_factory=dict, init=False)
    _shapes: dict[tuple[Sides, bool, int], tuple[Array, ...]] = field(
        default_factory=dict, init=False
    )

    def face(self, tile: Tile, logo: bool, pixels: int) -> Face:
        if (tile, logo, pixels) not in self._faces:
            marks, normals, shade, opacity = self._shape(tile.strokes, logo, pixels)
            body = flat(marks.shape, [*self.bodies[tile.colour], 255 * self.gloss])
            inked = flat(marks.shape, [*self.inks[tile.colour], 255 * self.ink_gloss])
            paint = cv2.multiply(blend(body, inked, marks), shade, scale=1 / 255)
            self._faces[tile, logo, pixels] = Face(paint, normals, opacity)
        return self._faces[tile, logo, pixels]

    def _marks(self, sides: Sides, logo: bool) -> Array:
        marks = np.maximum(self.ornament, self.logo) if logo else self.ornament
        for turns, side in enumerate(Sides):
            if self.bends_round and sides == side | side.turned(1):
                return np.asarray(np.maximum(marks, np.rot90(self._bend(), -turns)))
        for turns, side in enumerate(Sides):
            if side in sides:
                marks = np.maximum(np.maximum(marks, self.hub), np.rot90(self.stroke, -turns))
        return np.asarray(marks)

    def _bend(self) -> Array:
        """North and east joined by one quarter circle."""
        mask, angles = np.zeros_like(self.stroke), np.linspace(0, np.pi / 2, 12)
        arc = MASK_PIXELS * np.stack([1 - np.cos(angles) / 2, np.sin(angles) / 2], axis=1)
        line(mask, arc, 255, max(5, self.stroke[MASK_PIXELS // 4].sum() / 255))
        return mask

    def _shape(self, sides: Sides, logo: bool, pixels: int) -> tuple[Array, ...]:
        if (sides, logo, pixels) not in self._shapes:
            marks = np.ascontiguousarray(self._marks(sides, logo))
            marks = cv2.resize(marks, (pixels, pixels), interpolation=cv2.INTER_AREA)
            marks = marks.astype(np.float32) / 255
            inside = _depth_inside(pixels, self.corner_radius)
            rim = np.clip(1 - inside / self.bevel, 0, 1) ** 2 * self.bevel / 2
            profile = blur(marks, self.slope_width * pixels)
            down, east = np.gradient((self.relief * profile - rim) * pixels)
            normals = np.dstack([-east, down, np.ones_like(east)])
            normals /= np.sqrt(east * east + down * down + 1)[..., None]
            hollow = profile if self.relief < 0 else 2 * np.maximum(blur(profile, 1.5) - marks, 0)
            shade = cv2.merge([to_bytes(255 * (1 - self.dirt * hollow))] * 4)
            opacity = np.clip(inside * pixels + 0.5, 0, 1)
            self._shapes[sides, logo, pixels] = marks, normals, shade, opacity
        return self._shapes[sides, logo, pixels]


def _depth_inside(pixels: int, corner_radius: float) -> Array:
    """The distance of each pixel from the outline of a rounded square."""
    from_middle = np.abs((np.arange(pixels, dtype=np.float32) + 0.5) / pixels - 0.5)
    x, y = np.meshgrid(*[from_middle - np.float32(0.5 - corner_radius)] * 2)
    outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)
    return np.asarray(corner_radius - outside, np.float32)


def _logo(rng: Rng) -> Array:
    mask = np.zeros((MASK_PIXELS, MASK_PIXELS), np.uint8)
    style = rng.integers(4)
    if style == 0:
        write(mask, pick(rng, ["GEMJI", "gemji"]), (MIDDLE, MIDDLE), rng.uniform(14, 26), 255)
    elif style == 1:
        write(mask, pick(rng, "Gg"), (MIDDLE, MIDDLE), rng.uniform(30, 64), 255)
    else:
        angles = np.linspace(0, 2 * np.pi, pick(rng, [5, 6, 7, 25, 25])) + pick(rng, [0, 0.785])
        ring = np.stack([np.cos(angles), np.sin(angles)], axis=1) * rng.uniform(16, 40)
        line(mask, MIDDLE + ring, 255, rng.uniform(3, 10))
        if style == 3:
            disc(mask, (MIDDLE, MIDDLE), rng.uniform(4, 12), 255)
    return np.ascontiguousarray(np.rot90(mask, int(rng.integers(4))))


def _ornament(rng: Rng) -> Array:
    mask = np.zeros((MASK_PIXELS, MASK_PIXELS), np.uint8)
    style = rng.random()
    if style < 0.07:
        square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
        line(mask, MIDDLE + square * rng.uniform(53, 61), rng.uniform(100, 255), spread(rng, 2, 6))
    elif style < 0.11:
        disc(mask, (MIDDLE, MIDDLE), rng.uniform(4, 11), 255)
    return mask


def _inks(rng: Rng, finish: str, bodies: dict[Colour, Array]) -> dict[Colour, Array]:
    if finish in RELIEF_FINISHES:
        return bodies
    if finish == "foil":
        metal = pick(rng, [(60, 165, 205), (170, 170, 170), (80, 120, 195), any_colour(rng, 110)])
        return dict.fromkeys(Colour, np.asarray(metal, np.float32) * rng.uniform(0.7, 1.1))
    if rng.random() < 0.2:
        return {Colour.BLACK: any_colour(rng, 100), Colour.WHITE: any_colour(rng, 25, 170)}
    return {Colour.BLACK: bodies[Colour.WHITE], Colour.WHITE: bodies[Colour.BLACK]}


def random_design(rng: Rng, family: Family, finish: str) -> Design:
    bodies = {Colour.BLACK: grey(rng, 22, 72), Colour.WHITE: grey(rng, 200, 242)}
    if rng.random() < 0.2:
        bodies[Colour.WHITE] *= np.array([rng.uniform(0.82, 0.97), 0.98, 1], np.float32)
    slope_width, gloss = spread(rng, 0.008, 0.028), rng.uniform(0.45, 1)
    height = slope_width * spread(rng, 1.2, 5.5)
    relief = {"print": 0, "foil": 0, "inlay": -height / 2, "groove": -height, "raised": height}
    hub = np.zeros((MASK_PIXELS, MASK_PIXELS), np.uint8)
    if rng.random() < 0.1:
        disc(hub, (MIDDLE, MIDDLE), rng.uniform(6, 20), 255)
    return Design(
        stroke=family(rng),
        bodies=bodies,
        inks=_inks(rng, finish, bodies),
        logo=_logo(rng),
        ornament=_ornament(rng),
        hub=hub,
        relief=relief[finish],
        slope_width=slope_width,
        dirt=0.0 if finish in ("print", "foil") else 0.25 * rng.random() ** 2,
        thickness=rng.uniform(0.1, 0.32),
        corner_radius=spread(rng, 0.02, 0.22),
        bevel=spread(rng, 0.015, 0.08),
        gloss=gloss,
        ink_gloss=gloss if rng.random() < 0.6 and finish != "foil" else rng.uniform(0.3, 1),
        edge=None if rng.random() < 0.85 else grey(rng, 30, 235),
        bends_round=family is strokes.bar and rng.random() < 0.2,
    )
