"""Table tops. Each takes the dice, a size in pixels and the pixels to a cell."""

from collections.abc import Callable

import cv2
import numpy as np

from models.synthetic.paint import (
    Array,
    Rng,
    any_colour,
    blend,
    clouds,
    disc,
    fill,
    flat,
    grey,
    line,
    pick,
    spread,
    turning,
    write,
)

Shape = tuple[int, int]


def _base(rng: Rng) -> Array:
    return pick(rng, [any_colour(rng), any_colour(rng), grey(rng, 20, 75), grey(rng, 90, 240)])


def _tinted(rng: Rng, colour: Array, pattern: Array, strength: float) -> Array:
    tint = colour * strength * rng.normal(1, 0.2, 3)
    channels = [
        cv2.convertScaleAbs(pattern, alpha=a, beta=b) for a, b in zip(tint, colour, strict=True)
    ]
    return cv2.merge(channels)


def _turned(rng: Rng, image: Array) -> Array:
    height, width = image.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 180), 1)
    return cv2.warpAffine(image, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)


def plain(rng: Rng, shape: Shape, pitch: float) -> Array:
    return _tinted(
        rng, _base(rng), clouds(rng, shape, spread(rng, 1.5, 90)), spread(rng, 0.004, 0.05)
    )


def wood(rng: Rng, shape: Shape, pitch: float) -> Array:
    warmth = rng.uniform(0.5, 0.88)
    colour = np.array([warmth**2.2, warmth, 1]) * rng.uniform(40, 230)
    grain = np.zeros(shape, np.float32)
    for size in (2, 6, 20):
        grain += clouds(rng, shape, size * spread(rng, 4, 40), size) * rng.uniform(0.3, 1)
    top = _tinted(rng, colour if rng.random() < 0.75 else _base(rng), grain, spread(rng, 0.02, 0.2))
    if rng.random() < 0.4:
        for y in np.arange(rng.uniform(0, pitch), shape[0], pitch * spread(rng, 0.9, 5)):
            line(top, [(0, y), (shape[1], y)], colour * 0.3, pitch * spread(rng, 0.02, 0.08))
    return _turned(rng, top)


def stone(rng: Rng, shape: Shape, pitch: float) -> Array:
    """Cork, granite, concrete and marble."""
    rough, pattern = rng.uniform(-0.5, 0.5), np.zeros(shape, np.float32)
    for size in (2, 5, 13, 40):
        pattern += clouds(rng, shape, size * rng.uniform(0.7, 1.4), size) * (size / 8) ** rough
    pattern /= pattern.std()
    style = rng.random()
    if style < 0.3:
        pattern = -4 * np.maximum(pattern - rng.uniform(1, 2), 0) + 0.2 * pattern
    elif style < 0.5:
        veins = np.abs(0.25 * pattern + clouds(rng, shape, spread(rng, 15, 150)))
        pattern = np.exp(-veins * 8) * pick(rng, [-3, 3]) + 0.3 * pattern
    return _turned(rng, _tinted(rng, _base(rng), pattern, spread(rng, 0.04, 0.3)))


def cloth(rng: Rng, shape: Shape, pitch: float) -> Array:
    """Weaves, stripes and checks."""
    period, sharpness = pitch * spread(rng, 0.08, 3), spread(rng, 1, 12)
    duty = rng.uniform(-0.9, 0.9)
    down, across = (
        np.tanh(sharpness * (np.sin(np.arange(length) * 2 * np.pi / period) + duty))
        for length in shape
    )
    pattern = (down[:, None] + across * pick(rng, [0, 1, 1])).astype(np.float32)
    pattern += clouds(rng, shape, 2) * 0.3
    return _turned(rng, _tinted(rng, _base(rng), pattern, spread(rng, 0.03, 0.3)))


def clutter(rng: Rng, shape: Shape, pitch: float) -> Array:
    """Papers, print and odd shapes, as on a desk."""
    top = pick(rng, [plain, wood, stone])(rng, shape, pitch)
    for _ in range(int(spread(rng, 5, 90))):
        at, size, colour = rng.random(2) * shape[::-1], pitch * spread(rng, 0.1, 2), _base(rng)
        style = rng.integers(5)
        if style == 0:
            disc(top, at, size / 2, colour)
        elif style == 1:
            line(top, at + rng.normal(0, size, (3, 2)), colour, spread(rng, 1, 9))
        elif style == 2:
            text = "".join(map(chr, rng.integers(48, 123, int(rng.integers(1, 25)))))
            write(top, text, at, min(size, pitch) * 0.6, colour)
        elif style == 3:
            fill(top, at + rng.normal(0, size, (3, 2)), colour)
        else:
            oblong = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (
                size,
                size * rng.uniform(1.5, 5),
            )
            fill(top, at + oblong @ turning(rng.uniform(0, 6.3)), colour)
    return top


def oilcloth(rng: Rng, shape: Shape, pitch: float) -> Array:
    """Printed with spots, leaves and flowers in a few inks, thinly or over one another."""
    top = pick(rng, [plain, plain, cloth])(rng, shape, pitch)
    inks, usual = [_base(rng) for _ in range(rng.integers(1, 6))], pitch * spread(rng, 0.08, 0.6)
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ring, lobes = np.column_stack([np.cos(angles), np.sin(angles)]), rng.integers(2, 7, 2)
    count = min(spread(rng, 0.05, 0.8) * shape[0] * shape[1] / usual**2, 700)
    for at in rng.random((int(count), 2)) * shape[::-1]:
        radii = 1 + rng.uniform(0, 0.6) * np.cos(pick(rng, list(lobes)) * angles)
        outline = ring * radii[:, None] * usual * np.exp(rng.normal(-0.3, 0.45, 2))
        fill(top, at + outline @ turning(rng.uniform(0, np.pi)), pick(rng, inks))
    return top


def terrazzo(rng: Rng, shape: Shape, pitch: float) -> Array:
    top, chips = flat(shape, _base(rng)), [_base(rng) for _ in range(4)]
    for at in rng.random((int(5 * shape[0] * shape[1] / pitch**2), 2)) * shape[::-1]:
        fill(top, at + rng.normal(0, pitch * spread(rng, 0.03, 0.14), (4, 2)), pick(rng, chips))
    return top


def camouflage(rng: Rng, shape: Shape, pitch: float) -> Array:
    top = flat(shape, _base(rng))
    for _ in range(3):
        patches = np.clip(12 * (clouds(rng, shape, pitch * spread(rng, 0.4, 1.5)) - 0.4), 0, 1)
        top = blend(top, flat(shape, _base(rng)), patches)
    return top


Top = Callable[[Rng, Shape, float], Array]
TRAINED: tuple[Top, ...] = (plain, plain, wood, wood, wood, stone, stone, stone, cloth, clutter)
HELD_OUT: tuple[Top, ...] = (terrazzo, camouflage)
"""Never trained on."""
