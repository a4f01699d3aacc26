"""The kits as a printer would put them on paper, cut up and laid under a camera."""

from functools import cache

import cv2
import numpy as np
import pypdfium2

from calibration.grid import Grid
from gemji.kits import make_pdf
from referee.pieces import Colour, Sides, Tile

PIXELS_A_MM = 4
TILE, PITCH = 30 * PIXELS_A_MM, 32 * PIXELS_A_MM
WOOD = (70, 110, 150)


@cache
def printed(name, paper="a4", tile_mm=None):
    pages = pypdfium2.PdfDocument(make_pdf(name, paper, tile_mm))
    return [page.render(PIXELS_A_MM * 25.4 / 72).to_numpy()[..., :3].copy() for page in pages]


@cache
def cut_tiles(paper="a4"):
    """Each tile's two faces, found by the long cutting lines and cut at true size."""
    tiles = []
    for page in printed("tiles", paper)[1:]:
        ink = (page.min(axis=2) < 235).astype(np.uint8)
        _, _, boxes, _ = cv2.connectedComponentsWithStats(ink)
        for left, top, width, height, _ in boxes[1:][boxes[1:, 3] > 2 * TILE]:
            # The cutting lines overshoot a band alike on every side.
            over = (height - 72 * PIXELS_A_MM) // 2
            for x in range(left + over, left + width - TILE, TILE):
                black, white = top + over, top + over + 36 * PIXELS_A_MM
                tiles.append([page[y : y + TILE, x : x + TILE] for y in (black, white)])
    return tiles


def face_of(cutting):
    """What a cutting shows, from its ink alone."""
    light, middle, near = cutting[..., 1] > 128, TILE // 2, TILE // 6
    probes = {"N": (near, middle), "E": (middle, -near), "S": (-near, middle), "W": (middle, near)}
    white = light[near, near]
    letters = "".join(letter for letter, at in probes.items() if light[at] != white)
    return Tile(Colour.WHITE if white else Colour.BLACK, Sides.from_letters(letters))


def grid_box(page):
    """Left, top, width and height of the tinted field."""
    tinted = (page[..., 1].astype(int) - page[..., 2] > 15) & (page[..., 2] > 150)
    solid = cv2.erode(tinted.astype(np.uint8), np.ones((5, 5)))
    return cv2.boundingRect(cv2.dilate(solid, np.ones((5, 5))))


def lay(cuttings, on_grid=True):
    """A flat table with these cuttings by cell, and where its cells lie."""
    table = np.full((2000, 2000, 3), WOOD, np.uint8)
    grid = Grid.square((1000 - 3 * TILE, 1000 + 3 * TILE), TILE + 2, 0)
    if on_grid:
        sheet = printed("roots")[0]
        left, top, width, height = grid_box(sheet)
        x, y = 1000 - left - width // 2, 1000 - top - height // 2
        table[y : y + sheet.shape[0], x : x + sheet.shape[1]] = sheet
        grid = Grid.square((1000 - 2 * PITCH, 1000 + 2 * PITCH), PITCH, 0)
    for cell, cutting in cuttings.items():
        x, y = np.rint(grid.to_picture(cell) - TILE / 2).astype(int)
        table[y : y + TILE, x : x + TILE] = cutting
    return table, grid


def photograph(table, grid, *, zoom=0.5, tilt=0.0, turn=0.0, shift=(0, 0)):
    """A 720p picture from `tilt` degrees off overhead, and where the cells lie in it."""
    cos, sin, distance = np.cos(np.radians(tilt)), np.sin(np.radians(tilt)), 2400
    turned = np.vstack([cv2.getRotationMatrix2D((1000, 1000), turn, 1), (0, 0, 1)])
    centred = np.array([[1, 0, -1000], [0, 1, -1000], [0, 0, 1]])
    tilted = np.array([[zoom, 0, 0], [0, zoom * cos, 0], [0, -sin / distance, 1]])
    framed = np.array([[1, 0, 640 + shift[0]], [0, 1, 360 + shift[1]], [0, 0, 1]])
    view = framed @ tilted @ centred @ turned
    soft = cv2.GaussianBlur(table, (0, 0), 0.6 / zoom)
    picture = cv2.warpPerspective(soft, view, (1280, 720), borderValue=WOOD)
    grain = np.random.default_rng(0).standard_normal((720, 1280, 1), np.float32) * 2
    picture = np.clip(picture * np.float32(0.8) + 22 + grain, 0, 255).astype(np.uint8)
    return picture, Grid(view @ grid.homography)
