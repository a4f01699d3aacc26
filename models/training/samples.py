"""Cuts fresh, slightly wrong crops from scenes, with what each network should answer."""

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
from models.synthetic.paint import Array, Rng, any_colour, blur, disc, line, pick, spread, turning
from models.training.scenes import FIELD, FIELD_MARGIN, SCENE_PIXELS, UNLABELLED, Scene

WINDOW_CELLS = 4
FINDER_PIXELS = 128
SIDE_STEPS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
Sample = tuple[Array, ...]


def _through(homography: Array, points: Array) -> Array:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


def _affine(linear: Array, shift: Array) -> Array:
    return np.vstack([np.column_stack([linear, shift]), [0, 0, 1]])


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


def _scribbled(rng: Rng, picture: Array, scene: Scene) -> Array:
    """Marks that are not strokes on the flat tiles: an unusual set must still be seen as tiles."""
    spots = rng.uniform(-0.4, 0.4, (int(rng.integers(1, 4)), 2))
    spots = np.vstack([spots, spots * (-1, 1)])
    size, dotted = scene.pitch * rng.uniform(0.035, 0.09), rng.random() < 0.7
    dark, light = np.percentile(picture[::8, ::8], [3, 97], axis=(0, 1))
    for index in np.argwhere((scene.kinds == Kind.BLACK) | (scene.kinds == Kind.WHITE)):
        centre = index - FIELD_MARGIN + scene.offsets[tuple(index)]
        colour = light if scene.kinds[tuple(index)] == Kind.BLACK else dark
        for turns in np.flatnonzero(rng.random(4) < 0.55):
            pixels = _through(scene.planes[1], centre + spots @ turning(turns * np.pi / 2))
            for first, second in zip(*np.split(pixels, 2), strict=True):
                if dotted:
                    disc(picture, first, size, colour)
                    disc(picture, second, size, colour)
                else:
                    line(picture, [first, second], colour, size)
    return blur(picture, 0.6)


def _decoded(scene: Scene) -> Array:
    return np.asarray(cv2.imdecode(scene.file, cv2.IMREAD_COLOR))


