"""Cuts fresh, slightly wrong crops from scenes, with what each network should answer."""

from functools import lru_cache

import cv2
import numpy as np

from models.channels import (
    CELL_PIXELS,
    FINDER_CHANNELS,
    FINDER_PITCH,
    FINDER_STRIDE,
    HEADING,
    HEAT,
    LOG_PITCH,
    MARGIN_PIXELS,
    NUDGE,
    Kind,
    prepare,
    window_to_cells,
)
from models.inference import run_finder
from models.synthetic.paint import Array, Rng, any_colour, blur, disc, line, pick, spread, turning
from models.training.labels import FIELD, FIELD_MARGIN, UNLABELLED, LabelledLattice, affine, through
from models.training.scenes import SCENE_PIXELS, Scene

WINDOW_CELLS = 4
FINDER_PIXELS = 128
DECOY_SHARE = 0.6
SIDE_STEPS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
Sample = tuple[Array, ...]


def _relit(rng: Rng, picture: Array) -> Array:
    if rng.random() < 0.04:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    level = (np.arange(256)[:, None] / 255) ** spread(rng, 0.8, 1.25)
    curve = 255 * level * spread(rng, 0.75, 1.25) * rng.normal(1, 0.03, 3)
    return cv2.LUT(picture, np.clip(curve + 0.5, 0, 255).astype(np.uint8)[None])


def _recoloured(rng: Rng, picture: Array) -> Array:
    """Black and white become any two colours, so that an unusual set is found and can be taught."""
    levels = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    dark, light = any_colour(rng, 40, 190), any_colour(rng, 170, 250)
    ramp = [
        np.interp(np.arange(256), [0, 50, 190, 255], [0, *ends, 255])
        for ends in zip(dark, light, strict=True)
    ]
    return cv2.LUT(levels, np.dstack(ramp).astype(np.uint8))


def _scribbled(rng: Rng, scene: Scene) -> Array:
    """Marks that are not strokes on the flat tiles: an unusual set must still be seen as tiles."""
    picture, targets = _decoded(scene).copy(), scene.targets
    spots = rng.uniform(-0.4, 0.4, (int(rng.integers(1, 4)), 2))
    spots = np.vstack([spots, spots * (-1, 1)])
    size = scene.lattices[0].pitch * scene.tile_width * rng.uniform(0.035, 0.09)
    dotted = rng.random() < 0.7
    dark, light = np.percentile(picture[::8, ::8], [3, 97], axis=(0, 1))
    flat = targets.needed & np.isin(targets.kinds, (Kind.BLACK, Kind.WHITE))
    for frame, kind in zip(targets.frames[flat], targets.kinds[flat], strict=True):
        colour = light if kind == Kind.BLACK else dark
        for turns in np.flatnonzero(rng.random(4) < 0.55):
            pixels = through(frame, spots @ turning(turns * np.pi / 2))
            for first, second in zip(*np.split(pixels, 2), strict=True):
                if dotted:
                    disc(picture, first, size, colour)
                    disc(picture, second, size, colour)
                else:
                    line(picture, [first, second], colour, size)
    return blur(picture, 0.6)


@lru_cache(maxsize=32)
def _decoded(scene: Scene) -> Array:
    return np.asarray(cv2.imdecode(scene.file, cv2.IMREAD_COLOR))


def _symmetry(rng: Rng) -> Array:
    return np.asarray(np.rint(turning(rng.integers(4) * np.pi / 2)) * (pick(rng, [-1, 1]), 1))


