"""The kit's PDF, rasterised, cut out and taped together."""

import io
from functools import cache

import cv2
import numpy as np
import pypdfium2

from gemji.kits import gemmea
from gemji.kits.gemmea import board, pieces
from gemji.kits.gemmea.art import CELL_MM, TEAMS
from gemji.kits.sheets import HEIGHT_MM, WIDTH_MM, Sheets
from models.synthetic.paint import Array, Rng
from referee.games.gemmea.board import mine_of
from vision.gemmea import marker_ids

PIXELS_A_MM = 3
TABLE_MM = 40
"""Of table round the board, in its picture."""


@cache
def pages(paper: str = "a4") -> list[Array]:
    file = io.BytesIO()
    sheets = Sheets(file, paper, "Gemmea")
    gemmea.draw(sheets, mine_of({}))
    sheets.canvas.save()
    scale = PIXELS_A_MM * 25.4 / 72
    document = pypdfium2.PdfDocument(file.getvalue())
    return [page.render(scale).to_numpy()[..., :3].copy() for page in document]


def _cut(page: Array, x: float, y: float, width: float, height: float) -> Array:
    """About a point of the printed area, in millimetres. With an opaque fourth channel."""
    middle = np.array(page.shape[1::-1]) / 2 - 0.5
    middle += np.array([x - WIDTH_MM / 2, HEIGHT_MM / 2 - y]) * PIXELS_A_MM
    size = round(width * PIXELS_A_MM), round(height * PIXELS_A_MM)
    return cv2.cvtColor(cv2.getRectSubPix(page, size, tuple(middle)), cv2.COLOR_BGR2BGRA)


@cache
def faces(paper: str = "a4") -> dict[int, Array]:
    """By their markers."""
    page, cut = pages(paper)[gemmea.PIECES_PAGE], {}
    for each in (cutting for pair in pieces.cuttings() for cutting in pair):
        face = cut[each.marker] = _cut(page, *each[1:])
        player = marker_ids.CARTS.get(each.marker) or marker_ids.TOKENS.get(each.marker, (0,))[0]
        if player and TEAMS[player].clipped:
            from_middle = np.abs(np.arange(len(face)) - len(face) / 2 + 0.5) / PIXELS_A_MM
            face[from_middle[:, None] + from_middle > pieces.PIECE_MM - pieces.CLIP_MM] = 0
    return cut


def taped(rng: Rng, astray_mm: float, paper: str = "a4") -> tuple[Array, Array, list[Array]]:
    """The board, the matrix from cells to its pixels, and how each sheet has slid, in cells.

    Each sheet lies up to `astray_mm` off each way, and is turned by as much again at its ends.
    """
    side, pitch = round((board.HIGH_MM - board.LOW_MM + 2 * TABLE_MM) * PIXELS_A_MM), CELL_MM
    origin = (TABLE_MM - board.LOW_MM) * PIXELS_A_MM - 0.5
    to_pixels = np.array(
        [[pitch * PIXELS_A_MM, 0, origin], [0, -pitch * PIXELS_A_MM, side - 1 - origin], [0, 0, 1]]
    )
    whole, slides = np.zeros((side, side, 4), np.uint8), []
    for part, page in zip(board.PARTS, pages(paper)[gemmea.FIRST_BOARD_PAGE :], strict=True):
        (x, y), size = part.on_page, np.array([part.width, part.height])
        sheet = _cut(page, x + size[0] / 2, y + size[1] / 2, *size)
        middle = ((part.left, part.bottom) + size / 2) / pitch
        degrees = np.degrees(rng.uniform(-1, 1) * astray_mm / (size[1] / 2))
        slide = np.vstack([cv2.getRotationMatrix2D(tuple(middle), degrees, 1), [0, 0, 1]])
        slide[:2, 2] += rng.uniform(-1, 1, 2) * astray_mm / pitch
        placing = to_pixels @ slide @ to_cells(sheet, middle)
        laid = cv2.warpAffine(sheet, placing[:2], (side, side))
        cv2.copyTo(laid, cv2.inRange(laid, (0, 0, 0, 200), (255,) * 4), whole)
        slides.append(slide)
    return whole, to_pixels, slides


def to_cells(cutting: Array, middle: Array) -> Array:
    """From the pixels of an upright cutting whose middle lies there."""
    step, (height, width) = 1 / (CELL_MM * PIXELS_A_MM), cutting.shape[:2]
    left, top = middle[0] - step * (width - 1) / 2, middle[1] + step * (height - 1) / 2
    return np.array([[step, 0, left], [0, -step, top], [0, 0, 1]])


def sheet_under(place: Array) -> int:
    x, y = place * CELL_MM
    gaps = [
        max(p.left - x, x - p.left - p.width, p.bottom - y, y - p.bottom - p.height)
        for p in board.PARTS
    ]
    return int(np.argmin(gaps))
