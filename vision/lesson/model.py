"""What was learnt of the owner's tiles. It stands on pixels alone, so it outlives the networks."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from models.channels import CELL_PIXELS, KINDS, MARGIN_PIXELS, OFFSET, STROKES, Kind
from models.inference import Floats
from referee.pieces import STEPS
from vision.frames import Picture

FACE_PIXELS = 24
FACE_CELLS = 0.94
PLAIN_STROKE_LOGIT = 3
MID_GREY = 105
SIDE_ROWS = 11
SIDE_FEATURES = SIDE_ROWS * FACE_PIXELS * 3 + 3


@dataclass(frozen=True, eq=False)
class StrokeJudge:
    """A network of one hidden layer that says whether a face's north side has a stroke."""

    hidden: Floats
    """A row for each feature, and a last one of biases; `output` likewise."""
    output: Floats

    def activity(self, sides: Floats) -> Floats:
        return np.asarray(np.maximum(sides @ self.hidden[:-1] + self.hidden[-1], 0))

    def logits(self, sides: Floats) -> Floats:
        return np.asarray(self.activity(sides) @ self.output[:-1] + self.output[-1])


@dataclass(frozen=True, eq=False)
class Lesson:
    colours: Floats
    """3 by 3: it turns the tiles' two colours into black and white."""
    judge: StrokeJudge | None
    """None where the shipped reader knows the strokes."""

    def recolour(self, picture: Picture) -> Picture:
        return np.asarray(cv2.transform(picture, self.colours))

    def read(self, window: Picture, reader: Callable[[Picture], Floats]) -> Floats:
        """The reader's answers for a straightened window of the owner's tiles."""
        window = self.recolour(window)
        answers = reader(window)
        if self.judge is None:
            return answers
        rows, columns = np.indices(answers.shape[1:])
        right, up = answers[OFFSET]
        centres = np.stack([columns + right, rows - up], axis=-1).reshape(-1, 2)
        softened = soften(window)
        faces = np.array([cut_face(softened, centre) for centre in centres])
        strokes = self.judge.logits(describe_sides(faces))
        # Strange marks can make the reader deny that a tile is one, so it is shown plain ones.
        flat = answers[KINDS].argmax(axis=0).ravel() <= Kind.WHITE
        for index in np.flatnonzero(flat & (strokes.max(axis=1) > PLAIN_STROKE_LOGIT)):
            _repaint(window, centres[index], faces[index], strokes[index] > 0)
        answers = reader(window)
        answers[STROKES] = strokes.T.reshape(4, *rows.shape)
        return answers


def _centre_pixel(cell: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.asarray(MARGIN_PIXELS + (cell + 0.5) * CELL_PIXELS - 0.5)


def _repaint(
    window: Picture, cell: NDArray[np.floating], face: Picture, strokes: NDArray[np.bool_]
) -> None:
    def pixel(right: float, up: float) -> list[int]:
        return list(np.rint(_centre_pixel(cell + np.array([right, -up]))).astype(int).tolist())

    body = np.median(face[2:-2, 2:-2], axis=(0, 1))
    ink = 2 * face.mean() + 60 if body.mean() < MID_GREY else body.mean() / 4
    cv2.rectangle(window, pixel(-0.41, 0.41), pixel(0.41, -0.41), body.tolist(), cv2.FILLED)
    for step in np.array(list(STEPS.values()))[strokes]:
        cv2.line(window, pixel(*step * 0.14), pixel(*step * 0.34), [ink] * 3, 4, cv2.LINE_AA)


def soften(window: Picture) -> Picture:
    return np.asarray(cv2.GaussianBlur(window, (0, 0), 0.8))


def cut_face(
    window: Picture, cell: NDArray[np.floating], bend: NDArray[np.floating] | None = None
) -> Picture:
    """`cell` counts right and down from the window's first; `bend` distorts the cut a little."""
    step = (np.eye(2) if bend is None else bend) * FACE_CELLS * CELL_PIXELS / FACE_PIXELS
    centre = _centre_pixel(cell)
    placing = np.column_stack([step, centre - step @ np.full(2, (FACE_PIXELS - 1) / 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(
        cv2.warpAffine(
            window, placing, (FACE_PIXELS,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
    )


def describe_sides(faces: NDArray[np.floating] | Picture) -> Floats:
    """Each side of each face, turned north and set against the face's own colour."""
    light = np.log(faces.astype(np.float32) + 25)
    body = np.median(light[:, 2:-2:2, 2:-2:2], axis=(1, 2), keepdims=True)
    contrast = np.tanh(3 * (light - body))
    sides = [np.rot90(contrast, turns, axes=(1, 2))[:, :SIDE_ROWS] for turns in range(4)]
    shade = np.repeat(2 * (body[:, 0] - np.log(140)), 4, axis=1)
    return np.concatenate(
        [np.stack(sides, axis=1).reshape(len(faces), 4, -1), shade], axis=2, dtype=np.float32
    )
