"""Shows the magnifier a few close-ups together, turned and marred anew each time."""

import numpy as np

from models.channels import TABLE, prepare_tile
from models.synthetic.paint import Array, Rng, blur, line, pick, spread
from models.training.close_ups import CloseUps
from models.training.samples import Sample

TILES, TOGETHER = 12, (1, 2, 3, 4, 5, 7, 9, 9)
"""In a sample, and from one picture."""
AT_A_LOSS, READERS_ERROR = 0.2, 0.8
"""The share of pictures of which the reader is to make little, and a spread of its logits."""
AS_A_WORD = 0.3
"""The share of lines across a tile that the reader is to take for its logo."""
SCRATCHED, EDGELESS = 0.1, 0.1
"""Shares of the faces, and of the pictures."""
_MIDDLE = np.s_[9:-9, 9:-9]


def magnifier_sample(rng: Rng, pictures: list[CloseUps]) -> Sample:
    """Some tiles from each of several pictures: a game's first tile has no others beside it."""
    tiles, truth = list[Array](), list[Array]()
    while room := TILES - len(tiles):
        seen = _shown_anew(rng, pick(rng, pictures))
        unsurest = np.argsort(rng.normal(np.abs(seen.read).min(axis=1), 3))
        table = len(tiles)
        for index in unsurest[: min(room, pick(rng, TOGETHER))]:
            tiles.append(prepare_tile(seen.faces[index], seen.read[index], seen.settings[index]))
            tiles[-1][:, TABLE] = table
            truth.append(seen.strokes[index])
    return np.transpose(tiles), np.transpose(truth).astype(np.float32)


def _shown_anew(rng: Rng, tiles: CloseUps) -> CloseUps:
    """Real tiles will suit the reader less well than drawn ones, so it is not to be leant on."""
    turns = int(rng.integers(4))
    faces, sides = np.rot90(tiles.faces, -turns, axes=(1, 2)), np.roll(range(4), turns)
    if rng.random() < 0.5:
        faces, sides = faces[:, :, ::-1], sides[[0, 3, 2, 1]]
    trust = rng.uniform(0, 0.5) if rng.random() < AT_A_LOSS else 1
    read = np.array([_or_a_word(rng, each) for each in tiles.read[:, sides]])
    read = rng.normal(read.clip(-10, 10) * trust, READERS_ERROR)
    if rng.random() < EDGELESS:
        faces = np.array([_edgeless(rng, face) for face in faces])
    marred = np.array([_scratched(rng, face) for face in faces])
    return CloseUps(marred, tiles.strokes[:, sides], read, tiles.settings)


def _or_a_word(rng: Rng, read: Array) -> Array:
    """The reader can take two facing strokes, of a shape that is new to it, for a logo."""
    if (read > 0).tolist() in ([True, False] * 2, [False, True] * 2) and rng.random() < AS_A_WORD:
        return np.where(read > 0, rng.uniform(-8, 0), read)
    return read


def _scratched(rng: Rng, face: Array) -> Array:
    if rng.random() > SCRATCHED:
        return face
    scratch = np.zeros(face.shape, np.uint8)
    line(scratch, rng.uniform(0, len(face), (2, 2)), (255,) * 3, rng.uniform(1, 3))
    mark = blur(scratch / np.float32(255), 0.8) * rng.normal(0, 3 * spread(rng, 1, 8))
    return np.asarray(np.clip(face + mark + rng.random(), 0, 255), np.uint8)


def _edgeless(rng: Rng, face: Array) -> Array:
    """As when tiles lie tight together, or on their own colour."""
    middle = face[_MIDDLE].astype(np.float32)
    colour, noise = np.median(middle, axis=(0, 1)), np.median(np.abs(np.diff(middle, axis=0)))
    plain = rng.normal(colour, noise, face.shape)
    plain[_MIDDLE] = middle
    return np.asarray(np.rint(plain).clip(0, 255), np.uint8)
