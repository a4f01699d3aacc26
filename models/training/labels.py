"""What the networks should say of a drawn table."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from models.channels import Kind
from models.synthetic.layouts import Stacks
from models.synthetic.mats import Mat
from models.synthetic.paint import Array, turning
from models.synthetic.stage import Stage
from models.synthetic.surfaces import Slab
from referee.pieces import Cell, Colour, Piece, Standing

FIELD, FIELD_MARGIN = 24, 7
"""Labels cover a square of cells that starts this far below cell (0, 0)."""
UNLABELLED = -1
TILE_SHARE = 0.95
"""A tile's width, as a share of its own pitch."""
PARTLY_HIDDEN, HIDDEN = 0.1, 0.22
MOST_OFFSET, MOST_DEGREES = 0.36, 32
"""A tile that lies further from a cell than this is not in it."""


@dataclass(frozen=True)
class LabelledLattice:
    """One way to cut a scene into cells, and what the reader should say of each."""

    planes: Array
    """Homographies from cells to pixels: at the table, and at the top of a tile."""
    pitch: float
    kinds: Array
    """Like `strokes`, `offsets` and `ruled`: indexed by column and row, plus FIELD_MARGIN."""
    strokes: Array
    offsets: Array
    ruled: Array
    """1 inside a printed grid, 0 outside, UNLABELLED on another game's board."""
    focus: Array
    """Cells worth centring a crop on."""


@dataclass(frozen=True)
class Targets:
    """The flat tiles and empty ruled cells of a scene, one to a row."""

    frames: Array
    """Homographies from each one's own pitches, about its centre, to pixels."""
    kinds: Array
    """EMPTY for a ruled cell."""
    strokes: Array
    needed: Array
    """False where it is partly hidden, or need neither be found nor passed over."""


@dataclass(frozen=True)
class LaidTable:
    stage: Stage
    stacks: Stacks
    played: list[Slab]
    spares: list[Slab]
    hidden: Array
    """The opacity of hands and heads at each pixel."""
    other_game: bool


def through(homography: Array, points: Array) -> Array:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


def affine(linear: Array, shift: Array) -> Array:
    return np.vstack([np.column_stack([linear, shift]), [0, 0, 1]])


def label_of(piece: Piece) -> tuple[int, int]:
    if isinstance(piece, Standing):
        return Kind.ONE_PAWN + piece.count - 1, 0
    return Kind.BLACK if piece.colour is Colour.BLACK else Kind.WHITE, piece.strokes.value


def _tops(table: LaidTable) -> Iterator[tuple[Slab, tuple[int, int]]]:
    """Each played tile that touches the table, and the label of what is uppermost on it."""
    slabs = table.played
    lowest = [index for index, slab in enumerate(slabs) if slab.layer == 0]
    for (first, end), stack in zip(
        pairwise([*lowest, len(slabs)]), table.stacks.values(), strict=True
    ):
        (kind, strokes), top = label_of(stack[-1]), slabs[end - 1]
        askew = not top.standing and abs(np.degrees(top.angle - slabs[first].angle)) > MOST_DEGREES
        yield slabs[first], (kind, UNLABELLED if askew else strokes)


def _index(cell: Array) -> Cell:
    return Cell(*np.clip(np.rint(cell) + FIELD_MARGIN, 0, FIELD - 1).astype(int).tolist())


