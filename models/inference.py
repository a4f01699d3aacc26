"""The one place that runs the networks."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.channels import CHANGED, Lean, no_piece_in, prepare, prepare_pair, upright

Floats = NDArray[np.float32]
WEIGHTS = Path(__file__).parent


@cache
def load_network(file: Path) -> Callable[[Floats], Floats]:
    """It takes a prepared picture, and gives channels, rows and columns."""
    # Unless this is set before the import, onnxruntime reports to its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # One heap then serves the networks and the pictures.
    options.enable_cpu_mem_arena = False
    # The networks are small: more threads would only take cores from sound and the camera.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Windows come in many sizes, and a memory plan would be kept for each.
    options.enable_mem_pattern = False
    # A layer's output is then freed once it is read, and not kept for a later layer to fill.
    options.enable_mem_reuse = False
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(
        file.resolve(strict=True), options, providers=["CPUExecutionProvider"]
    )
    return lambda planes: np.asarray(session.run(["answers"], {"picture": planes[None]})[0][0])


def run_finder(picture: NDArray[Any]) -> Floats:
    """Channels, rows and columns, for a picture whose sides are multiples of 16."""
    return load_network(WEIGHTS / "finder.onnx")(prepare(picture))


def run_reader(window: NDArray[Any]) -> Floats:
    """Channels, rows and columns, for a straightened window of whole cells."""
    return load_network(WEIGHTS / "reader.onnx")(prepare(window))


def run_magnifier(tiles: Sequence[Floats]) -> Floats:
    """The four strokes of each of the prepared tiles, which lie on one table."""
    return np.asarray(load_network(WEIGHTS / "magnifier.onnx")(np.transpose(tiles))[-1].T)


def run_arbiter(planes: Floats) -> Floats:
    """Rows and columns."""
    return np.asarray(load_network(WEIGHTS / "arbiter.onnx")(planes).mean(axis=0))


def run_comparer(now: NDArray[Any], before: NDArray[Any], lean: Lean) -> Floats:
    """Channels, rows and columns, for two straightened windows of the same cells."""
    return compare_and_sift(now, before, lean, sift=False)[0]


def compare_and_sift(
    now: NDArray[Any], before: NDArray[Any], lean: Lean, sift: bool
) -> tuple[Floats, Floats]:
    """With the logit that what has come to each cell is no piece, if anything has changed."""
    planes = upright(prepare_pair(now, before, lean), lean)

    def run(file: str) -> Floats:
        return upright(load_network(WEIGHTS / file)(planes), lean, back=True)

    answers = run("comparer.onnx")
    if sift and answers[CHANGED].max() > 0:
        return answers, no_piece_in(run("sifter.onnx"))
    return answers, np.full_like(answers[CHANGED], -np.inf)
