"""What is wrong with a view: `advise` gives all that could be better, and `hinders_start` and
`hinders_play` only what is bad enough to interrupt people for."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.fitting import Marks
from calibration.grid import Grid, Points
from referee.pieces import Board, Cell, Colour, Piece, Standing, Tile, extent_of
from vision.cells import is_row
from vision.frames import Picture
from vision.gemmea import marker_ids
from vision.gemmea.locating import KitPlace, locate_kit
from vision.gemmea.markers import GLIMPSE_PIXELS, SEARCH_PIXELS, grey_of
from vision.gemmea.reading import LEAST_PITCH
from vision.still import Still
from vision.tiles.cell_reader import EDGE_CLEARANCE, middle_of
from vision.tiles.detector import marks_at

Grey = NDArray[np.uint8]

NARROWEST_TILE_PIXELS = 35
HOPELESS_TILE_PIXELS = 28
"""Between the two, most games are still followed."""
UNFOUND_TILE_PIXELS = 32
CLOSE_LOOK_PIXELS = 288
CLOSE_SCALE, WIDE_SCALE = 1.2, 0.45
SURE_MARK = 0.6
SIDE_BY_SIDE = (0.8, 1.4)
"""From one middle to the next, in cells."""
FEWEST_TILES = 3
"""That show how wide a tile is."""
MAP_TILES, MAP_CELLS_ACROSS = 14, 5
"""A block with so many black tiles, so many across, may be part of a map."""
ASTRAY_CELLS = 0.3
STEEPEST_DEGREES = 33
"""Tiles are read up to 30 degrees off overhead; the rest allows for the estimate."""
MARGIN_CELLS = 0.8
"""With less to spare, one more row of cells could lie unread on the edge."""
DARK_LEVEL = 60
"""Of 255, for the lightest hundredth of the picture."""
HOPELESS_LEVEL = 36
BURNT_LEVEL = 250
BURNT_SHARE = 0.4
"""Of the board, or of the picture where none was found."""
GLARE_LEVELS = 60
"""How much lighter than its fellows a black tile is under glare."""
SMALLEST_GLARE = 0.005
"""Of the picture, where no board was found."""
FAINT_LEVELS = 20
"""From the darkest to the lightest of a tile's face."""
MOST_BLUR_CELLS = 0.06
FOCUS_PITCH_PIXELS = 40
CELLS_ACROSS = 14
"""Assumed of a picture in which no board was found."""
FINE_PIXELS, COARSE_PIXELS = 1.0, 3.0
FAINTEST_EDGE = 2.0
"""Levels a pixel. A bare table has no edges by which to judge the focus."""
PLACES = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)


class Problem(StrEnum):
    NO_CAMERA = "no-camera"
    BLIND = "blind"
    FROZEN = "frozen"
    MIRRORED = "mirrored"
    NO_GAME = "no-game"
    CORNERS = "corners"
    DARK = "dark"
    BRIGHT = "bright"
    BLURRED = "blurred"
    NO_BOARD = "no-board"
    CUT_OFF = "cut-off"
    FAR = "far"
    STEEP = "steep"
    GLARE = "glare"
    FLAT_LIGHT = "flat-light"
    UNSURE = "unsure"


@dataclass(frozen=True)
class ViewAdvice:
    problem: Problem
    places: tuple[str, ...] = ()
    """Parts of the picture, such as `top left`."""


def advise(picture: Picture, still: Still) -> tuple[ViewAdvice, ...]:
    """The most pressing first; none for a good view. The picture is as the lens straightens it."""
    if is_dark(picture):
        return (ViewAdvice(Problem.DARK),)  # Nothing else can be judged in the dark.
    grey = grey_of(picture)
    if kit := locate_kit(grey, SEARCH_PIXELS):
        return tuple(_with_kit(grey, kit))
    cells = _cells(still.board)
    if still.grid is None or not cells:
        is_far = has_tiny_tiles(picture, (grey.shape[1] / 2, grey.shape[0] / 2))
        return (ViewAdvice(Problem.FAR),) if is_far else tuple(_without_board(grey))
    advice = list(_with_board(grey, still.board, still.grid, cells))
    if still.board.doubts and not advice:
        advice.append(ViewAdvice(Problem.UNSURE, _places(grey, still.grid, [*still.board.doubts])))
    return tuple(advice)


