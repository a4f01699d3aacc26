"""Heads that lean in over the table, painted over a finished picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.synthetic.paint import (
    Array,
    Rng,
    any_colour,
    blend,
    blur,
    clouds,
    disc,
    fill,
    flat,
    grey,
    line,
    pick,
    spread,
    turning,
)

DRAFT_PIXELS, HEAD_PIXELS = 384, 160
"""The side of the square on which head and shoulders are drawn, and the head's width there."""
CROWN = np.array([110.0, DRAFT_PIXELS / 2])
FOREMOST = CROWN - (HEAD_PIXELS * 0.6, 0)
HAIR = ((22, 22, 26), (30, 42, 62), (45, 75, 115), (105, 160, 200), (40, 80, 165), (185, 185, 190))


@dataclass(frozen=True)
class Head:
    colours: Array
    opacity: Array
    width_cells: float
    """As it looks: it is nearer the camera than the table is."""
    shadow_depth: float

    def over(self, picture: Array, tip: Array, heading: float, pitch: float) -> tuple[Array, Array]:
        """The picture with this head on it, and the head's opacity.

        `tip` is its foremost pixel, and `heading` points from there to the shoulders.
        """
        linear = turning(heading) * self.width_cells * pitch / HEAD_PIXELS
        placing = np.column_stack([linear, tip - linear @ FOREMOST])
        colours, opacity = (
            cv2.warpAffine(layer, placing, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
            for layer in (self.colours, self.opacity)
        )
        light = cv2.convertScaleAbs(blur(opacity, pitch), alpha=-255 * self.shadow_depth, beta=255)
        shaded = cv2.multiply(picture, cv2.merge([light] * 3), scale=1 / 255)
        return blend(shaded, colours, opacity), opacity


def _oval(centre: Array, along: float, across: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, 40)
    return np.asarray(centre + np.column_stack([along * np.cos(angles), across * np.sin(angles)]))


def random_head(rng: Rng) -> Head:
    shape, radius = (DRAFT_PIXELS, DRAFT_PIXELS), HEAD_PIXELS / 2
    redness = rng.uniform(0.62, 0.88)
    skin = np.array([redness**1.6, redness, 1]) * rng.uniform(60, 235)
    hair = np.array(pick(rng, [*HAIR, *HAIR[:2], skin])) * rng.uniform(0.7, 1.2)
    shirt = pick(rng, [any_colour(rng), grey(rng, 15, 60), grey(rng, 150, 240)])
    # The fourth channel is opacity.
    canvas = flat(shape, [*hair, 0])
    fill(canvas, _oval(np.array([DRAFT_PIXELS - 40, CROWN[1]]), 160, 175), [*shirt, 255])
    fill(canvas, _oval(CROWN, radius * 1.2, radius * 0.92), [*skin, 255])
    for side in (-1, 1):
        disc(canvas, CROWN + np.array([10, side * radius * 0.95]), 11, [*skin * 0.9, 255])
        eye = CROWN + np.array([-55, side * 28])
        fill(canvas, _oval(eye, 4, 11), [*hair * 0.5, 255])
        line(canvas, eye + np.array([(12, -14), (15, 0), (12, 14)]), [*hair, 255], 4)
    disc(canvas, FOREMOST + np.array([8, 0]), 11, [*skin * 1.05, 255])
    hairline = pick(rng, [0, 0, 20, 45, 65])
    middle = CROWN + np.array([hairline / 2, 0])
    fill(canvas, _oval(middle, radius * 1.2 - hairline / 2, radius), [*hair, 255])
    _comb(rng, canvas, middle, (radius * 1.2 - hairline / 2, radius), hair)
    x, y = np.meshgrid(*(np.arange(DRAFT_PIXELS, dtype=np.float32) - at for at in CROWN))
    shine = np.exp(-((np.hypot(x, y) - rng.uniform(0, 60)) ** 2) / 900) * rng.uniform(0, 0.5)
    shade = 0.85 + shine + clouds(rng, shape, spread(rng, 15, 80)) * 0.1
    canvas = blur(canvas, spread(rng, 0.4, 2))
    canvas[:, 0, 3] = 0  # or a hair that touches this edge would be drawn on across the table
    return Head(
        cv2.convertScaleAbs(canvas[..., :3] * shade[..., None]),
        canvas[..., 3].astype(np.float32) / 255,
        width_cells=spread(rng, 4, 10),
        shadow_depth=rng.uniform(0.1, 0.6),
    )


def _comb(rng: Rng, canvas: Array, middle: Array, radii: tuple[float, float], hair: Array) -> None:
    """Strands that run out from a whorl or a parting."""
    whorl, parting = rng.normal(0, 0.2, 2), pick(rng, [0, 0.5])
    curl, contrast = spread(rng, 0.01, 0.1), spread(rng, 0.1, 0.45)
    for angle in rng.uniform(0, 2 * np.pi, 300):
        root = whorl + np.array([np.cos(angle) * parting, 0])
        end = turning(angle)[:, 0] * rng.uniform(0.8, 1.08)
        strand = np.linspace(root, end, 6)[rng.integers(4) :]
        strand += rng.normal(0, curl, strand.shape)
        colour = hair * np.exp(rng.normal(0, contrast))
        line(canvas, middle + strand * radii, [*colour, 255], pick(rng, [1, 1, 2]))
