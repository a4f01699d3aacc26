from dataclasses import replace

import cv2
import numpy as np
import pytest

from models.channels import FINDER_PITCH, HEAT, KINDS, LOG_PITCH, Kind
from models.inference import WEIGHTS, load_network
from models.synthetic import spares
from models.synthetic.paint import turning
from models.training import subjects
from models.training.labels import (
    FIELD_MARGIN,
    TILE_SHARE,
    UNLABELLED,
    LaidTable,
    lattice,
    targets,
    through,
)
from models.training.samples import decoy_sample, finder_sample, own_frame_sample, reader_sample
from models.training.scenes import SCENE_PIXELS, Hardship, make_scene
from referee.pieces import Cell, Colour, Sides, Tile
from tests.rooms import clear_room

TILES = (Kind.BLACK, Kind.WHITE)
STACKS = {Cell(2, 2): [Tile(Colour.WHITE, Sides.N)]}


def table_of(stage, played, beside=()):
    cover = np.zeros(stage.view.shape, np.float32)
    return LaidTable(stage, STACKS, played, list(beside), cover, other_game=False)


@pytest.mark.parametrize("maker", subjects.SHARES, ids=lambda maker: maker.__name__)
def test_every_subject_gives_finite_samples_under_every_hardship(maker):
    scene, rng = make_scene(3, 0, maker, set(Hardship)), np.random.default_rng(0)
    for sample in (finder_sample, reader_sample, own_frame_sample):
        assert all(np.isfinite(part).all() for part in sample(rng, scene))


def test_a_tile_on_a_roomy_grid_is_labelled_with_its_own_centre_size_and_angle():
    rng, room = clear_room((5, 5), printed=True)
    stage = replace(room.stage, tile_width=0.6)
    slab = replace(stage.lay(rng, STACKS)[0], at=(2.15, 1.9), angle=0.3)
    table = table_of(stage, [slab])
    found = targets(table)
    (frame,) = found.frames[found.kinds == Kind.WHITE]
    from_picture = np.linalg.inv(stage.view.plane(stage.design.thickness * 0.6))
    centre, side = through(from_picture @ frame, np.array([(0, 0), (TILE_SHARE, 0)]))
    assert centre == pytest.approx(slab.at, abs=1e-3)
    assert side - centre == pytest.approx(0.6 * turning(0.3)[:, 0], abs=1e-3)
    assert (found.kinds == Kind.EMPTY).sum() == 24
    offset = lattice(table).offsets[2 + FIELD_MARGIN, 2 + FIELD_MARGIN]
    assert offset == pytest.approx((0.15, -0.1), abs=1e-3)


def test_the_finder_is_taught_smaller_tiles_than_cells_on_a_roomy_grid():
    scene = make_scene(3, 1, subjects.roomy_grid, set())
    _, answers, _, _ = finder_sample(np.random.default_rng(0), scene)
    tile, cell = (np.median(answers[LOG_PITCH][heat > 0.8]) for heat in answers[HEAT])
    assert scene.tile_width < 0.85 and 10 < np.exp(tile) * FINDER_PITCH < 50
    assert np.exp(tile - cell) == pytest.approx(scene.tile_width / TILE_SHARE, rel=0.1)


@pytest.mark.parametrize(("hand", "flat"), [(spares.standing_hand, 0), (spares.lying_hand, 1)])
def test_spare_tiles_are_to_be_found_only_if_they_lie_flat(hand, flat):
    rng, room = clear_room((9, 9))
    beside = hand(rng, room.stage, np.array([4.0, 6.0]), 0.0)
    found = targets(table_of(room.stage, room.stage.lay(rng, STACKS), beside))
    assert np.isin(found.kinds, TILES).sum() == 1 + flat * len(beside)


def test_a_head_hides_cells_which_are_then_covered_and_not_to_be_found():
    clear, leant = (make_scene(3, 2, subjects.tidy_maze, each) for each in (set(), {Hardship.HEAD}))
    on_map = (slice(FIELD_MARGIN, FIELD_MARGIN + 7),) * 2
    assert Kind.COVERED not in clear.lattices[0].kinds
    assert Kind.COVERED in leant.lattices[0].kinds[on_map]
    assert Kind.EMPTY not in leant.lattices[0].kinds[on_map]
    assert leant.targets.needed.sum() < clear.targets.needed.sum()


def test_tiles_snapped_across_lines_have_a_lattice_of_their_own_which_is_not_ruled():
    own, printed = make_scene(3, 0, subjects.snapped_across_lines, set()).lattices
    assert np.isin(own.kinds, TILES).any() and 1 not in own.ruled
    assert printed.pitch > 1.09 * own.pitch and (printed.ruled == 1).sum() in (25, 49)


def test_a_checked_cloth_is_no_grid():
    def bare_cloth(rng, pitch, design):
        return replace(subjects.checked_cloth(rng, pitch, design), mat=None)

    for number in range(4):
        scene = make_scene(3, number, bare_cloth, set())
        assert Kind.EMPTY not in scene.targets.kinds
        assert not any(each.ruled.any() for each in scene.lattices)


@pytest.mark.parametrize("maker", [subjects.other_board, subjects.other_tiles])
def test_other_games_are_labelled_empty(maker):
    assert not make_scene(3, 0, maker, set()).lattices[0].kinds.any()


def test_a_decoy_is_a_window_about_what_the_finder_takes_for_a_tile():
    rng, room = clear_room((5, 5), (SCENE_PIXELS, SCENE_PIXELS))
    picture = room.photograph(rng, {Cell(1, 2): [Tile(Colour.WHITE, Sides.N | Sides.E)]})
    scene = replace(make_scene(3, 0), file=cv2.imencode(".png", picture)[1])
    reader, read = load_network(WEIGHTS / "reader.onnx"), []
    for _ in range(10):
        window, kinds, *_ = decoy_sample(rng, scene, side=1)
        assert kinds.tolist() == [[Kind.EMPTY]]
        read.append(reader(window)[KINDS].argmax())
    assert read.count(Kind.WHITE) >= 7


@pytest.mark.parametrize(("degrees", "strokes"), [(5, Sides.E.value), (40, UNLABELLED)])
def test_a_wall_is_labelled_on_its_tiles_cell_and_its_strokes_only_if_it_lies_square(
    degrees, strokes
):
    rng, room = clear_room((5, 5))
    stacks = {Cell(2, 2): [Tile(Colour.BLACK, Sides.N), Tile(Colour.WHITE, Sides.E)]}
    floor, wall = room.stage.lay(rng, stacks)
    wall = replace(wall, at=(2.2, 1.8), angle=floor.angle + np.radians(degrees))
    labelled = lattice(replace(table_of(room.stage, [floor, wall]), stacks=stacks))
    index = (2 + FIELD_MARGIN, 2 + FIELD_MARGIN)
    assert (labelled.kinds[index], labelled.strokes[index]) == (Kind.WHITE, strokes)
    assert (labelled.kinds != Kind.EMPTY).sum() == 1