def hinders_start(
    picture: Picture, board: Board, grid: Grid | None, in_use: bool
) -> Problem | None:
    """While no game is found. `in_use`: tiles have been laid on this board, so it is no stock."""
    if not (board.pieces or board.grid or board.kit) and is_dark(picture, HOPELESS_LEVEL):
        return Problem.DARK
    if board.kit:
        return hinders_play(picture, board, grid, marker_ids.ARMS)
    grey = grey_of(picture)
    if kit := locate_kit(grey, GLIMPSE_PIXELS):
        grave = (Problem.MIRRORED, Problem.CUT_OFF)
        found = (advice.problem for advice in _with_kit(grey, kit))
        return next((problem for problem in found if problem in grave), None)
    has_pawn = any(isinstance(piece, Standing) for piece in board.pieces.values())
    is_cut_map = (in_use or has_pawn) and _is_part_of_a_map(board)
    beside = {other for cell in board.pieces for _, other in cell.neighbours()}
    problem = hinders_play(picture, board, grid, beside if is_cut_map else ())
    if problem is None and grid and has_pawn and _is_half_read(board):
        return want_of_light(picture, grid, _cells(board))
    return problem


def want_of_light(picture: Picture, grid: Grid, cells: Collection[Cell]) -> Problem:
    """For tiles that can hardly be read."""
    grey = grey_of(picture)
    if np.median([levels_across(grey, grid, cell) for cell in cells]) >= BURNT_LEVEL:
        return Problem.BRIGHT
    return Problem.DARK if is_dark(picture) else Problem.FLAT_LIGHT


def hinders_play(
    picture: Picture, board: Board, grid: Grid | None, needed: Collection[Cell]
) -> Problem | None:
    """`needed` are the cells in which something lies or may be put."""
    if grid is None:
        return None
    if _sides_passed(picture, grid, needed, 0.0 if board.kit else EDGE_CLEARANCE):
        return Problem.CUT_OFF
    cells = [*board.pieces, *board.doubts]
    if len(cells) >= FEWEST_TILES and grid.pitch(np.mean(cells, axis=0)) < HOPELESS_TILE_PIXELS:
        return Problem.FAR
    if len(board.doubts) > len(board.pieces) and is_dark(picture, HOPELESS_LEVEL):
        return Problem.DARK
    return None


