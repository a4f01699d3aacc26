"""The way to the page: a QR code, with the address and the short code to type."""

import segno
from PIL import Image, ImageDraw

from gemji.displays.colour_board import GOLD, IVORY, MIST, NIGHT
from gemji.displays.drawing import CRISP_FONT, SMOOTH_FONT, Box, Type, write
from gemji.wording.announcements import Invitation
from gemji.wording.box import password_groups, wifi_link

QUIET_MODULES = 3
"""The standard asks for four; three lets the usual code have two pixels a module on an OLED."""


def draw(invitation: Invitation, caption: str, size: tuple[int, int], mode: str) -> Image.Image:
    is_mono, whole = mode == "1", Box(0, 0, *size)
    picture = Image.new(mode, size, 0 if is_mono else NIGHT)
    if size[0] >= 1.5 * size[1]:
        place, words = whole.cut_left(min(size[1], size[0] / 2))
    else:
        place, words = whole.cut_top(min(size[0], size[1] * (0.5 if is_mono else 0.69)))
    link = wifi_link(invitation.hotspot) if invitation.hotspot else invitation.link
    square = _square(link, int(min(place.width, place.height) * (1 if is_mono else 0.95)))
    middle = place.centre
    picture.paste(square, (int(middle[0] - square.width / 2), int(middle[1] - square.height / 2)))
    _words(ImageDraw.Draw(picture), words, invitation, caption, is_mono)
    return picture


def _square(link: str | list[str], room_pixels: int) -> Image.Image:
    """Dark on light, and a whole number of pixels to a module, or phones do not read it."""
    # segno packs each part of a list on its own, though its types leave lists out.
    code = segno.make_qr(link, error="L")  # type: ignore[arg-type]
    rows = list(code.matrix_iter(border=QUIET_MODULES))
    modules = bytes(0 if dark else 255 for row in rows for dark in row)
    side = len(rows) * max(1, room_pixels // len(rows))
    small = Image.frombytes("L", (len(rows), len(rows)), modules)
    return small.resize((side, side), Image.Resampling.NEAREST)


def _oled_lines(invitation: Invitation, caption: str) -> tuple[str, ...]:
    """Half an OLED takes about nine figures that can still be told apart."""
    if hotspot := invitation.hotspot:
        return "Join Wi-Fi", hotspot.name, *password_groups(hotspot)
    host, colon, port = invitation.address.partition(":")
    parts = host.replace(".", ". ").split()
    halves = "".join(parts[: len(parts) // 2]), "".join(parts[len(parts) // 2 :])
    return caption, *halves, colon + port, invitation.spaced_code


def _colour_lines(invitation: Invitation, caption: str) -> tuple[str, str, str]:
    if hotspot := invitation.hotspot:
        return caption, f"Join the Wi-Fi {hotspot.name}", " ".join(password_groups(hotspot))
    return caption, invitation.address, invitation.spaced_code


def _words(
    pen: ImageDraw.ImageDraw, box: Box, invitation: Invitation, caption: str, is_mono: bool
) -> None:
    if is_mono:
        texts = _oled_lines(invitation, caption)
        for row, text in zip(box.rows(len(texts)), texts, strict=True):
            write(pen, row, text, Type(CRISP_FONT, 11, 8), 255)
        return
    box = box.inset(box.width * 0.04, max(box.height - box.width * 0.7, box.height * 0.08) / 2)
    texts = _colour_lines(invitation, caption)
    styles = ((IVORY, 0.8), (MIST, 0.7), (GOLD, 0.9))
    for row, text, (ink, share) in zip(box.rows(len(texts)), texts, styles, strict=True):
        write(pen, row, text, Type(SMOOTH_FONT, row.height * share, 8), ink)
