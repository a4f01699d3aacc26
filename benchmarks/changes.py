"""How often the comparer misses a change, or sees one that is not there; and the sifter."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from models.channels import CHANGED, KINDS_NOW, Kind, no_piece_in
from models.inference import WEIGHTS, load_network
from models.training.pairs import comparer_sample
from models.training.sequences import Sequence, make_littered, make_sequence

SEED, WINDOWS = 51, 6


def _what_happened(changed: bool, now: int, before: int) -> str:
    if not changed:
        return "nothing changed"
    if min(now, before) >= Kind.ONE_PAWN:
        return "a stack grew or shrank"
    if max(now, before) >= Kind.ONE_PAWN:
        return "a pawn came or went"
    return "a tile was turned or swapped" if now == before else "a tile came or went"


def measure(sequences: list[Sequence], folder: Path = WEIGHTS) -> dict[str, tuple[int, int, int]]:
    """For each happening: its cells, those judged wrongly, and those taken for the wrong kind."""
    network, rng = load_network(folder / "comparer.onnx"), np.random.default_rng(SEED)
    cells, misjudged, mistaken = Counter[str](), Counter[str](), Counter[str]()
    for sequence in sequences * WINDOWS:
        planes, changed, now, before = comparer_sample(rng, sequence)
        answers = network(planes)
        kinds = np.minimum(answers[KINDS_NOW].argmax(axis=0), Kind.ONE_PAWN)
        for at in map(
            tuple, np.argwhere((changed >= 0) & (np.maximum(now, before) < Kind.COVERED))
        ):
            happening = _what_happened(changed[at], now[at], before[at])
            cells[happening] += 1
            misjudged[happening] += int((answers[CHANGED][at] > 0) != changed[at])
            mistaken[happening] += int(changed[at] and kinds[at] != min(now[at], Kind.ONE_PAWN))
    return {name: (cells[name], misjudged[name], mistaken[name]) for name in sorted(cells)}


def taken_for_cover(sequences: list[Sequence], folder: Path = WEIGHTS) -> dict[str, list[bool]]:
    """For each cell that was in view and has changed: whether it is judged to hold no piece."""
    network, rng = load_network(folder / "sifter.onnx"), np.random.default_rng(SEED)
    judged: dict[str, list[bool]] = {"cover": [], "a piece or the table": []}
    for sequence in sequences * WINDOWS:
        planes, changed, now, before = comparer_sample(rng, sequence)
        things, came = no_piece_in(network(planes)) > 0, (changed == 1) & (before != Kind.COVERED)
        judged["cover"] += things[came & (now == Kind.COVERED)].tolist()
        judged["a piece or the table"] += things[came & (now != Kind.COVERED)].tolist()
    return judged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=WEIGHTS, help="of the network")
    parser.add_argument("--scenes", type=int, default=200)
    options = parser.parse_args()
    sequences = [make_sequence(SEED, number, held_out=True) for number in range(options.scenes)]
    for name, (cells, misjudged, mistaken) in measure(sequences, options.folder).items():
        print(
            f"{name}: {cells} cells, {misjudged / cells:.2%} misjudged, "
            f"{mistaken / cells:.2%} taken for the wrong kind"
        )
    littered = [make_littered(SEED, number, held_out=True) for number in range(options.scenes)]
    for name, judged in taken_for_cover(littered, options.folder).items():
        print(f"among things, {name}: {len(judged)} cells, {np.mean(judged):.1%} taken for cover")


if __name__ == "__main__":
    main()
