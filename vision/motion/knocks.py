"""How the whole picture has moved, when the camera was knocked too far to be steadied."""

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.grid import Points
from vision.frames import Picture

MATCHED_PIXELS = 200_000
LANDMARKS, FAINTEST_LANDMARK = 400, 8
FEWEST_AGREEING, AGREEING_PIXELS = 20, 2.0


def knock_between(earlier: Picture, now: Picture) -> Points | None:
    """From the pixels of one to the other's, unless they have too few landmarks in common."""
    if earlier.shape != now.shape:
        return None
    (places_then, then), (places_now, looks) = _landmarks(earlier), _landmarks(now)
    if min(len(places_then), len(places_now)) < FEWEST_AGREEING:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(then, looks)
    step, agreeing = cv2.estimateAffinePartial2D(
        places_then[[each.queryIdx for each in matches]],
        places_now[[each.trainIdx for each in matches]],
        ransacReprojThreshold=AGREEING_PIXELS / _scale(now),
    )
    if step is None or agreeing.sum() < FEWEST_AGREEING:
        return None
    return np.vstack([step, (0, 0, 1)])


def _scale(picture: Picture) -> float:
    return min(1.0, float(np.sqrt(MATCHED_PIXELS / (picture.shape[0] * picture.shape[1]))))


def _landmarks(picture: Picture) -> tuple[Points, NDArray[np.uint8]]:
    """Where each is, and how it looks."""
    scale, grey = _scale(picture), cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    finder = cv2.ORB.create(LANDMARKS, nlevels=1, fastThreshold=FAINTEST_LANDMARK)
    points, looks = finder.detectAndCompute(grey, None)
    return (np.array([each.pt for each in points]) + 0.5) / scale - 0.5, np.asarray(looks)
