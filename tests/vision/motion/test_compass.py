from dataclasses import replace

import numpy as np
import pytest

from calibration.grid import degrees_apart
from referee.pieces import Cell, Colour, Sides, Tile
from tests.vision.motion.test_steadying import MORE
from tests.watched import Table
from vision.motion.compass import Compass

LAID = MORE | {Cell(2, 3): [Tile(Colour.BLACK, Sides.S)]}


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_player_keeps_their_bearing_when_the_camera_is_put_back_turned(degrees):
    table = Table(MORE)
    shoot = table.shoot
    [before] = table.after(shoot.reach(table.south, [Cell(2, 3)], LAID)).arms
    table.boards(shoot.blackout(3))
    shoot.aim_anew(replace(shoot.stage.view, roll=shoot.stage.view.roll + np.radians(degrees)))
    assert degrees_apart(table.after(seconds=3).north, table.first.north) < 2
    [after] = table.after(shoot.reach(shoot.reseated(table.south), [Cell(2, 3)], MORE)).arms
    assert degrees_apart(before.bearing, after.bearing) < 25


@pytest.mark.parametrize(("layout", "all_moved"), [(0, False), (1, True)])
def test_but_not_when_the_game_is_turned_by_hand_or_is_another(layout, all_moved):
    compass = Compass()
    compass.note(0, 10, all_moved=False)
    compass.note(layout, 100, all_moved)
    assert compass.in_the_room(180) == 180
