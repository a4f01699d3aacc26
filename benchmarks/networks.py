"""Each network alone, on each kind of hard scene, with strokes and tables never trained on."""

import argparse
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
COLUMNS = (
    *("misread", "misread alone", "pawn missed", "phantom", "cover as empty"),
    *("not found", "false mark", "size off"),
)
FEWEST = 20
STRONG_LOGIT = 0.4
FLAT, PAWNS = (Kind.BLACK, Kind.WHITE), (Kind.ONE_PAWN, Kind.TWO_PAWNS, Kind.THREE_PAWNS)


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


def reader_faults(answers: Floats, sample: Sample) -> dict[str, Array]:
    """For each sort of fault, whether it befell each cell that it could befall."""
    _, kinds, strokes, _, _ = sample
    read = answers[KINDS].argmax(axis=0)
    wrong_strokes = ((answers[STROKES] > 0) != strokes).any(axis=0) & (strokes[0] != UNLABELLED)
    return {
        "misread": ((read != kinds) | wrong_strokes)[np.isin(kinds, FLAT)],
        "pawn missed": ~np.isin(read, PAWNS)[np.isin(kinds, PAWNS)],
        "phantom": np.isin(read, FLAT + PAWNS)[np.isin(kinds, (Kind.EMPTY, Kind.COVERED))],
        "cover as empty": (read == Kind.EMPTY)[kinds == Kind.COVERED],
    }


def finder_faults(answers: Floats, sample: Sample) -> dict[str, Array]:
    """Whether each tile was missed; whether the crop has a strong false mark; each size's error."""
    _, wanted, counted, _ = sample
    heat, truth, near = answers[HEAT][0], wanted[HEAT][0], np.ones((3, 3), np.uint8)
    marked = (heat > np.log(FAINTEST / (1 - FAINTEST))) & (heat > answers[HEAT][1])
    centres = (truth > 0.8) & (truth == cv2.dilate(truth, near))
    found = cv2.dilate(marked.astype(np.uint8), near) > 0
    false = (
        (heat > STRONG_LOGIT) & (heat == cv2.dilate(heat, near)) & (truth < 0.02) & (counted[0] > 0)
    )
    return {
        "not found": ~found[centres],
        "false mark": false.any(keepdims=True),
        "size off": np.abs(answers[LOG_PITCH] - wanted[LOG_PITCH])[centres & found],
    }


def measure(scenes: list[Scene], weights: Path = WEIGHTS) -> dict[str, float]:
    """The mean of each of COLUMNS, where the scenes hold enough to measure."""
    finder, reader = (load_network(weights / f"{name}.onnx") for name in ("finder", "reader"))
    rng = np.random.default_rng(SEED)
    faults: dict[str, list[float]] = {column: [] for column in COLUMNS}
    for scene in scenes * CROPS:
        window, own, crop = (
            sample(rng, scene) for sample in (reader_sample, own_frame_sample, finder_sample)
        )
        found = reader_faults(reader(window[0]), window) | finder_faults(finder(crop[0]), crop)
        found["misread alone"] = reader_faults(reader(own[0]), own)["misread"]
        for column, fault in found.items():
            faults[column] += fault.ravel().tolist()
    return {name: float(np.mean(each)) for name, each in faults.items() if len(each) >= FEWEST}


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
