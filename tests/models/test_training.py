import sys
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.arbiter import hear_game, train_anew
from benchmarks.stills import random_stacks
from models import inference
from models.channels import (
    ARBITER_PLANES,
    COMPARER_CHANNELS,
    FINDER_CHANNELS,
    READER_CHANNELS,
    TABLE,
    UNCHANGED,
    face_of,
    prepare,
    prepare_pair,
    prepare_tile,
)
from tests.rooms import clear_room

torch = pytest.importorskip("torch", reason="training needs the train extra")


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
    for name in ("finder.onnx", "reader.onnx", "comparer.onnx", "sifter.onnx", "magnifier.onnx"):
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()
    monkeypatch.setattr(inference, "WEIGHTS", tmp_path / "first")
    assert inference.run_finder(np.zeros((64, 96, 3), np.uint8)).shape == (FINDER_CHANNELS, 16, 24)
    assert inference.run_reader(np.zeros((80, 176, 3), np.uint8)).shape == (READER_CHANNELS, 1, 3)
    window = np.zeros((80, 176, 3), np.uint8)
    assert inference.run_comparer(window, window, (1, 0)).shape == (COMPARER_CHANNELS, 1, 3)
    tile = prepare_tile(face_of(window[:, :80]), np.zeros(4), np.zeros(3))
    assert inference.run_magnifier([tile] * 5).shape == (5, 4)


@pytest.mark.parametrize("name", ["finder", "reader", "comparer", "sifter", "magnifier", "arbiter"])
def test_each_checkpoint_answers_as_the_shipped_network_does(name):
    from models.training import arbiter, recipes, train

    recipe = arbiter.recipe(hear_game, 1) if name == "arbiter" else getattr(recipes, name.upper())
    network = train.restored(recipe, inference.WEIGHTS / f"{name}.pt")
    now, before = np.random.default_rng(0).integers(0, 256, (2, 128, 128, 3), np.uint8)
    pair = prepare_pair(now, before, (0.3, -0.5))
    tiles = [prepare_tile(face_of(each), (3, -1, 0, 5), (1, 0, 0)) for each in (now, before)]
    others = {"comparer": pair, "sifter": pair, "magnifier": np.transpose(tiles)}
    others["arbiter"] = np.random.default_rng(0).random((ARBITER_PLANES, 4, 9), np.float32)
    planes = others.get(name, prepare(now))
    shipped = inference.load_network(inference.WEIGHTS / f"{name}.onnx")(planes)
    answers = network.eval()(torch.from_numpy(planes[None]))[0].detach().numpy()
    assert answers == pytest.approx(shipped, abs=1e-3)


def test_training_goes_on_from_the_checkpoint_beside_a_shipped_network(tmp_path, monkeypatch):
    from models.training import __main__, scene_cache

    monkeypatch.setattr(scene_cache, "SHELF_SCENES", 4)
    shipped = inference.WEIGHTS / "finder.onnx"
    options = ["--only=finder", f"--start={shipped}", "--shelves=1", "--steps=4"]
    folders = [f"--work={tmp_path}", f"--output={tmp_path}"]
    monkeypatch.setattr(sys, "argv", ["training", *options, *folders])
    __main__.main()
    rng, room = clear_room((5, 5), (192, 192))
    planes = prepare(room.photograph(rng, random_stacks(rng, 5, 5)))
    before, after = (
        inference.load_network(file)(planes).ravel() for file in (shipped, tmp_path / "finder.onnx")
    )
    assert (before != after).any() and np.corrcoef(before, after)[0, 1] > 0.98


def test_a_held_run_stays_nearer_to_its_first_answers(tmp_path, monkeypatch):
    from models.training import recipes, scene_cache, train

    monkeypatch.setattr(scene_cache, "SHELF_SCENES", 4)
    monkeypatch.setattr(train, "WARM_UP_STEPS", 1)
    monkeypatch.setattr(train, "HELD_RATE", train.GOING_ON_RATE)
    recipe = replace(recipes.COMPARER, shelves=1, steps=24, batch=4)
    start = inference.WEIGHTS / "comparer.pt"
    scenes, rng = scene_cache.load_shelf(tmp_path, recipe.draw, 2, 0), np.random.default_rng(0)
    planes = torch.from_numpy(np.stack([recipe.sample(rng, scene)[0] for scene in scenes * 4]))
    first = train.restored(recipe, start).eval()(planes)
    free, held = (
        (train.train(recipe, tmp_path, 2, start, hold).eval()(planes) - first).abs().mean()
        for hold in (False, True)
    )
    assert 0 < held < 0.9 * free


def test_the_arbiter_learns_from_a_filmed_game(tmp_path, monkeypatch):
    from models.training import arbiter, scene_cache

    monkeypatch.setattr(scene_cache, "SHELF_SCENES", 1)
    monkeypatch.setattr(arbiter, "STEPS", 300)
    train_anew(1, tmp_path, tmp_path)
    ((planes, truth),) = scene_cache.load_shelf(tmp_path, hear_game, 2, 0)
    logits = inference.load_network(tmp_path / "arbiter.onnx")(planes).mean(axis=0)
    found = np.pad(logits, ((0, 1), (0, 0))).argmax(axis=0)
    assert np.mean((found == truth)[truth != UNCHANGED]) > 0.8


def test_the_magnifier_keeps_apart_the_tables_of_one_sample():
    from models.training.close_up_samples import magnifier_sample
    from models.training.close_ups import make_close_ups

    planes, _ = magnifier_sample(np.random.default_rng(1), make_close_ups(2, 0))
    network, first = (
        inference.load_network(inference.WEIGHTS / "magnifier.onnx"),
        planes[TABLE, 0] == 0,
    )
    assert 1 < first.sum() < len(first)
    assert network(planes)[..., first] == pytest.approx(network(planes[..., first]), abs=1e-3)
