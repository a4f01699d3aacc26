"""What a camera or a film hands to the rest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Height by width by 3, in OpenCV's blue-green-red order."""
GLANCE_SECONDS = 0.09
"""A frame that comes sooner than this after the last one is not looked at."""


@dataclass(frozen=True)
class Frame:
    picture: Picture
    seconds: float
    """On the source's own clock."""
