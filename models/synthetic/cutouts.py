"""Arms and heads that are painted once, and then only turned and slid over a film's frames."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from models.synthetic.hands import Hand
from models.synthetic.heads import Head
from models.synthetic.paint import Array, flat, turning

DRAFT_PITCH = 24
"""Pixels to a tile's width."""
LENGTH_TILES = 36


class Cutout:
    """Its tip is at the origin, and its owner lies along the x axis."""

    def __init__(self, paint: Callable[[Array, Array], Array], radius: float) -> None:
        """`paint` takes a picture and the tip's pixel. All but its length lies within `radius`."""
        margin = round(radius * DRAFT_PITCH)
        self._tip = np.array([margin, margin], float)
        shape = (2 * margin, margin + LENGTH_TILES * DRAFT_PITCH)
        black, white = (paint(flat(shape, [level] * 3), self._tip) for level in (0, 255))
        hidden = 255 - cv2.subtract(white, black)[..., 1]
        left, top, width, height = cv2.boundingRect(cv2.inRange(hidden, np.array(3), np.array(255)))
        self._layers = cv2.merge([black, hidden])[top : top + height, left : left + width].copy()
        self._tip -= (left, top)

    def draw(self, picture: Array, tip: Array, heading: float, tile_pixels: float) -> None:
        """In place. `heading` is toward the owner, in radians from the picture's x axis."""
        turn = turning(heading) * tile_pixels / DRAFT_PITCH
        shift = tip - turn @ self._tip
        height, width = self._layers.shape[:2]
        outline = np.array([(0, 0), (width, 0), (width, height), (0, height)]) @ turn.T + shift
        frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * picture.shape[1::-1]
        area, seen = cv2.intersectConvexConvex(outline.astype(np.float32), frame.astype(np.float32))
        if area < 1:
            return
        left, top, width, height = cv2.boundingRect(np.maximum(seen, 0))
        under = picture[top : top + height, left : left + width]
        if under.size:
            placing = np.column_stack([turn, shift - (left, top)])
            layers = cv2.warpAffine(self._layers, placing, under.shape[1::-1])
            clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(layers, 3)), cv2.COLOR_GRAY2BGR)
            shaded = cv2.multiply(under, clear, scale=1 / 255)
            cv2.add(shaded, cv2.cvtColor(layers, cv2.COLOR_BGRA2BGR), under)


def arm(hand: Hand) -> Cutout:
    # The mottle is stretched over the whole picture, and this one is long.
    hand = replace(hand, mottle=np.tile(hand.mottle, (1, 3)))
    return Cutout(
        lambda picture, tip: hand.over(picture, tip, 0, DRAFT_PITCH)[0], 2.2 * hand.palm_cells
    )


def head(of: Head) -> Cutout:
    return Cutout(
        lambda picture, tip: of.over(picture, tip, 0, DRAFT_PITCH)[0], 1.2 * of.width_cells + 3
    )
