"""Flecks look like dark tiles, and most of all when the tiles beside them have moved."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.grid import Grid
from models.channels import Kind
from models.synthetic.effects import sun_patch
from models.synthetic.film import Stop
from models.synthetic.tables import terrazzo
from referee.pieces import Cell
from tests.vision.test_watcher import MORE, TILES
from tests.vision.tiles.test_weighing import compared, seen
from tests.watched import Table
from vision.cells import around
from vision.frames import Frame
from vision.motion.arms import Reach
from vision.motion.gate import MotionGate
from vision.tiles.beliefs import Beliefs
from vision.tiles.comparing import EarlierPictures
from vision.tiles.table_pattern import TablePattern
from vision.tiles.updating import Updater

[NEXT] = MORE.keys() - TILES.keys()


def flecked(seed):
    table = Table({})
    table.spread_cloth(seed, terrazzo)
    table.shoot.lay(TILES)
    return table.shoot, Grid(table.room.stage.view.plane(0.2))


def picture_of(shoot):
    return list(shoot.wait(0.1))[-1]


def look_at(shoot):
    return MotionGate(Frame(picture_of(shoot), 0)).look()


def learnt(seed):
    (shoot, grid), memory = flecked(seed), Beliefs()
    memory.absorb(dict.fromkeys(TILES, seen(-12)), TILES, TILES)
    updater = Updater(memory, None)
    updater.learn_table(look_at(shoot), grid)
    return shoot, grid, memory, updater


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("stacks", [TILES, MORE], ids=["flecks", "tile"])
def test_a_likely_tile_is_none_where_the_table_still_shows_under_another_lamp(stacks, seed):
    shoot, grid, memory, updater = learnt(seed)
    shoot.lay(stacks)
    shoot.switch_lamp()
    likely = {NEXT: seen(-3, over=Kind.BLACK)}
    updater.update(look_at(shoot), grid, likely, {NEXT: compared(9, Kind.BLACK)}, {NEXT})
    assert memory.occupied == stacks.keys()


def test_a_cell_is_not_covered_where_the_table_shows_its_own_pattern():
    shoot, grid, memory, updater = learnt(0)
    memory.absorb({NEXT: seen(-12)}, [NEXT], [NEXT])
    shoot.switch_lamp()
    updater.update(look_at(shoot), grid, {NEXT: seen(0).hidden()}, {}, set())
    assert (memory.occupied, memory.hidden) == (TILES.keys(), set())


def test_a_white_tile_that_is_lifted_off_dark_flecks_has_not_become_a_black_one():
    shoot, grid, memory, updater = learnt(0)
    memory.absorb({NEXT: seen(-12)}, [NEXT], [NEXT])
    likely = {NEXT: seen(-3, over=Kind.BLACK)}
    handled = updater.update(look_at(shoot), grid, likely, {NEXT: compared(9, Kind.BLACK)}, {NEXT})
    assert (memory.occupied, handled) == (TILES.keys(), {NEXT})


@pytest.mark.parametrize("seed", range(3))
def test_tiles_that_are_dragged_over_flecks_are_the_same_tiles(seed):
    (shoot, grid), earlier = flecked(seed), EarlierPictures(None)
    earlier.remember(picture_of(shoot), grid, ())
    shoot.drag(np.array([0.3, -0.2]), 0.1)
    dragged = Grid(grid.homography @ shoot.pose)
    found = earlier.compare(picture_of(shoot), dragged, around(TILES))
    assert max(found[cell].changed for cell in TILES) < 0


@pytest.mark.parametrize("seed", [3, 4])
def test_a_first_tile_is_seen_though_the_sun_comes_out_with_it(seed):
    table, cell = Table({}, wide=True), Cell(2, 2)
    table.spread_cloth(seed, terrazzo)
    table.after()
    shoot = table.shoot

    def lay():
        rng = np.random.default_rng(seed)
        shoot.effects.append(sun_patch(rng, shoot.pixel(cell), shoot.tile_pixels))
        shoot.lay({cell: TILES[cell]})

    assert len(table.after(shoot.visit(table.south, [Stop(cell, 0.25, lay)])).pieces) == 1


def test_a_tile_that_an_arm_plainly_brought_is_one_though_the_same_shadow_lies_across_it():
    (shoot, grid), memory = flecked(0), Beliefs()
    memory.absorb(dict.fromkeys(TILES, seen(-12)), TILES, TILES)
    updater, look = Updater(memory, None), look_at(shoot)
    updater.learn_table(look, grid)
    look = replace(look, reaches=(Reach(1, 1, 1, ~look.thumbnail.blank(), 0, 0),))
    likely = {NEXT: seen(-3, over=Kind.BLACK)}
    updater.update(look, grid, likely, {NEXT: compared(9, Kind.BLACK)}, {NEXT})
    assert memory.occupied == MORE.keys()


@pytest.mark.parametrize("blank", [False, True])
def test_the_edge_of_a_shadow_is_not_the_tables_own_pattern(blank):
    flecks = cv2.resize(np.random.default_rng(0).uniform(170, 200, (40, 40, 3)), (160, 160))
    shade, grid = np.ones((160, 160, 1)), Grid.square((80, 80), 48, 0)
    shade[:76] = 0.35
    pattern = TablePattern((flecks * shade).astype(np.uint8), grid, ())
    if blank:
        flecks[56:104, 56:104] = 185
    assert pattern.shows((flecks * shade).astype(np.uint8), grid, Cell(0, 0)) != blank
