"""What the magnifier adds to the reader, on tiles whose strokes the reader is unsure of."""

import argparse

import cv2
import numpy as np

from models.inference import run_magnifier
from models.training.close_ups import CloseUps, make_close_ups
from vision.tiles.cell_reading import SURE
from vision.tiles.magnifying import SURE_STROKE, together

SEED = 61


def measure(scenes: list[CloseUps]) -> dict[str, dict[str, float]]:
    """For each opinion, the shares of the tiles that are misread, in doubt, and wrong for sure."""
    faces, truth, read = (
        np.concatenate([getattr(scene, part) for scene in scenes])
        for part in ("faces", "strokes", "read")
    )
    unsure = np.abs(read).min(axis=1) < SURE_STROKE
    truth, read = truth[unsure], read[unsure]
    magnified = np.array(list(map(run_magnifier, faces[unsure])))
    both = together(read, magnified)
    shares = {}
    for name, logits in (("reader", read), ("magnifier", magnified), ("both", both)):
        wrong = ((logits > 0) != truth).any(axis=1)
        sure = np.prod(1 / (1 + np.exp(-np.abs(logits))), axis=1) >= SURE
        faults = {"misread": wrong, "in doubt": ~sure, "wrong for sure": wrong & sure}
        shares[name] = {fault: float(tiles.mean()) for fault, tiles in faults.items()}
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=100, help="of eight tables each")
    cv2.setNumThreads(1)
    scenes = [make_close_ups(SEED, n, held_out=True) for n in range(parser.parse_args().scenes)]
    for name, shares in measure(scenes).items():
        print(f"{name}: {', '.join(f'{share:.2%} {fault}' for fault, share in shares.items())}")


if __name__ == "__main__":
    main()
