"""Learns the owner's tiles from pictures of known layouts, with numpy alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.grid import Grid
from models.inference import Floats
from referee.pieces import BLANK, Colour, Sides, Tile, extent_of
from vision.frames import Picture
from vision.lesson.layouts import Example
from vision.lesson.model import (
    FACE_PIXELS,
    SIDE_FEATURES,
    Lesson,
    StrokeJudge,
    cut_face,
    describe_sides,
    soften,
)
from vision.still import SURE
from vision.tiles.cell_reader import read_cells, straighten
from vision.tiles.find_board import refitted

TILE_GREYS = {Colour.BLACK: 0.22, Colour.WHITE: 1.0}
"""As shares of the light that the lighter tile gives."""
CUTS_PER_TILE, CUTS_OF_TABLE = 260, 16
HIDDEN_UNITS = 48
STEPS, BATCH, RATE, DECAY = 1500, 128, 0.004, 0.05
SLIPS = ((0, 0), (0.06, 0.03), (-0.03, 0.06), (-0.05, -0.05))
"""A check reads each tile on grids that are this far off, in cells, and from two sides."""


@dataclass(frozen=True)
class Outcome:
    lesson: Lesson
    before: float
    after: float
    """Like `before`: the share of tiles read surely and rightly in the last example."""


def teach(examples: Sequence[Example], current: Lesson | None = None) -> Outcome:
    """Learns from all the examples but the last, and is checked on that."""
    *studied, unseen = examples
    lesson = Lesson(_colours(studied), None)
    studied = [_trued(example, lesson) for example in studied]
    if min(accuracy(example, lesson) for example in studied) < 1:
        lesson = replace(lesson, judge=_train(*_practice_sides(studied, lesson)))
    unseen = _trued(unseen, lesson)
    return Outcome(lesson, accuracy(unseen, current), accuracy(unseen, lesson))


def accuracy(example: Example, lesson: Lesson | None) -> float:
    right = []
    for turns, (across, up) in enumerate(SLIPS):
        grid = Grid(example.grid.homography @ np.array([[1, 0, across], [0, 1, up], [0, 0, 1]]))
        seen = read_cells(example.picture, grid, extent_of(example.layout, 1), (turns,), lesson)
        right += [
            cell in seen and seen[cell].piece == tile and seen[cell].confidence >= SURE
            for cell, tile in example.layout.items()
        ]
    return float(np.mean(right))


def _trued(example: Example, lesson: Lesson) -> Example:
    seen = read_cells(example.picture, example.grid, extent_of(example.layout, 1), lesson=lesson)
    return replace(
        example, grid=refitted(example.grid, {c: seen[c] for c in example.layout if c in seen})
    )


def _window(example: Example) -> tuple[Picture, dict[tuple[int, int], Tile | None]]:
    """The straightened layout with the table around it, and each cell counted from its top left."""
    extent = extent_of(example.layout, ring=1)
    left, top = extent.corner.shifted(0, extent.rows - 1)
    cells = {(cell.column - left, top - cell.row): example.layout.get(cell) for cell in extent}
    return soften(straighten(example.picture, example.grid, extent)), cells


def _colours(examples: Sequence[Example]) -> Floats:
    """The least change of colour after which the blanks are black and white."""
    bodies: dict[Colour, list[np.ndarray]] = {colour: [] for colour in Colour}
    for example in examples:
        window, faces = _window(example)
        for cell, tile in faces.items():
            if tile and not tile.strokes:
                bodies[tile.colour].append(cut_face(window, np.array(cell))[3:-3, 3:-3])
    seen = np.array([np.median(np.reshape(bodies[colour], (-1, 3)), axis=0) for colour in Colour]).T
    wanted = np.outer(np.ones(3), [TILE_GREYS[colour] * seen.max() for colour in Colour])
    # Two greys differ by noise alone, which must not be blown up into a difference of colour.
    damping = np.eye(2) * (0.08 * seen.max()) ** 2
    change = (wanted - seen) @ np.linalg.inv(seen.T @ seen + damping) @ seen.T
    return np.asarray(np.eye(3) + change, np.float32)


def _practice_sides(examples: Sequence[Example], lesson: Lesson) -> tuple[Floats, Floats]:
    """Each tile cut out many times: a little off, blurred, and in other light."""
    rng, cuts, answers = np.random.default_rng(0), [], []
    for example in examples:
        window, faces = _window(example)
        blurs = [
            lesson.recolour(np.asarray(cv2.GaussianBlur(window, (0, 0), sigma)))
            for sigma in (0.1, 0.1, 0.8, 1.3)
        ]
        for cell, tile in faces.items():
            strokes = tile.strokes if tile else BLANK
            for index in range(CUTS_PER_TILE if tile else CUTS_OF_TABLE):
                bend = np.eye(2) * rng.normal(1, 0.04) + rng.normal(0, 0.035, (2, 2))
                cuts.append(
                    cut_face(blurs[index % len(blurs)], cell + rng.normal(0, 0.035, 2), bend)
                )
                answers.append([side in strokes for side in Sides])
    count, ramp = len(cuts), np.linspace(-1, 1, FACE_PIXELS)
    across, down, gain, hue = (
        rng.normal(0, 1, (count, 1, 1, channels)) for channels in (1, 1, 1, 3)
    )
    light = np.exp(
        0.08 * (across * ramp[:, None] + down * ramp[:, None, None]) + 0.3 * gain + 0.07 * hue
    )
    glare = rng.exponential(10, (count, 1, 1, 1))
    relit = np.clip(np.array(cuts) * light + glare + rng.normal(0, 3, np.shape(cuts)), 0, 255)
    return describe_sides(relit).reshape(-1, SIDE_FEATURES), np.array(answers, np.float32).ravel()


def _train(sides: Floats, answers: Floats) -> StrokeJudge:
    """Adam with weight decay, on cross-entropy."""
    rng = np.random.default_rng(0)
    judge = StrokeJudge(
        rng.normal(0, 0.03, (SIDE_FEATURES + 1, HIDDEN_UNITS)).astype(np.float32),
        rng.normal(0, 0.1, HIDDEN_UNITS + 1).astype(np.float32),
    )
    weights = (judge.hidden, judge.output)
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for step in range(1, STEPS + 1):
        chosen = rng.integers(len(sides), size=BATCH)
        batch = sides[chosen] * rng.uniform(0.6, 1.25, (BATCH, 1)).astype(np.float32)
        error = (0.5 + 0.5 * np.tanh(judge.logits(batch) / 2) - answers[chosen]) / BATCH
        activity = judge.activity(batch)
        blame = np.outer(error, judge.output[:-1]) * (activity > 0)
        slopes = (
            np.vstack([batch.T @ blame, blame.sum(axis=0)]),
            np.append(error @ activity, error.sum()),
        )
        rate = RATE * min(step / 50, 1 - step / STEPS)
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weight -= rate * (mean / (np.sqrt(square) + 1e-7) + DECAY * weight)
    return judge
