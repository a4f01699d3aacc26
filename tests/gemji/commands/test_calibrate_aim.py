import cv2
import numpy as np
import pytest

from gemji.cameras import Source, Stall
from gemji.cli import main
from gemji.setup import aiming
from referee.pieces import Cell, Extent
from tests.printed_kits import cut_tiles, lay, photograph
from vision.frames import Frame

CELLS = list(Extent(Cell(0, 0), 5, 5))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def table():
    return lay({cell: cut_tiles()[5 * n][n % 2] for n, cell in enumerate(CELLS[:12])})


def test_a_picture_gets_its_advice(table, capsys):
    cv2.imwrite("table.jpg", photograph(*table, shift=(500, 0))[0])
    assert main(["calibrate", "table.jpg"]) == 0
    heading, advice = capsys.readouterr().out.splitlines()
    assert int(heading.split()[-3]) == pytest.approx(64, abs=2)
    assert "cut off, or nearly, at the right" in advice


def test_a_live_view_is_followed_until_it_stays_good(table, capsys, monkeypatch):
    good = photograph(*table)[0][120:600, 320:960]
    views = [good * 0, good * 0, good, good * 0, good, good, good, good * 0]
    frames = [Frame(view, 2 * n + after) for n, view in enumerate(views) for after in (0, 1)]

    class Camera(Source):
        label, live = "the test camera", True

        def __iter__(self):
            return iter([Stall(0, 0, "Plug it in."), *frames])

        def close(self):
            pass

    monkeypatch.setattr("gemji.commands.calibrate.open_source", lambda name, **options: Camera())
    assert main(["calibrate"]) == 0
    lines = capsys.readouterr().out.splitlines()
    advice = [line.split(".")[0] for line in lines if line.startswith("-")]
    assert advice == ["- Plug it in", *["- Too dark", "- The view is good"] * 2]
    assert lines[-1].startswith("Ready")


def test_a_saved_view_takes_corners_that_are_then_used(table, capsys):
    picture, grid = photograph(*table, tilt=15)
    cv2.imwrite("camera.png", picture)
    assert main(["calibrate", "camera.png", "--save", "view.png"]) == 0
    assert np.array_equal(cv2.imread("view.png"), picture)
    assert main(["calibrate", "camera.png", "--save", "view.png"]) == 2
    outer = grid.to_picture([(-0.5, -0.5), (-0.5, 4.5), (4.5, 4.5), (4.5, -0.5)])
    assert main(["calibrate", "corners", "view.png", *(f"{x:.0f},{y:.0f}" for x, y in outer)]) == 0
    capsys.readouterr()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("vision.still.find_marks", lambda *given: iter(()))
        assert main(["calibrate", "camera.png"]) == 0
    assert "Tiles seen: 12" in capsys.readouterr().out


def test_glances_pause_between_pictures_and_pass_stalls_on():
    stall = Stall(9, 1, "Gone.")
    frames = [Frame(number, number / 2) for number in range(7)]
    assert list(aiming.glances([*frames, stall])) == [2, 5, stall]
    assert list(aiming.glances(frames[1:3])) == [1]