def has_tiny_tiles(picture: Picture, pixel: tuple[float, float]) -> bool:
    """Whether a close look about this pixel shows tiles that are too small to be found."""
    left, top = (max(0, round(along) - CLOSE_LOOK_PIXELS // 2) for along in pixel)
    patch = picture[top : top + CLOSE_LOOK_PIXELS, left : left + CLOSE_LOOK_PIXELS]
    close = _sure_tiles(patch, CLOSE_SCALE)
    apart = np.linalg.norm(close.centres[:, None] - close.centres, axis=2) / close.pitches
    side_by_side = ((apart > SIDE_BY_SIDE[0]) & (apart < SIDE_BY_SIDE[1])).any()
    if not side_by_side or np.median(close.pitches) >= UNFOUND_TILE_PIXELS:
        return False
    # Seen too large, a tile with a cross passes for four.
    large = _sure_tiles(patch, WIDE_SCALE).pitches >= NARROWEST_TILE_PIXELS
    return 4 * int(large.sum()) < len(close.pitches)


def _sure_tiles(patch: Picture, scale: float) -> Marks:
    marks = marks_at(patch, scale)
    return marks.only(marks.tiles & (marks.strengths > SURE_MARK))


def is_being_set_out(before: Board, board: Board) -> bool:
    """Whether the board has grown as a map or a player's hand does, and no game."""
    new = [piece for cell, piece in board.pieces.items() if before.pieces.get(cell) != piece]
    if not new:
        return False
    bare_row = is_row(board.pieces) and not board.grid
    return bare_row or all(isinstance(p, Standing) or p.colour is Colour.BLACK for p in new)


def is_dark(picture: Picture, level: int = DARK_LEVEL) -> bool:
    return bool(np.percentile(grey_of(picture[::8, ::8]), 99) < level)


def corners_fit(by_hand: Grid, found: Still) -> bool:
    """Whether the cells that the corners give are those of the board that is found without them."""
    cells = _cells(found.board)
    if found.grid is None or len(cells) < FEWEST_TILES:
        return True
    places = by_hand.to_cells(found.grid.to_picture(cells))
    astray = np.abs(places - np.rint(places)).max(axis=1)
    middle = np.mean(cells, axis=0)
    scale = found.grid.pitch(middle) / by_hand.pitch(places.mean(axis=0))
    return bool(np.percentile(astray, 75) < ASTRAY_CELLS and abs(scale - 1) < ASTRAY_CELLS)


def tile_pixels(still: Still) -> float | None:
    """The width of the board's farthest cell."""
    cells = _cells(still.board)
    return min(map(still.grid.pitch, cells)) if still.grid and cells else None


def _cells(board: Board) -> list[Cell]:
    return sorted({*board.pieces, *board.doubts, *(board.grid or ())})


def _is_part_of_a_map(board: Board) -> bool:
    """A whole one needs no cells beside it."""
    tiles = ((cell, piece) for cell, piece in board.pieces.items() if isinstance(piece, Tile))
    if len(black := [cell for cell, tile in tiles if tile.colour is Colour.BLACK]) < MAP_TILES:
        return False
    extent = extent_of(board.pieces)
    is_whole = extent.columns == extent.rows and len(board.pieces) > 3 * MAP_TILES
    across = extent_of(black)
    return max(across.columns, across.rows) >= MAP_CELLS_ACROSS and not is_whole


def _is_half_read(board: Board) -> bool:
    """Too little of a map shows for a game to begin, and much of that is in doubt."""
    sure, unsure = len(board.pieces), len(board.doubts)
    return unsure > FEWEST_TILES and 3 * unsure >= sure and sure + unsure < 3 * MAP_TILES


def _sides_passed(
    picture: Picture, grid: Grid, cells: Collection[Cell], clearance: float = 0.0
) -> tuple[str, ...]:
    """Those of the picture that the middle of any of these is not so many cells clear of."""
    if not cells:
        return ()
    pixels = grid.to_picture(list(cells))
    (left, top), (right, bottom) = pixels.min(axis=0), pixels.max(axis=0)
    height, width = picture.shape[:2]
    room = {"top": top, "bottom": height - bottom, "left": left, "right": width - right}
    least = clearance * grid.pitch(middle_of(extent_of(cells)))
    return tuple(side for side, spare in room.items() if spare < least)


def _with_kit(grey: Grey, kit: KitPlace) -> Iterator[ViewAdvice]:
    if kit.mirrored:
        yield ViewAdvice(Problem.MIRRORED)
        return
    corners = [Cell(round(x), round(y)) for x, y in marker_ids.BOARD.values()]
    needed = [*marker_ids.ARMS, *(() if kit.readable else corners)]
    if sides := _sides_passed(grey, kit.grid, needed):
        yield ViewAdvice(Problem.CUT_OFF, sides)
    elif not kit.readable:
        yield ViewAdvice(Problem.BLIND)
    middle = np.full(2, float(marker_ids.MIDDLE))
    if kit.grid.pitch(middle) < LEAST_PITCH:
        yield ViewAdvice(Problem.FAR)
    if _tilt_degrees(kit.grid, middle) > STEEPEST_DEGREES:
        yield ViewAdvice(Problem.STEEP)


def _without_board(grey: Grey) -> Iterator[ViewAdvice]:
    if _blur_cells(grey, max(grey.shape) / CELLS_ACROSS) > MOST_BLUR_CELLS:
        yield ViewAdvice(Problem.BLURRED)
    yield ViewAdvice(Problem.NO_BOARD)
    burnt = (grey >= BURNT_LEVEL).astype(np.uint8)
    _, _, stats, centres = cv2.connectedComponentsWithStats(burnt)
    areas = np.asarray(stats)[1:, cv2.CC_STAT_AREA]
    if burnt.mean() > BURNT_SHARE:
        yield ViewAdvice(Problem.BRIGHT)
    elif areas.size and areas.max() > SMALLEST_GLARE * grey.size:
        yield ViewAdvice(Problem.GLARE, (_place(grey, np.asarray(centres)[1 + areas.argmax()]),))


def _with_board(grey: Grey, board: Board, grid: Grid, cells: list[Cell]) -> Iterator[ViewAdvice]:
    corners = np.vstack([grid.outline(cell) for cell in cells])
    pitches = [grid.pitch(cell) for cell in cells]
    pitch = float(np.median(pitches))
    left, top = np.maximum(corners.min(axis=0), 0).astype(int)
    right, bottom = corners.max(axis=0).astype(int)
    if _blur_cells(grey[top : bottom + 1, left : right + 1], pitch) > MOST_BLUR_CELLS:
        yield ViewAdvice(Problem.BLURRED)
    height, width = grey.shape
    room = {"top": top, "bottom": height - bottom, "left": left, "right": width - right}
    if tight := tuple(side for side, spare in room.items() if spare < MARGIN_CELLS * pitch):
        yield ViewAdvice(Problem.CUT_OFF, tight)
    if min(pitches) < NARROWEST_TILE_PIXELS:
        yield ViewAdvice(Problem.FAR)
    if _tilt_degrees(grid, np.mean(cells, axis=0)) > STEEPEST_DEGREES:
        yield ViewAdvice(Problem.STEEP)
    faces = {cell: levels_across(grey, grid, cell) for cell in cells if cell not in board.covered}
    if faces and np.mean(np.array([*faces.values()]) >= BURNT_LEVEL) > BURNT_SHARE:
        yield ViewAdvice(Problem.BRIGHT)
    elif glaring := _glaring(board, faces):
        yield ViewAdvice(Problem.GLARE, _places(grey, grid, glaring))
    if _strokes_are_faint(board, faces):
        yield ViewAdvice(Problem.FLAT_LIGHT)


def _blur_cells(grey: Grey, pitch: float) -> float:
    """The blur's standard deviation, from how little more smoothing flattens the best edges.

    An edge blurred by `b` and smoothed by `s` has a slope in proportion to 1 / hypot(b, s),
    whatever its contrast.
    """
    scale = FOCUS_PITCH_PIXELS / pitch
    if min(grey.shape) * scale < FOCUS_PITCH_PIXELS / 2:
        return 0.0
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=how).astype(np.float32)
    fine, coarse = (
        np.percentile(np.hypot(*np.gradient(cv2.GaussianBlur(small, (0, 0), smoothing))), 99.5)
        for smoothing in (FINE_PIXELS, COARSE_PIXELS)
    )
    if coarse < FAINTEST_EDGE:
        return 0.0
    ratio = max(float(fine / coarse) ** 2, 1.001)
    variance = (COARSE_PIXELS**2 - ratio * FINE_PIXELS**2) / (ratio - 1)
    return math.sqrt(max(variance, 0)) / FOCUS_PITCH_PIXELS


def _tilt_degrees(grid: Grid, middle: Points) -> float:
    """From how much a cell is foreshortened."""
    steps = np.eye(2) / 2
    sides = grid.to_picture(middle + steps) - grid.to_picture(middle - steps)
    longest, shortest = np.linalg.svd(sides, compute_uv=False)
    return math.degrees(math.acos(shortest / longest))


def levels_across(grey: Grey, grid: Grid, cell: Cell) -> Grey:
    """Short of its rim."""
    offsets = np.mgrid[-0.36:0.36:24j, -0.36:0.36:24j].reshape(2, -1).T
    pixels = np.clip(grid.to_picture(offsets + cell), 0, np.array(grey.shape[::-1]) - 1)
    columns, rows = np.rint(pixels).astype(int).T
    return np.asarray(grey[rows, columns], np.uint8)


def _likeliest(board: Board, cell: Cell) -> Piece | None:
    odds = board.doubts.get(cell)
    return max(odds, key=odds.__getitem__) if odds else board.pieces.get(cell)


def _glaring(board: Board, faces: Mapping[Cell, Grey]) -> list[Cell]:
    """Black tiles that shine, and cells burnt white that are not known to hold white tiles."""
    bodies = {cell: np.percentile(face, 25) for cell, face in faces.items()}
    tiles = {cell: tile for cell in faces if isinstance(tile := _likeliest(board, cell), Tile)}
    black = [cell for cell, tile in tiles.items() if tile.colour is Colour.BLACK]
    usual = np.percentile([bodies[cell] for cell in black], 25) if black else 0
    shining = [cell for cell in black if bodies[cell] > usual + GLARE_LEVELS]
    burnt = [cell for cell in faces if bodies[cell] >= BURNT_LEVEL and cell not in board.pieces]
    white_paper = board.grid and 2 * len(burnt) > len(faces.keys() - tiles.keys())
    return shining if white_paper else shining + burnt


def _strokes_are_faint(board: Board, faces: Mapping[Cell, Grey]) -> bool:
    """Strokes in the tile's own colour show only by their shadows."""
    contrasts = [
        np.ptp(np.percentile(face, (3, 97)))
        for cell, face in faces.items()
        if isinstance(tile := _likeliest(board, cell), Tile)
        and (tile.strokes or cell in board.doubts)
    ]
    return bool(contrasts) and bool(np.percentile(contrasts, 33) < FAINT_LEVELS)


def _places(grey: Grey, grid: Grid, cells: list[Cell]) -> tuple[str, ...]:
    """The part of the picture that holds most of these cells."""
    places = [_place(grey, pixel) for pixel in grid.to_picture(cells)]
    return (max(places, key=places.count),)


def _place(grey: Grey, pixel: Points) -> str:
    column, row = np.clip(3 * pixel / grey.shape[::-1], 0, 2).astype(int)
    return PLACES[int(row)][int(column)]
