"""Small means shared by everything that draws: noise, colours and smooth shapes."""

from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Rng = np.random.Generator
SUBPIXEL_BITS = 4
GAMMA = 2.2
Choice = TypeVar("Choice")


def pick(rng: Rng, choices: Sequence[Choice]) -> Choice:
    return choices[int(rng.integers(len(choices)))]


def spread(rng: Rng, low: float, high: float) -> float:
    """A random size whose every doubling is equally likely."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def clouds(rng: Rng, shape: tuple[int, ...], across: float, down: float | None = None) -> Array:
    """Smooth noise of about unit strength, with features so many pixels across and down."""
    height, width = shape[:2]
    coarse = (int(height / (down or across)) + 2, int(width / across) + 2)
    noise = rng.standard_normal(coarse, dtype=np.float32)
    return cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)


def any_colour(rng: Rng, darkest: float = 25, lightest: float = 235) -> Array:
    """Blue, green and red from 0 to 255; muted more often than vivid."""
    shade = [rng.uniform(0, 180), 255 * rng.random() ** 1.6, rng.uniform(darkest, lightest)]
    return cv2.cvtColor(np.array([[shade]], np.uint8), cv2.COLOR_HSV2BGR).ravel().astype(np.float32)


def grey(rng: Rng, darkest: float, lightest: float) -> Array:
    """Never quite neutral."""
    return (rng.uniform(darkest, lightest) * rng.normal(1, 0.02, 3)).astype(np.float32)


def ink(colour: ArrayLike) -> list[float]:
    return list(np.asarray(colour, float).ravel().tolist())


def fixed_point(points: ArrayLike) -> Array:
    return np.asarray(np.rint(np.asarray(points) * 2**SUBPIXEL_BITS), np.int32)


def fill(canvas: Array, points: ArrayLike, colour: ArrayLike) -> None:
    cv2.fillPoly(canvas, [fixed_point(points)], ink(colour), cv2.LINE_AA, SUBPIXEL_BITS)


def line(canvas: Array, points: ArrayLike, colour: ArrayLike, width: float) -> None:
    thickness = max(1, round(width))
    path = [fixed_point(points)]
    cv2.polylines(canvas, path, False, ink(colour), thickness, cv2.LINE_AA, SUBPIXEL_BITS)


def disc(canvas: Array, centre: ArrayLike, radius: float, colour: ArrayLike) -> None:
    x, y = (int(value) for value in fixed_point(centre))
    size = round(radius * 2**SUBPIXEL_BITS)
    cv2.circle(canvas, (x, y), size, ink(colour), -1, cv2.LINE_AA, SUBPIXEL_BITS)


def write(canvas: Array, text: str, centre: ArrayLike, height: float, colour: ArrayLike) -> None:
    font, scale, weight = cv2.FONT_HERSHEY_DUPLEX, height / 22, max(1, round(height / 11))
    (width, tall), _ = cv2.getTextSize(text, font, scale, weight)
    x, y = np.asarray(centre) + np.array([-width / 2, tall / 2])
    cv2.putText(canvas, text, (int(x), int(y)), font, scale, ink(colour), weight, cv2.LINE_AA)


def blur(image: Array, sigma: float) -> Array:
    """A Gaussian blur that stays cheap when it is wide."""
    if sigma < 4:
        return cv2.GaussianBlur(image, (0, 0), max(sigma, 0.1))
    height, width = image.shape[:2]
    shrink = 2 / sigma
    size = (max(2, round(width * shrink)), max(2, round(height * shrink)))
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), 2), (width, height))


def blend(under: Array, over: Array, opacity: Array) -> Array:
    """`opacity` is one float32 channel from 0 to 1."""
    return cv2.blendLinear(over, under, opacity, 1 - opacity)


def flat(shape: tuple[int, ...], colour: ArrayLike) -> Array:
    colours = ink(colour)
    canvas = np.empty((*shape[:2], len(colours)), np.uint8)
    cv2.rectangle(canvas, (0, 0), (shape[1], shape[0]), colours, -1)
    return canvas


def to_bytes(image: Array) -> Array:
    return np.asarray(np.clip(image + 0.5, 0, 255), np.uint8)


def turning(radians: float) -> Array:
    """The matrix that turns a column vector anticlockwise."""
    cos, sin = np.cos(radians), np.sin(radians)
    return np.array([[cos, -sin], [sin, cos]])
