"""Each screen as a numbered picture in a folder."""

from pathlib import Path

from PIL import Image

from gemji.displays.interface import PanelError, Size
from gemji.errors import BadInput, cause_of

SMALLEST_SIDE = 64
LARGEST_SIDE = 4096


class PngFolder:
    """Numbers go on from those already there, so no earlier picture is replaced."""

    def __init__(self, folder: Path, size: Size) -> None:
        if min(size) < SMALLEST_SIDE or max(size) > LARGEST_SIDE:
            raise BadInput(f"A screen's sides must be {SMALLEST_SIDE} to {LARGEST_SIDE} pixels.")
        self.size = size
        self.mode = "1" if min(size) == SMALLEST_SIDE else "RGB"
        self._folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            taken = [int(path.stem) for path in folder.glob("*.png") if path.stem.isdecimal()]
        except OSError as error:
            raise BadInput(self._trouble(error)) from error
        self._number = max(taken, default=0)

    def display(self, image: Image.Image) -> None:
        self._number += 1
        try:
            image.save(self._folder / f"{self._number:05}.png")
        except OSError as error:
            raise PanelError(self._trouble(error)) from error

    def cleanup(self) -> None:
        pass

    def _trouble(self, error: OSError) -> str:
        return f"Cannot save screens in {self._folder}: {cause_of(error)}. Choose another folder."
