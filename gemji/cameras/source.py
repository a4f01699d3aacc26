"""What every source of frames has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self, cast

import cv2
import numpy as np

from vision.frames import Frame, Picture


@dataclass(frozen=True)
class Stall:
    """Comes in place of a frame while a live source gives none."""

    seconds: float
    """On the same clock as the frames."""
    lasted: float
    """Seconds since the last frame."""
    reason: str
    """One line with the cause and the cure, safe to show and to log."""
    blocked: bool = False
    """The source has not come back from its last try, and may never."""


class Source(ABC):
    """Frames of one size, in rising time. Blocking, and for one thread at a time."""

    label: str
    """Safe to show and to log: never holds a password."""
    live: bool = False
    """A live source never ends, and must be read without pause to stay current."""
    duration: float | None = None
    """Seconds from the very beginning to the end, where known."""
    mirrored: bool = False
    """Turns each picture over, left for right. Any thread may set it, at any time."""
    resting: bool = False
    """The table is still, so fewer frames will do. Any thread may set this too."""

    @abstractmethod
    def __iter__(self) -> Iterator[Frame | Stall]: ...

    @abstractmethod
    def close(self) -> None:
        """Harmless when already closed. Leave a blocked source's own thread to close it."""

    def settle_again(self) -> None:  # noqa: B027
        """Has a camera that holds its focus and exposure choose them anew. Any thread may ask."""

    def expose_less(self) -> None:  # noqa: B027
        """Has such a camera let in less light. Any thread may ask."""

    def _frame(self, picture: Picture, seconds: float) -> Frame:
        return Frame(cast(Picture, cv2.flip(picture, 1)) if self.mirrored else picture, seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class SameSize:
    """Brings each picture to the size of the first, unstretched, so that frames compare."""

    def __init__(self) -> None:
        self._shape: tuple[int, ...] | None = None

    def __call__(self, picture: Picture) -> Picture:
        self._shape = self._shape or picture.shape
        if picture.shape == self._shape:
            return picture
        height, width = self._shape[:2]
        scale = min(height / picture.shape[0], width / picture.shape[1])
        rows, columns = (max(1, round(side * scale)) for side in picture.shape[:2])
        top, left = (height - rows) // 2, (width - columns) // 2
        fitted = np.zeros(self._shape, np.uint8)
        fitted[top : top + rows, left : left + columns] = cv2.resize(
            picture, (columns, rows), interpolation=cv2.INTER_AREA
        )
        return fitted