def lattice(table: LaidTable, sheet: Mat | None = None) -> LabelledLattice:
    """The cells in which the tiles were laid, or those of a `sheet` that they do not keep to."""
    stage, to_table = table.stage, sheet.to_table if sheet else np.eye(3)
    from_table, scale = np.linalg.inv(to_table), np.sqrt(np.linalg.det(to_table))
    turn, pitch = np.arctan2(to_table[1, 0], to_table[0, 0]), stage.view.pitch * scale
    kinds, strokes, ruled = np.zeros((3, FIELD, FIELD), np.int8)
    offsets = np.zeros((FIELD, FIELD, 2), np.float16)
    cells = np.moveaxis(np.indices((FIELD, FIELD)), 0, -1) - FIELD_MARGIN

    def place(slab: Slab) -> tuple[Array, bool]:
        at = through(from_table, np.array(slab.at))
        askew = abs((np.degrees(slab.angle - turn) + 45) % 90 - 45)
        return at, askew < MOST_DEGREES and np.abs(at - np.rint(at)).max() < MOST_OFFSET

    tops = [] if table.other_game else [(*place(slab), top) for slab, top in _tops(table)]
    for at, _, _ in tops if sheet else []:
        kinds[np.abs(cells - at).max(axis=-1) < 0.75] = UNLABELLED
    for at, in_cell, top in tops:
        if in_cell or not sheet:
            kinds[_index(at)], strokes[_index(at)] = top
            offsets[_index(at)] = at - np.rint(at)
    for slab in table.spares:
        at, in_cell = place(slab)
        # A spare tile that happens to line up cannot be told from a played one.
        if in_cell and not slab.standing and not table.other_game:
            kinds[_index(at)] = UNLABELLED
    if mat := stage.mat:
        on_mat = through(np.linalg.inv(mat.to_table) @ to_table, cells)
        inside = ((on_mat > -0.5) & (on_mat < np.array([mat.columns, mat.rows]) - 0.5)).all(axis=-1)
        if np.allclose(mat.to_table, to_table):
            ruled[inside] = UNLABELLED if table.other_game else 1
        elif abs(np.sqrt(np.linalg.det(mat.to_table)) / scale - 1) < 0.25:
            # Here and there, a cell of the wrong grid all but matches.
            ruled[inside & (np.abs(on_mat - np.rint(on_mat)).max(axis=-1) < 0.15)] = UNLABELLED
    top_height = stage.design.thickness * stage.tile_width
    planes = np.stack([stage.view.plane(), stage.view.plane(top_height)]) @ to_table
    share = _hidden_share(
        table, through(planes[1], cells + offsets), pitch * stage.tile_width / scale
    )
    kinds[share > PARTLY_HIDDEN], kinds[share > HIDDEN] = UNLABELLED, Kind.COVERED
    pawns = [cell for cell, stack in table.stacks.items() if isinstance(stack[-1], Standing)]
    focus = np.array([*table.stacks, *pawns * 3] if table.stacks else [stage.view.target], float)
    return LabelledLattice(
        planes, pitch, kinds, strokes, offsets, ruled, through(from_table, focus)
    )


def _hidden_share(table: LaidTable, pixels: Array, width: float) -> Array:
    if not table.hidden.any():
        return np.zeros(pixels.shape[:-1])
    share = cv2.blur(table.hidden, (round(width * TILE_SHARE),) * 2)
    x, y = np.ascontiguousarray(pixels.reshape(-1, 2).T, np.float32)
    return cv2.remap(share, x[None], y[None], cv2.INTER_LINEAR).reshape(pixels.shape[:-1])


def frame_of(stage: Stage, slab: Slab) -> Array:
    """From a cell that the tile would fit, to pixels."""
    plane = stage.view.plane(stage.design.thickness * slab.width * (slab.layer + 1))
    return np.asarray(
        plane @ affine(turning(slab.angle) * slab.width / TILE_SHARE, np.array(slab.at))
    )


def _tile_targets(table: LaidTable) -> Iterator[tuple[Array, int, int, bool]]:
    stage = table.stage
    spares = [slab for slab in table.spares if not slab.standing]

    for slab, top in _tops(table):
        yield frame_of(stage, slab), *top, not table.other_game
    for slab in spares:
        above = [np.hypot(*np.subtract(s.at, slab.at)) for s in spares if s.layer > slab.layer]
        clear = min(above, default=np.inf) / slab.width
        if clear > 0.6:
            yield frame_of(stage, slab), *label_of(slab.tile), clear > 0.98 and not table.other_game


def _cell_targets(table: LaidTable) -> Iterator[tuple[Array, int, int, bool]]:
    stage, mat = table.stage, table.stage.mat
    if mat is None:
        return
    tiles = np.array([slab.at for slab in table.played + table.spares]).reshape(-1, 2)
    tiles = through(np.linalg.inv(mat.to_table), tiles)
    half_tile = stage.tile_width / np.sqrt(np.linalg.det(mat.to_table)) / 2
    for cell in mat.cells():
        clear = np.abs(tiles - cell).max(axis=1).min(initial=np.inf) - half_tile
        if clear > 0.15:
            frame = stage.view.plane() @ mat.to_table @ affine(np.eye(2), cell)
            yield frame, Kind.EMPTY, 0, clear > 0.33 and not table.other_game


def targets(table: LaidTable, ruled: bool = True) -> Targets:
    """`ruled` is whether the mat, if any, has lines that could be taken for a grid."""
    found = [*_tile_targets(table), *(_cell_targets(table) if ruled else ())]
    frames = np.array([each[0] for each in found]).reshape(-1, 3, 3)
    kinds, strokes, needed = np.array([each[1:] for each in found], np.int8).reshape(-1, 3).T
    centres, view = frames[:, :2, 2] / frames[:, 2:, 2], table.stage.view
    share = _hidden_share(table, centres, view.pitch) if found else np.zeros(0)
    inset = np.minimum(centres, np.array(view.shape[::-1]) - centres).min(axis=1) / view.pitch
    kept = (share <= HIDDEN) & (inset > -1) & (frames[:, 2, 2] > 0)
    whole = (needed > 0) & (share <= PARTLY_HIDDEN) & (inset > 0.3)
    return Targets(frames[kept].astype(np.float32), kinds[kept], strokes[kept], whole[kept])
