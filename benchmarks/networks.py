"""Each network alone, on each kind of hard scene, with strokes and tables never trained on."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from models.channels import HEAT, KINDS, LOG_PITCH, STROKES, Kind
from models.inference import WEIGHTS, Floats, load_network
from models.synthetic.paint import Array
from models.training.labels import UNLABELLED
from models.training.samples import Sample, finder_sample, own_frame_sample, reader_sample
from models.training.scenes import Hardship, Scene, make_scene
from models.training.subjects import SHARES, tidy_maze, tidy_roots
from vision.tiles.detector import FAINTEST

SEED = 2027
CROPS = 4
"""Of each sort, from each scene."""
COLUMNS = ("misread", "phantom", "own frame", "not found", "false mark", "size off")


def kinds_of_scene(count: int) -> Iterator[tuple[str, list[Scene]]]:
    for row, maker in enumerate(SHARES):
        scenes = [make_scene(SEED + row, n, maker, set(), held_out=True) for n in range(count)]
        yield maker.__name__.replace("_", " "), scenes
    for row, hardship in enumerate(Hardship, len(SHARES)):
        scenes = [
            make_scene(SEED + row, n, (tidy_roots, tidy_maze)[n % 2], {hardship}, held_out=True)
            for n in range(count)
        ]
        yield hardship.value, scenes


def _is_piece(kinds: Array) -> Array:
    return np.asarray((kinds > Kind.EMPTY) & (kinds < Kind.COVERED))


def reader_faults(answers: Floats, sample: Sample) -> tuple[Array, Array]:
    """Whether each piece was misread, and whether each empty or covered cell was read as one."""
    _, kinds, strokes, _, _ = sample
    read = answers[KINDS].argmax(axis=0)
    wrong_strokes = ((answers[STROKES] > 0) != strokes).any(axis=0) & (strokes[0] != UNLABELLED)
    wrong = np.where(
        kinds >= Kind.ONE_PAWN,
        (read < Kind.ONE_PAWN) | (read == Kind.COVERED),
        (read != kinds) | wrong_strokes,
    )
    return wrong[_is_piece(kinds)], _is_piece(read)[np.isin(kinds, (Kind.EMPTY, Kind.COVERED))]


def finder_faults(answers: Floats, sample: Sample) -> tuple[Array, Array, Array]:
    """Whether each tile was missed; whether the crop has a false tile; each size's error."""
    _, wanted, counted, _ = sample
    heat, truth, near = answers[HEAT][0], wanted[HEAT][0], np.ones((3, 3), np.uint8)
    marked = (heat > np.log(FAINTEST / (1 - FAINTEST))) & (heat > answers[HEAT][1])
    centres = (truth > 0.8) & (truth == cv2.dilate(truth, near))
    found = cv2.dilate(marked.astype(np.uint8), near) > 0
    false = marked & (heat == cv2.dilate(heat, near)) & (truth < 0.02) & (counted[0] > 0)
    size_error = np.abs(answers[LOG_PITCH] - wanted[LOG_PITCH])
    return ~found[centres], false.any(keepdims=True), size_error[centres & found]


def measure(scenes: list[Scene], weights: Path) -> dict[str, float]:
    """The mean of each of COLUMNS, where the scenes hold anything to measure."""
    finder, reader = (load_network(weights / f"{name}.onnx") for name in ("finder", "reader"))
    rng = np.random.default_rng(SEED)
    sums: dict[str, float] = dict.fromkeys(COLUMNS, 0)
    counts: Counter[str] = Counter()
    for scene in scenes * CROPS:
        window, own, crop = (
            sample(rng, scene) for sample in (reader_sample, own_frame_sample, finder_sample)
        )
        faults = (
            *reader_faults(reader(window[0]), window),
            reader_faults(reader(own[0]), own)[0],
            *finder_faults(finder(crop[0]), crop),
        )
        for column, fault in zip(COLUMNS, faults, strict=True):
            sums[column] += fault.sum()
            counts[column] += fault.size
    return {column: sums[column] / count for column, count in counts.items() if count}


def table_row(name: str, scenes: list[Scene], folders: list[Path]) -> str:
    results = [measure(scenes, folder) for folder in folders]
    cells = [
        " → ".join(f"{100 * each[column]:.1f}" for each in results if column in each)
        for column in COLUMNS
    ]
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=50, help="of each kind")
    parser.add_argument(
        "weights", nargs="*", type=Path, default=[WEIGHTS], help="folders of networks to compare"
    )
    options = parser.parse_args()
    cv2.setNumThreads(1)
    print(f"| per cent | {' | '.join(COLUMNS)} |")
    for name, scenes in kinds_of_scene(options.scenes):
        print(table_row(name, scenes, options.weights), flush=True)


if __name__ == "__main__":
    main()