def reader_sample(rng: Rng, scene: Scene) -> Sample:
    """A window at any quarter turn, mirrored or not, on a grid that is a little off."""
    last = WINDOW_CELLS - 1
    middle = _through(np.linalg.inv(scene.planes[1]), np.full(2, SCENE_PIXELS / 2))
    reach = max(0.5, SCENE_PIXELS / scene.pitch / 2 - 2.2)
    centre = np.clip(
        pick(rng, list(scene.focus)) + rng.normal(0, 1.1, 2), middle - reach, middle + reach
    )
    centre = np.rint(centre - last / 2) + last / 2
    symmetry = np.rint(turning(rng.integers(4) * np.pi / 2)) * (pick(rng, [-1, 1]), 1)
    error = pick(rng, [0.4, 0.4, 1, 1, 2.2])
    bend = (turning(rng.normal(0, 0.015 * error)) + rng.normal(0, 0.012 * error, (2, 2))) @ symmetry
    # A grid of half the pitch cuts a tile with a cross into what could pass for four tiles.
    halved = scene.pitch > 50 and rng.random() < 0.05
    bend *= rng.uniform(0.42, 0.58) if halved else 1
    slip = np.clip(rng.normal(0, 0.055 * error, 2), -0.24, 0.24)
    to_table = _affine(bend, centre + slip) @ _affine(np.eye(2), np.full(2, -last / 2))
    height = rng.uniform(0.3, 1)
    to_picture = (scene.planes[0] * (1 - height) + scene.planes[1] * height) @ to_table
    size = WINDOW_CELLS * CELL_PIXELS + 2 * MARGIN_PIXELS
    scribbled = rng.random() < 0.05 and scene.kinds.max() < Kind.ONE_PAWN
    window = cv2.warpPerspective(
        _scribbled(rng, _decoded(scene), scene) if scribbled else _decoded(scene),
        to_picture @ window_to_cells(0, last),
        (size, size),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    own = np.stack(np.meshgrid(np.arange(WINDOW_CELLS), np.arange(last, -1, -1)), axis=-1)
    cells = np.rint((own - last / 2) @ symmetry.T + centre)
    index = tuple(np.moveaxis(np.clip(cells + FIELD_MARGIN, 0, FIELD - 1).astype(int), -1, 0))
    pixels = _through(scene.planes[1], cells + scene.offsets[index])
    in_view = (np.abs(pixels - SCENE_PIXELS / 2) < SCENE_PIXELS / 2 - 0.35 * scene.pitch).all(-1)
    bits = np.argmax(SIDE_STEPS @ symmetry.T @ SIDE_STEPS.T, axis=1)
    offsets = _through(np.linalg.inv(to_picture), pixels) - own
    kinds, ruled = np.where(in_view, scene.kinds[index], UNLABELLED), scene.ruled[index]
    if halved:
        kinds = np.full_like(kinds, UNLABELLED if Kind.COVERED in scene.kinds else Kind.EMPTY)
        ruled = np.full_like(ruled, UNLABELLED)
    return (
        prepare(_relit(rng, window)),
        kinds.astype(np.int64),
        np.where(scribbled, UNLABELLED, scene.strokes[index] >> bits[:, None, None] & 1).astype(
            np.float32
        ),
        np.moveaxis(offsets, -1, 0).astype(np.float32),
        ruled.astype(np.float32),
    )


def finder_sample(rng: Rng, scene: Scene) -> Sample:
    """A shrunk crop; the answers at each point; how much the heat, and the rest, count there."""
    pitch = spread(rng, 12.5, 44) if rng.random() < 0.85 else scene.pitch
    size = min(max(round(SCENE_PIXELS * pitch / scene.pitch), FINDER_PIXELS * 3 // 4), SCENE_PIXELS)
    scale = size / SCENE_PIXELS
    picture = _scribbled(rng, _decoded(scene), scene) if rng.random() < 0.08 else _decoded(scene)
    picture = cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA)
    symmetry = np.rint(turning(rng.integers(4) * np.pi / 2)) * (pick(rng, [-1, 1]), 1)
    slip = np.rint(rng.uniform(-0.5, 0.5, 2) * abs(size - FINDER_PIXELS))
    shift = np.rint((FINDER_PIXELS - 1) / 2 - symmetry @ np.full(2, (size - 1) / 2) + slip)
    crop = _affine(symmetry, shift)
    picture = cv2.warpAffine(
        picture, crop[:2], (FINDER_PIXELS,) * 2, borderMode=cv2.BORDER_REPLICATE
    )
    shrink = _affine(np.eye(2) * scale, np.full(2, (scale - 1) / 2))
    if rng.random() < 0.1:
        picture = _recoloured(rng, picture)
    return prepare(_relit(rng, picture)), *_finder_answers(scene, crop @ shrink)


def _marks(scene: Scene) -> tuple[Array, Array, Array]:
    """For each thing to find: its centre and two axis ends in the scene's picture, whether it
    is a ruled cell and not a tile, and whether it must be found."""
    index = np.nonzero((scene.kinds != Kind.COVERED) & ((scene.kinds != 0) | (scene.ruled != 0)))
    kinds = np.concatenate([scene.kinds[index], np.ones(len(scene.loose))])
    ruled = np.concatenate([scene.ruled[index], np.zeros(len(scene.loose))])
    centres = np.vstack(
        [np.transpose(index) - FIELD_MARGIN + scene.offsets[index], scene.loose[:, :2]]
    )
    angles = np.concatenate([np.zeros(len(index[0])), scene.loose[:, 2]])
    arms = np.exp(1j * angles)[:, None] * np.array([0, 1, 1j])
    points = centres[:, None] + np.stack([arms.real, arms.imag], axis=-1)
    empty = kinds == Kind.EMPTY
    pixels = np.where(empty[:, None, None], *(_through(plane, points) for plane in scene.planes))
    whole = (
        np.abs(pixels[:, 0] - SCENE_PIXELS / 2).max(axis=1) < SCENE_PIXELS / 2 - 0.3 * scene.pitch
    )
    return pixels, empty, whole & np.where(empty, ruled == 1, kinds != UNLABELLED)


def _finder_answers(scene: Scene, to_crop: Array) -> tuple[Array, Array, Array]:
    side = FINDER_PIXELS // FINDER_STRIDE
    answers = np.zeros((FINDER_CHANNELS, side, side), np.float32)
    heat_weight, weight = np.ones((2, side, side), np.float32), np.zeros((side, side), np.float32)
    pixels, empty, needed = _marks(scene)
    points = _through(to_crop, pixels) @ np.array([1, 1j])
    in_crop = np.abs(points[:, 0] - FINDER_PIXELS * (0.5 + 0.5j)) < 0.75 * FINDER_PIXELS
    if not in_crop.any():
        return answers, heat_weight, weight
    points, empty, needed = points[in_crop], empty[in_crop], needed[in_crop]
    axes = points[:, 1:] - points[:, :1]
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
