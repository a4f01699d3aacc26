import numpy as np
import pytest

from calibration.grid import USUAL_FOCAL, Grid
from models.channels import upright
from models.synthetic.view import CameraView

LEANS = [(east, north) for a, b in [(1, 2), (2, 1)] for east in (a, -a) for north in (b, -b)]


@pytest.mark.parametrize("lean", LEANS)
def test_the_comparer_is_shown_every_pawn_leaning_one_way(lean):
    window = np.zeros((5, 5))
    window[2 - lean[1], 2 + lean[0]] = 1
    assert np.argwhere(upright(window, lean)).tolist() == [[4, 3]]


@pytest.mark.parametrize("lean", LEANS)
def test_its_answers_go_back_to_their_own_cells(lean):
    cells = np.arange(24).reshape(2, 3, 4)
    assert (upright(upright(cells, lean), lean, back=True) == cells).all()


@pytest.mark.parametrize("azimuth", range(0, 360, 50))
def test_the_grid_tells_which_way_pawns_lean(azimuth):
    view = CameraView(800, 600, 60, (3, 3), 20, np.radians(30), np.radians(azimuth), 0.4)
    told = complex(*Grid(view.plane()).lean((4, 2), view.shape))
    assert abs(np.angle(told / complex(*(np.array((4, 2)) - view.eye[:2])), deg=True)) < 10


@pytest.mark.parametrize("degrees", [0, 20, 40])
def test_the_grid_tells_where_a_camera_with_a_usual_lens_is(degrees):
    view = CameraView(800, 600, 800 * USUAL_FOCAL / 20, (3, 3), 20, np.radians(degrees), 1, 0.4)
    assert Grid(view.plane()).eye(view.shape) == pytest.approx(view.eye, abs=0.1)
