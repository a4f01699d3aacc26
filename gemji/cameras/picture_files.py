"""Any ordinary picture file, as upright blue-green-red pixels."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from gemji.errors import BadInput
from vision.frames import Picture

MOST_MEGAPIXELS = 120
LONGEST_SIDE_PIXELS = 4096
"""Anything longer is shrunk by a whole factor: more would cost memory and read no better."""
SUFFIXES = frozenset(
    {".bmp", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
)
FORMATS = ("JPEG", "PNG", "BMP", "WEBP", "TIFF")
BEHIND_TRANSPARENCY = (128, 128, 128)
"""Mid grey, against which both black and white tiles show."""
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def load_picture(path: Path) -> Picture:
    """Raises BadInput for a file that is missing, damaged, too large or no picture."""
    with _opened(path) as image:
        # JPEG alone can skip the detail while decoding; other formats ignore the request.
        factor = _shrink_factor(image)
        image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
        colours = _as_rgb(image)
        if (factor := _shrink_factor(colours)) > 1:
            colours = colours.reduce(factor)
        if (turn := _tagged_turn(image)) is not None:
            colours = colours.transpose(turn)
        return np.asarray(cv2.cvtColor(np.asarray(colours), cv2.COLOR_RGB2BGR), np.uint8)


def check_picture(path: Path) -> int:
    """Refuses what `load_picture` would, by the header alone. Gives the unshrunk longer side."""
    with _opened(path) as image:
        return max(image.size)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        file = path.open("rb")
    except FileNotFoundError:
        raise BadInput(f"There is no file {path}. Check its name.") from None
    except IsADirectoryError:
        raise BadInput(f"{path} is a folder. Name the pictures in it.") from None
    except OSError as error:
        raise BadInput(f"Cannot open {path}: {error.strerror}. Check the file.") from None
    with file, warnings.catch_warnings():
        # Pillow warns of large pictures, which have a limit here, and of odd but harmless tags.
        warnings.simplefilter("ignore")
        try:
            image = _identified(file)
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise _too_large(path)
            yield image
        except Image.DecompressionBombError:
            raise _too_large(path) from None
        except UnidentifiedImageError:
            raise BadInput(f"{path} is not a picture. Give a JPEG, PNG, WebP or HEIC.") from None
        except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
            raise BadInput(f"{path} is damaged or cut short. Copy or save it again.") from None


def _too_large(path: Path) -> BadInput:
    return BadInput(f"{path} has more than {MOST_MEGAPIXELS} megapixels. Save a smaller copy.")


def _identified(file: BinaryIO) -> Image.Image:
    """Goes by the contents, since phones and chat programs often get the suffix wrong."""
    try:
        return Image.open(file, formats=FORMATS)
    except UnidentifiedImageError:
        import pillow_heif  # Slow to load, and seldom needed.

        pillow_heif.register_heif_opener()
        return Image.open(file, formats=("HEIF",))


def _shrink_factor(image: Image.Image) -> int:
    return math.ceil(max(image.size) / LONGEST_SIDE_PIXELS)


def _tagged_turn(image: Image.Image) -> Image.Transpose | None:
    """Pillow's `exif_transpose` rewrites every tag, and fails on a good picture with a bad one."""
    try:
        return TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Its reader of tags has no error of its own, and lets any kind through.
        return None


def _as_rgb(image: Image.Image) -> Image.Image:
    image.load()
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey instead of scaling it.
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGB")
    if image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        flat = Image.new("RGB", image.size, BEHIND_TRANSPARENCY)
        flat.paste(layer, mask=layer)
        return flat
    return image if image.mode == "RGB" else image.convert("RGB")
