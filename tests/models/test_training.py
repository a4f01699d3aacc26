import sys

import numpy as np
import pytest

from models import inference
from models.channels import FINDER_CHANNELS, READER_CHANNELS

pytest.importorskip("torch", reason="training needs the train extra")


def test_the_training_command_makes_the_same_runnable_networks_from_the_same_seed(
    tmp_path, monkeypatch
):
    from models.training import __main__, scene_cache

    monkeypatch.setattr(scene_cache, "SHELF_SCENES", 4)
    for output in ("first", "second"):
        options = [
            "--shelves=1",
            "--steps=4",
            f"--work={tmp_path}",
            f"--output={tmp_path / output}",
        ]
        monkeypatch.setattr(sys, "argv", ["training", *options])
        __main__.main()
    for name in ("finder.onnx", "reader.onnx"):
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()
    monkeypatch.setattr(inference, "WEIGHTS", tmp_path / "first")
    assert inference.run_finder(np.zeros((64, 96, 3), np.uint8)).shape == (FINDER_CHANNELS, 16, 24)
    assert inference.run_reader(np.zeros((80, 176, 3), np.uint8)).shape == (READER_CHANNELS, 1, 3)