def window_of(picture: Array, to_picture: Array, cells: int) -> Array:
    size = cells * CELL_PIXELS + 2 * MARGIN_PIXELS
    return cv2.warpPerspective(
        picture,
        to_picture @ window_to_cells(0, cells - 1),
        (size, size),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def _window(rng: Rng, picture: Array, to_picture: Array, cells: int) -> Array:
    return prepare(_relit(rng, window_of(picture, to_picture, cells)))


def _reader_answers(
    kinds: Array, strokes: Array, offsets: Array, ruled: Array, symmetry: Array
) -> Sample:
    bits = np.argmax(SIDE_STEPS @ symmetry.T @ SIDE_STEPS.T, axis=1)[:, None, None]
    return (
        kinds.astype(np.int64),
        np.where(strokes == UNLABELLED, UNLABELLED, strokes >> bits & 1).astype(np.float32),
        np.moveaxis(offsets, -1, 0).astype(np.float32),
        ruled.astype(np.float32),
    )


def _window_centre(rng: Rng, lattice: LabelledLattice, cells: int) -> Array:
    middle = through(np.linalg.inv(lattice.planes[1]), np.full(2, SCENE_PIXELS / 2))
    reach = max(0.5, SCENE_PIXELS / lattice.pitch / 2 - cells / 2 - 0.2)
    wanted = lattice.focus[rng.integers(len(lattice.focus))] + rng.normal(0, 1.1, 2)
    half = (cells - 1) / 2
    return np.asarray(np.rint(np.clip(wanted, middle - reach, middle + reach) - half) + half)


def _decoy_frame(rng: Rng, picture: Array) -> Array:
    """From pitches to pixels, about one of the spots that the finder most takes for a tile."""
    size = pick(rng, [96, 128, 160, 208, 272])
    answers = run_finder(cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA))
    heat, scale, rim = answers[HEAT][0], SCENE_PIXELS / size, size // 32
    # A window about a spot near the rim would lie mostly outside the picture.
    draws = (3 * heat + rng.gumbel(size=heat.shape))[rim:-rim, rim:-rim]
    row, column = np.add(np.unravel_index(np.argmax(draws), draws.shape), rim)
    found = answers[:, row, column]
    centre = (np.array([column, row]) + 0.5 + found[NUDGE]) * FINDER_STRIDE * scale - 0.5
    pitch = np.exp(found[LOG_PITCH]) * FINDER_PITCH * scale
    return affine(turning(np.arctan2(*found[HEADING][::-1]) / 4) * pitch, centre)


