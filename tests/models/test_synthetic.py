import cv2
import numpy as np
import pytest

from models.channels import CELL_PIXELS, MARGIN_PIXELS, Kind
from models.synthetic import strokes, tables
from models.training.samples import reader_sample
from models.training.scenes import make_scene
from models.training.subjects import tidy_maze
from referee.pieces import Cell, Colour, Sides, Tile
from tests.rooms import clear_room


def test_a_scene_depends_on_its_seed_and_number_alone():
    first, other, again = make_scene(1, 5), make_scene(1, 6), make_scene(1, 5)
    assert first.file.tobytes() == again.file.tobytes() != other.file.tobytes()


@pytest.mark.parametrize("families", [strokes, tables])
def test_what_is_held_out_is_never_trained_on(families):
    assert families.HELD_OUT and set(families.HELD_OUT).isdisjoint(families.TRAINED)


@pytest.mark.parametrize(
    "family", [*dict.fromkeys([*strokes.TRAINED, *strokes.HELD_OUT])], ids=lambda f: f.__name__
)
def test_every_family_draws_toward_the_north(family):
    for seed in range(5):
        mask = family(np.random.default_rng(seed)) > 127
        assert mask[:48].sum() > 40 and not mask[88:].any()


@pytest.mark.parametrize("side", list(Sides))
def test_a_stroke_is_drawn_on_the_side_that_it_names(side):
    rng, room = clear_room((1, 1))
    picture = room.photograph(rng, {Cell(0, 0): [Tile(Colour.BLACK, side)]})
    top = room.stage.design.thickness * room.stage.tile_width
    spots = room.stage.view.project(
        [(0.3 * x, 0.3 * y, top) for _, (x, y) in Cell(0, 0).neighbours()]
    )
    light = [picture[round(y), round(x)].mean() for x, y in spots]
    assert list(Sides)[np.argmax(light)] is side


def test_labels_turn_and_mirror_with_the_crop(monkeypatch):
    rng, room = clear_room((1, 1))
    monkeypatch.setattr("models.training.scenes.random_design", lambda *_: room.stage.design)
    monkeypatch.setattr("models.training.scenes.random_lighting", lambda _: room.stage.lighting)
    scene, agreeing = make_scene(1, 1, tidy_maze, set()), []
    for _ in range(12):
        window, kinds, faces, offsets, _ = reader_sample(rng, scene)
        light = cv2.blur(window[0], (3, 3))
        for row, column in np.argwhere((kinds == Kind.BLACK) & (faces[0] >= 0)):
            x, y = np.array([column, row]) + 0.5 + offsets[:, row, column] * (1, -1)
            for index, (_, (right, up)) in enumerate(Cell(0, 0).neighbours()):
                spot = np.rint(
                    np.array([y - 0.3 * up, x + 0.3 * right]) * CELL_PIXELS + MARGIN_PIXELS
                )
                agreeing.append(
                    (light[tuple(spot.astype(int))] > -0.1) == faces[index, row, column]
                )
    assert len(agreeing) > 100 and np.mean(agreeing) > 0.9
