"""Hands and sleeves, painted over a finished picture."""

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
    fill,
    grey,
    line,
    pick,
    spread,
    turning,
)

DRAFT_PALM_PIXELS = 72
"""Hands are smooth, so they are drawn this small and enlarged."""
ARM_LENGTH = 14


@dataclass(frozen=True)
class Hand:
    """Lengths are in palm widths, from the fingertips back along the arm."""

    skin: Array
    sleeve: Array
    """One colour, or a picture of the fabric."""
    cuff: float
    fingers: tuple[Array, ...]
    finger_width: float
    palm_cells: float
    lit_from: Array
    shadow_offset: Array
    shadow_depth: float
    mottle: Array

    def over(self, picture: Array, tip: Array, heading: float, pitch: float) -> tuple[Array, Array]:
        """The picture with this hand on it, and the hand's opacity.

        `heading` points from the fingertips to the shoulder, in radians from the picture's x axis.
        """
        height, width = picture.shape[:2]
        shrink = min(1, DRAFT_PALM_PIXELS / (self.palm_cells * pitch))
        palm = self.palm_cells * pitch * shrink
        shape = (round(height * shrink), round(width * shrink))
        mask, colours = self._draft(shape, turning(heading).T * palm, tip * shrink, palm)
        moved = np.column_stack([np.eye(2), self.shadow_offset * palm])
        shadow = cv2.warpAffine(mask, moved, shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        light = cv2.convertScaleAbs(blur(shadow, palm * 0.1), alpha=-self.shadow_depth, beta=255)
        light = cv2.cvtColor(cv2.resize(light, (width, height)), cv2.COLOR_GRAY2BGR)
        opacity = cv2.resize(mask.astype(np.float32) / 255, (width, height))
        shaded = cv2.multiply(picture, light, scale=1 / 255)
        return blend(shaded, cv2.resize(colours, (width, height)), opacity), opacity

    def _draft(
        self, shape: tuple[int, int], axes: Array, tip: Array, palm: float
    ) -> tuple[Array, Array]:
        def band(*stations: tuple[float, float]) -> Array:
            left = np.array(stations)
            return np.asarray(np.concatenate([left, left[::-1] * (1, -1)]) @ axes + tip)

        mask, cloth = np.zeros(shape, np.uint8), np.zeros(shape, np.uint8)
        fill(mask, band((0.95, 0.42), (1.4, 0.5), (2.1, 0.33), (5, 0.5), (ARM_LENGTH, 0.6)), 255)
        for finger in self.fingers:
            line(mask, finger @ axes + tip, 255, self.finger_width * palm)
        fill(cloth, band((self.cuff, 0.48), (self.cuff + 2, 0.62), (ARM_LENGTH + 9, 0.7)), 255)
        mask = np.maximum(mask, cloth)
        bulge = blur(np.sqrt(cv2.distanceTransform(mask, cv2.DIST_L2, 3) * palm * 0.15), 1)
        down, across = np.gradient(bulge)
        relief = 0.9 + np.clip(across * self.lit_from[0] + down * self.lit_from[1], -0.5, 0.25)
        relief = relief * cv2.resize(self.mottle, shape[::-1]) - 0.1 * np.hypot(down, across)
        sleeve = cv2.resize(self.sleeve, shape[::-1]) if self.sleeve.ndim > 1 else self.sleeve
        colours = np.where(cloth[..., None] > 127, sleeve, self.skin) * relief[..., None]
        return mask, cv2.convertScaleAbs(colours)


def random_hand(rng: Rng) -> Hand:
    redness = rng.uniform(0.62, 0.88)
    skin = np.array([redness ** rng.uniform(1.3, 2), redness, 1]) * rng.uniform(45, 240)
    splay, thumb = rng.uniform(-0.1, 0.9), pick(rng, [-1, 1])
    fingers = []
    for across, length in ((-0.34, 0.72), (-0.12, 0.95), (0.11, 1.0), (0.33, 0.9)):
        reach = length * (rng.uniform(0.3, 0.7) if rng.random() < 0.2 else 1)
        fanned = across * (1 + splay * reach) + rng.normal(0, 0.03)
        fingers.append(np.array([(1.1, across * thumb), (1 - reach, fanned * thumb)]))
    thumb_tip = (rng.uniform(0.6, 1.1), thumb * rng.uniform(0.5, 1.05))
    fingers.append(np.array([(1.8, thumb * 0.28), (1.35, thumb * 0.6), thumb_tip]))
    return Hand(
        skin=(skin if rng.random() < 0.93 else any_colour(rng)).astype(np.float32),
        sleeve=pick(rng, [any_colour(rng), grey(rng, 15, 60), grey(rng, 120, 240)]),
        cuff=rng.uniform(1.9, 3.2) if rng.random() < 0.7 else ARM_LENGTH,
        fingers=tuple(fingers),
        finger_width=rng.uniform(0.17, 0.24),
        palm_cells=rng.uniform(1.9, 3.8),
        lit_from=rng.normal(0, 0.3, 2).astype(np.float32),
        shadow_offset=rng.normal(0, 0.4, 2),
        shadow_depth=rng.uniform(0.1, 0.55),
        mottle=1 + clouds(rng, (48, 48), spread(rng, 1, 8)) * spread(rng, 0.01, 0.08),
    )
