"""Families of stroke outline. Each draws a random north stroke on a square mask.

Lengths are in tile widths. A stroke runs from the tile's centre (0) toward its edge (0.5).
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from models.synthetic.paint import Array, Rng, disc, fill, line, pick, spread

MASK_PIXELS = 128
ALONG = np.linspace(0, 1, 33)
PAST_THE_EDGE = 0.52


def _pixels(across: ArrayLike, outward: ArrayLike) -> Array:
    points = np.stack([0.5 + np.asarray(across), 0.5 - np.asarray(outward)], axis=-1)
    return np.asarray(points * MASK_PIXELS - 0.5)


def _ribbon(span: tuple[float, float], half_width: ArrayLike, sway: ArrayLike = 0.0) -> Array:
    mask = np.zeros((MASK_PIXELS, MASK_PIXELS), np.uint8)
    outward = span[0] + ALONG * (span[1] - span[0])
    half, middle = ALONG * 0 + np.asarray(half_width), np.asarray(sway)
    edges = [_pixels(middle - half, outward), _pixels(middle + half, outward)[::-1]]
    fill(mask, np.concatenate(edges), 255)
    return mask


def _dot(mask: Array, outward: float, radius: float, across: float = 0.0) -> Array:
    disc(mask, _pixels(across, outward), radius * MASK_PIXELS, 255)
    return mask


def _span(rng: Rng) -> tuple[float, float]:
    start = 0.0 if rng.random() < 0.4 else rng.uniform(0.03, 0.2)
    return start, PAST_THE_EDGE if rng.random() < 0.45 else rng.uniform(0.38, 0.48)


def bar(rng: Rng) -> Array:
    half = spread(rng, 0.022, 0.125)
    end = PAST_THE_EDGE if rng.random() < 0.75 else rng.uniform(0.33, 0.45)
    if rng.random() < 0.4:
        return _ribbon((-half, end), half)
    end = end if end > 0.5 else min(end, 0.47 - half)
    return _dot(_dot(_ribbon((0, end), half), 0, half), end, half)


def dash(rng: Rng) -> Array:
    half, start = spread(rng, 0.022, 0.085), rng.uniform(0.08, 0.26)
    end = rng.uniform(max(start + 0.16, 0.36), 0.56)
    if rng.random() < 0.35:
        return _ribbon((start, end), half)
    start, end = start + half, max(end - half, start + half + 0.03)
    return _dot(_dot(_ribbon((start, end), half), start, half), end, half)


def petal(rng: Rng) -> Array:
    """Lenses, ovals and drops."""
    skew = 1.0 if rng.random() < 0.5 else spread(rng, 0.45, 2.2)
    swell = np.abs(np.sin(np.pi * ALONG**skew)) ** rng.uniform(0.45, 1.2)
    return _ribbon((rng.uniform(0, 0.14), rng.uniform(0.4, 0.5)), swell * spread(rng, 0.04, 0.13))


def wedge(rng: Rng) -> Array:
    widths = [rng.uniform(0, 0.03), spread(rng, 0.05, 0.17)]
    start, end = _span(rng)
    if rng.random() < 0.45:
        widths = [min(widths[1], 0.12), widths[0]]
    mask = _ribbon((start, end), np.interp(ALONG, [0, 1], widths))
    return _dot(mask, start, widths[0]) if start == 0 else mask


def diamond(rng: Rng) -> Array:
    widest = [0, rng.uniform(0.25, 0.75), 1]
    return _ribbon(_span(rng), np.interp(ALONG, widest, [0.004, spread(rng, 0.05, 0.13), 0.004]))


def double(rng: Rng) -> Array:
    span, half = _span(rng), spread(rng, 0.012, 0.035)
    apart = half + rng.uniform(0.015, 0.06)
    lanes = (-apart, apart) if rng.random() < 0.8 else (-1.5 * apart, 0, 1.5 * apart)
    return np.asarray(np.max([_ribbon(span, half, lane) for lane in lanes], axis=0))


def wave(rng: Rng) -> Array:
    """Bows, commas and S-curves."""
    bends = pick(rng, [1, 1, 1.5, 2, 2, 3])
    sway = np.sin(ALONG * np.pi * bends) * rng.uniform(0.02, 0.1) * pick(rng, [-1, 1])
    taper = np.interp(ALONG, [0, 0.5, 1], rng.uniform(0.3, 1.3, 3)) if rng.random() < 0.5 else 1
    return _ribbon(_span(rng), spread(rng, 0.025, 0.075) * taper, sway)


def brush(rng: Rng) -> Array:
    knots = np.linspace(0, 1, int(rng.integers(3, 8)))
    half = np.interp(ALONG, knots, rng.uniform(0.3, 1.4, len(knots))) * spread(rng, 0.035, 0.1)
    return _ribbon(_span(rng), half, np.interp(ALONG, knots, rng.normal(0, 0.012, len(knots))))


def pin(rng: Rng) -> Array:
    """A stem with a round or a flat head."""
    half, head = spread(rng, 0.018, 0.05), rng.uniform(0.3, 0.42)
    mask = _ribbon((_span(rng)[0], head), half)
    if rng.random() < 0.65:
        return _dot(mask, head, half + rng.uniform(0.025, 0.06))
    return np.asarray(np.maximum(mask, _ribbon((head, head + 2 * half), rng.uniform(0.08, 0.15))))


def notch(rng: Rng) -> Array:
    """A stub or a single round mark near the edge."""
    if rng.random() < 0.5:
        return _ribbon((rng.uniform(0.24, 0.34), PAST_THE_EDGE), spread(rng, 0.035, 0.12))
    empty, radius = np.zeros((MASK_PIXELS, MASK_PIXELS), np.uint8), rng.uniform(0.07, 0.15)
    return _dot(empty, rng.uniform(0.28, 0.36 + radius), radius)


def broken(rng: Rng) -> Array:
    """A line of two or three pieces."""
    count, half = int(rng.integers(2, 4)), spread(rng, 0.025, 0.055)
    starts, step = np.linspace(rng.uniform(0.06, 0.14), 0.49, count, endpoint=False, retstep=True)
    if rng.random() < 0.5:
        pieces = [_ribbon((start, start + 0.7 * step), half) for start in starts]
    else:
        pieces = [_dot(_ribbon((0.6, 0.7), 0), start + step / 2, half) for start in starts]
    return np.asarray(np.max(pieces, axis=0))


def hollow(rng: Rng) -> Array:
    solid = cv2.dilate(pick(rng, [bar, dash, petal, wedge])(rng), np.ones((5, 5), np.uint8))
    wall = 2 * int(rng.integers(3, 6)) + 1
    return cv2.subtract(solid, cv2.erode(solid, np.ones((wall, wall), np.uint8)))


def arrow(rng: Rng) -> Array:
    neck, tip = rng.uniform(0.24, 0.32), rng.uniform(0.44, 0.5)
    shaft = _ribbon((_span(rng)[0] * 0.6, neck), spread(rng, 0.02, 0.045))
    return np.asarray(
        np.maximum(shaft, _ribbon((neck, tip), (1 - ALONG) * rng.uniform(0.09, 0.14)))
    )


def zigzag(rng: Rng) -> Array:
    corners = int(rng.integers(4, 7))
    swing = np.resize([-1, 1], corners) * rng.uniform(0.03, 0.055)
    sway = np.interp(ALONG, np.linspace(0, 1, corners), swing)
    return _ribbon(_span(rng), spread(rng, 0.035, 0.06), sway)


def dagger(rng: Rng) -> Array:
    """A blade with a crossguard."""
    guard, half = rng.uniform(0.2, 0.27), spread(rng, 0.03, 0.055)
    blade = _ribbon((rng.uniform(0.04, 0.1), 0.49), half * np.minimum(1, 4 * (1 - ALONG)))
    return np.asarray(np.maximum(blade, _ribbon((guard, guard + 0.05), rng.uniform(0.09, 0.13))))


def freehand(rng: Rng) -> Array:
    """No family at all: a few lines, spots and patches along the way from the centre to a side."""
    mask, (start, end) = np.zeros((MASK_PIXELS, MASK_PIXELS), np.uint8), _span(rng)
    breadth, pen = spread(rng, 0.03, 0.15), spread(rng, 0.025, 0.1) * MASK_PIXELS
    for part in range(int(rng.integers(1, 4))):
        inner, outer = sorted(rng.uniform(start, end, 2)) if part else (start, end)
        outward = np.linspace(inner, outer, int(rng.integers(2, 7)))
        # Near the centre, anything wider would run into the strokes beside it.
        across = rng.uniform(-1, 1, len(outward)) * np.minimum(breadth, 0.7 * outward + 0.01)
        if (style := rng.random()) < 0.5:
            line(mask, _pixels(across * (part > 0 or style < 0.25), outward), 255, pen)
        elif style < 0.85 or not part:
            half = np.abs(across) + 0.008
            fill(mask, _pixels([*half, *-half[::-1]], [*outward, *outward[::-1]]), 255)
        else:
            _dot(mask, outward[0], spread(rng, 0.03, 0.08), across[0])
    return np.asarray(np.maximum(mask, mask[:, ::-1]) if rng.random() < 0.6 else mask)


Family = Callable[[Rng], Array]
TRAINED: tuple[Family, ...] = (
    *(bar, bar, bar, bar, bar, dash, dash, petal, petal, wedge, wedge, diamond),
    *(double, double, wave, wave, brush, pin, notch, broken, hollow),
)
"""Listed more often where a real set seems likelier to look that way, or a pawn does."""
HELD_OUT: tuple[Family, ...] = (arrow, zigzag, dagger)
"""Never trained on, so that the benchmark measures shapes which are new to the networks."""