def decoy_sample(rng: Rng, scene: Scene, side: int) -> Sample:
    """A window of a scene with no tiles. In use the reader meets only what fooled the finder."""
    picture, symmetry = _decoded(scene), _symmetry(rng)
    cell = rng.integers(side // 3, side - side // 3, 2)
    to_picture = _decoy_frame(rng, picture) @ affine(symmetry, -symmetry @ cell)
    kinds, unlabelled = np.full((side, side), Kind.EMPTY), np.full((side, side), UNLABELLED)
    answers = _reader_answers(kinds, unlabelled, np.zeros((side, side, 2)), unlabelled, symmetry)
    return _window(rng, picture, to_picture, side), *answers


def reader_practice(rng: Rng, scene: Scene, alone: bool = False) -> Sample:
    """What the reader is trained on: a window of many cells, or of one `alone`."""
    no_tiles = not scene.lattices[0].kinds.any() and not scene.targets.needed.any()
    if no_tiles and rng.random() < DECOY_SHARE:
        return decoy_sample(rng, scene, 1 if alone else WINDOW_CELLS)
    return own_frame_sample(rng, scene) if alone else reader_sample(rng, scene)


def reader_sample(rng: Rng, scene: Scene, side: int = WINDOW_CELLS) -> Sample:
    """A window at any quarter turn, mirrored or not, on a grid that is a little off."""
    lattice, last = pick(rng, (*scene.lattices, scene.lattices[0])), side - 1
    centre, symmetry = _window_centre(rng, lattice, side), _symmetry(rng)
    error = pick(rng, [0.4, 0.4, 1, 1, 2.2]) * min(1, scene.tile_width / 0.82) ** 2
    bend = (turning(rng.normal(0, 0.015 * error)) + rng.normal(0, 0.012 * error, (2, 2))) @ symmetry
    # A grid of half the pitch cuts a tile with a cross into what could pass for four tiles.
    snug = scene.tile_width > 0.8 and lattice is scene.lattices[0]
    halved = snug and lattice.pitch > 50 and rng.random() < 0.05
    bend *= rng.uniform(0.42, 0.58) if halved else 1
    # Nothing says how large a cell is among things that are not tiles.
    nothing = not np.isin(lattice.kinds, (Kind.BLACK, Kind.WHITE, Kind.COVERED)).any()
    unruled = nothing and not scene.targets.needed.any() and (lattice.ruled != 1).all()
    if unruled and rng.random() < 0.4:
        bend = bend @ turning(pick(rng, [0, np.pi / 4, rng.normal()])) * spread(rng, 0.5, 1.3)
    slip = np.clip(rng.normal(0, 0.055 * error, 2), -0.24, 0.24)
    to_table = affine(bend, centre + slip) @ affine(np.eye(2), np.full(2, -last / 2))
    height = rng.uniform(0.3, 1) if snug else rng.uniform(0, 0.8)
    to_picture = (lattice.planes[0] * (1 - height) + lattice.planes[1] * height) @ to_table
    scribbled = rng.random() < 0.06 and lattice.kinds.max() < Kind.ONE_PAWN
    own = np.stack(np.meshgrid(np.arange(side), np.arange(last, -1, -1)), axis=-1)
    cells = np.rint((own - last / 2) @ symmetry.T + centre)
    index = tuple(np.moveaxis(np.clip(cells + FIELD_MARGIN, 0, FIELD - 1).astype(int), -1, 0))
    pixels = through(lattice.planes[1], cells + lattice.offsets[index])
    in_view = (np.abs(pixels - SCENE_PIXELS / 2) < SCENE_PIXELS / 2 - 0.35 * lattice.pitch).all(-1)
    offsets = through(np.linalg.inv(to_picture), pixels) - own
    kinds, ruled = np.where(in_view, lattice.kinds[index], UNLABELLED), lattice.ruled[index]
    if halved:
        kinds = np.full_like(kinds, UNLABELLED if Kind.COVERED in lattice.kinds else Kind.EMPTY)
        ruled = np.full_like(ruled, UNLABELLED)
    strokes = np.where(scribbled, UNLABELLED, lattice.strokes[index])
    picture = _scribbled(rng, scene) if scribbled else _decoded(scene)
    answers = _reader_answers(kinds, strokes, offsets, ruled, symmetry)
    return _window(rng, picture, to_picture, side), *answers


def _axes(frames: Array) -> Array:
    """As complex pixels: the centre of each frame, and its two axes there."""
    steps = np.array([(0, 0, 1), (0.5, 0, 1), (0, 0.5, 1), (-0.5, 0, 1), (0, -0.5, 1)])
    seen = frames @ steps.T
    points = (seen[:, 0] + 1j * seen[:, 1]) / seen[:, 2]
    return np.column_stack([points[:, 0], points[:, 1:3] - points[:, 3:]])


def own_frame_sample(rng: Rng, scene: Scene) -> Sample:
    """A window of one cell: mostly that of one tile, as the finder would place it."""
    targets = scene.targets
    tiles = np.flatnonzero(targets.needed & (targets.kinds != Kind.EMPTY))
    if not len(tiles) or rng.random() < 0.25:
        return reader_sample(rng, scene, side=1)
    tile, symmetry, error = rng.choice(tiles), _symmetry(rng), pick(rng, [0.5, 1, 2])
    frame = targets.frames[tile] / targets.frames[tile, 2, 2]
    if rng.random() < 0.4:
        # The finder says nothing of foreshortening: only a centre, a size and an angle.
        left, _, right = np.linalg.svd(linear := frame[:2, :2] - frame[:2, 2:] * frame[2:, :2])
        frame = affine(left @ right * np.sqrt(abs(np.linalg.det(linear))), frame[:2, 2])
    bend = turning(rng.normal(0, 0.04 * error)) * np.exp(rng.normal(0, 0.04 * error)) @ symmetry
    slip = rng.normal(0, 0.04 * error, 2)
    return _window(rng, _decoded(scene), frame @ affine(bend, slip), 1), *_reader_answers(
        targets.kinds[tile].reshape(1, 1),
        targets.strokes[tile].reshape(1, 1),
        -np.linalg.solve(bend, slip).reshape(1, 1, 2),
        np.full((1, 1), UNLABELLED),
        symmetry,
    )


def finder_sample(rng: Rng, scene: Scene) -> Sample:
    """A shrunk crop; the answers at each point; how much the heat, and the rest, count there."""
    drawn_pitch = scene.lattices[0].pitch * np.sqrt(scene.tile_width)
    pitch = spread(rng, 12.5, 44) if rng.random() < 0.85 else drawn_pitch
    size = min(max(round(SCENE_PIXELS * pitch / drawn_pitch), FINDER_PIXELS * 3 // 4), SCENE_PIXELS)
    scale = size / SCENE_PIXELS
    picture = _scribbled(rng, scene) if rng.random() < 0.08 else _decoded(scene)
    picture = cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA)
    symmetry = _symmetry(rng)
    slip = np.rint(rng.uniform(-0.5, 0.5, 2) * abs(size - FINDER_PIXELS))
    shift = np.rint((FINDER_PIXELS - 1) / 2 - symmetry @ np.full(2, (size - 1) / 2) + slip)
    crop = affine(symmetry, shift)
    picture = cv2.warpAffine(
        picture, crop[:2], (FINDER_PIXELS,) * 2, borderMode=cv2.BORDER_REPLICATE
    )
    shrink = affine(np.eye(2) * scale, np.full(2, (scale - 1) / 2))
    if rng.random() < 0.1:
        picture = _recoloured(rng, picture)
    return prepare(_relit(rng, picture)), *_finder_answers(scene, crop @ shrink)


def _finder_answers(scene: Scene, to_crop: Array) -> tuple[Array, Array, Array]:
    side = FINDER_PIXELS // FINDER_STRIDE
    answers = np.zeros((FINDER_CHANNELS, side, side), np.float32)
    heat_weight, weight = np.ones((2, side, side), np.float32), np.zeros((side, side), np.float32)
    points = _axes(to_crop @ scene.targets.frames)
    in_crop = np.abs(points[:, 0] - FINDER_PIXELS * (0.5 + 0.5j)) < 0.75 * FINDER_PIXELS
    if not in_crop.any():
        return answers, heat_weight, weight
    points, needed = points[in_crop], scene.targets.needed[in_crop]
    empty, axes = scene.targets.kinds[in_crop] == Kind.EMPTY, points[:, 1:]
    pitches = np.sqrt(np.abs((axes[:, 0] * axes[:, 1].conjugate()).imag))
    headings = np.mean((axes / np.abs(axes)) ** 4, axis=1)
    steps = np.arange(side) * FINDER_STRIDE + (FINDER_STRIDE - 1) / 2
    across, down = (
        (part[:, None] - steps).astype(np.float32) ** 2
        for part in (points[:, 0].real, points[:, 0].imag)
    )
    nearest = np.argmin(across[:, None, :] + down[:, :, None], axis=0)
    nudge = points[nearest, 0] - (steps + 1j * steps[:, None])
    # A point within half a stride of a centre is as near as any can be.
    away = np.maximum(np.abs(nudge) - FINDER_STRIDE / 2, 0) / pitches[nearest]
    heat = np.exp(-0.5 * (away / 0.12) ** 2) * needed[nearest]
    answers[HEAT] = heat * [~empty[nearest], empty[nearest]]
    answers[NUDGE] = np.stack([nudge.real, nudge.imag]) / FINDER_STRIDE
    answers[LOG_PITCH] = np.log(pitches[nearest] / FINDER_PITCH)
    answers[HEADING] = headings[nearest].real, headings[nearest].imag
    unsure = ~needed[nearest] & (away < 0.35)
    heat_weight[0, unsure & ~empty[nearest]] = heat_weight[1, unsure] = 0
    return answers, heat_weight, (heat * (heat > 0.3)).astype(np.float32)
