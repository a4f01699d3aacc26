"""A tile that the finder overlooks still leaves a square in the difference of two pictures."""

import cv2
import numpy as np

from calibration.grid import Points
from vision.frames import Picture

LONGEST, LEAST_FILLED = 1.3, 0.8
"""Of the rectangle around it: one side against the other, and the share that has changed."""
SMALLEST_SIDE, MARGIN = 16, 0.25
"""In pixels, and as a share of the box."""


def square_in(now: Picture, before: Picture, box: Points) -> tuple[Points, float, float] | None:
    """Its centre, width and angle. `box` is the left, top, width and height of a change."""
    left, top = np.maximum(box[:2] - MARGIN * box[2:], 0).astype(int)
    right, bottom = (box[:2] + (1 + MARGIN) * box[2:]).astype(int)
    difference = cv2.absdiff(now[top:bottom, left:right], before[top:bottom, left:right])
    blurred = cv2.GaussianBlur(difference.max(axis=2), (0, 0), 1.5)
    _, changed = cv2.threshold(blurred, 0, 255, cv2.THRESH_OTSU)
    outlines, _ = cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    # A fleck of the tile's own colour takes a bite out of it.
    outline = cv2.convexHull(max(outlines, key=cv2.contourArea))
    centre, sides, degrees = cv2.minAreaRect(outline)
    shorter, longer = sorted(sides)
    filled = cv2.contourArea(outline) >= LEAST_FILLED * shorter * longer
    if not filled or shorter < SMALLEST_SIDE or longer > LONGEST * shorter:
        return None
    angle = float(np.radians((degrees + 45) % 90 - 45))
    return np.add(centre, (left, top)), (shorter + longer) / 2, angle
