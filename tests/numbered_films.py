"""Tiny films whose every frame says which it is."""

import struct
from fractions import Fraction

import av
import numpy as np

WIDTH, HEIGHT = 128, 64
BITS = 8


def numbered(number):
    """The number in black and white bars across the top half; the bottom half is red."""
    picture = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    bars = [255 * (number >> bit & 1) for bit in range(BITS)]
    picture[: HEIGHT // 2] = np.repeat(bars, WIDTH // BITS)[:, None]
    picture[HEIGHT // 2 :, :, 2] = 255
    return picture


def number_of(picture):
    bars = picture[HEIGHT // 4, WIDTH // BITS // 2 :: WIDTH // BITS, 1]
    return sum(1 << bit for bit, level in enumerate(bars) if level > 128)


def write_film(path, times, codec="libx264"):
    with path.open("wb") as file, av.open(file, "w", format=_container(path)) as film:
        stream = film.add_stream(codec, rate=10)
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.gop_size = WIDTH, HEIGHT, 10
        encoder.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        if path.suffix != ".avi":
            encoder.time_base = Fraction(1, 1000)
        for number, seconds in enumerate(times):
            frame = av.VideoFrame.from_ndarray(numbered(number), "bgr24")
            frame.pts, frame.time_base = round(seconds * 1000), Fraction(1, 1000)
            film.mux(stream.encode(frame))
        film.mux(stream.encode())
    return path


def tag_quarter_turn_clockwise(path):
    """Rewrites an MP4's track matrix, as a phone held upright does."""
    content, one = path.read_bytes(), 1 << 16
    upright = struct.pack(">9i", one, 0, 0, 0, one, 0, 0, 0, 1 << 30)
    turned = struct.pack(">9i", 0, one, 0, -one, 0, 0, 0, 0, 1 << 30)
    at = content.index(upright, content.index(b"tkhd"))
    path.write_bytes(content[:at] + turned + content[at + len(turned) :])


def _container(path):
    return {".mkv": "matroska", ".ts": "mpegts"}.get(path.suffix, path.suffix[1:])
