import json
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from gemji.cameras import picture_files
from gemji.cli import main
from gemji.config import calibration
from gemji.errors import BadInput
from tests.chessboards import TrueLens

SAMPLES = Path(__file__).parents[2] / "samples"
CORNERS = ["100,100", "400,100", "400,400", "100,400"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("table.png", np.zeros((480, 640, 3), np.uint8))
    return tmp_path


@pytest.fixture(scope="module")
def chessboards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chessboards")
    photographs = TrueLens(330, "barrel").photographs()
    for number, picture in enumerate([*photographs, np.rot90(photographs[0])]):
        cv2.imwrite(str(folder / f"{number}.jpg"), picture)
    return folder


def test_a_lens_is_fitted_saved_and_forgotten(chessboards, capsys):
    assert calibration.load_lens() is None
    assert main(["calibrate", "lens", str(chessboards), "--corners", "6 X 9", "--json"]) == 0
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert report["fx"] == calibration.load_lens().fx == pytest.approx(330, rel=0.005)
    assert report["pictures"] == 7
    assert report["rms"] < 0.2
    assert "7.jpg" in err
    assert main(["calibrate", "reset", "lens"]) == 0
    assert calibration.load_lens() is None


@pytest.mark.parametrize("typed", [CORNERS, ["(100,", "400) (400, 100);100,100", "400.0,400"]])
def test_corners_are_saved_however_typed(typed):
    assert main(["calibrate", "corners", "table.png", *typed]) == 0
    grid = calibration.load_corners().grid(cv2.imread("table.png"))
    assert grid.to_picture((0, 0)) == pytest.approx((130, 370))
    assert main(["calibrate", "reset"]) == 0
    assert calibration.load_corners() is None


def test_corners_are_in_the_pixels_of_the_file_even_when_it_is_read_reduced(monkeypatch):
    monkeypatch.setattr(picture_files, "LONGEST_SIDE_PIXELS", 320)
    assert main(["calibrate", "corners", "table.png", *CORNERS]) == 0
    assert calibration.load_corners().width == 640


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["lens", "table.png"], "shows in 0 of"),
        (["lens", "gone.jpg"], "no file gone.jpg"),
        (["lens", "table.png", "--corners", "nine"], "such as 9x6"),
        (["lens", "table.png", "--corners", "1x6"], "3 to 50"),
        (["corners", "table.png", *CORNERS[:3]], "four corners"),
        (["corners", "table.png", *CORNERS[:3], "nan,4"], "four corners"),
        (["corners", "table.png", *CORNERS[:3], "100,900"], "outside the picture"),
        (["corners", "table.png", *CORNERS, "--cells", "0x5"], "1 to 10"),
        (["reset", "settings"], "lens or corners"),
    ],
)
def test_bad_input_gets_one_line_and_keeps_what_was_saved(capsys, arguments, said):
    for name in ("lens", "corners"):
        shutil.copy(SAMPLES / f"{name}-1.json", f"{name}.json")
    assert main(["calibrate", *arguments]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert said in err
    assert calibration.load_lens().fx == 330.2
    assert calibration.load_corners().pixels[1] == (400, 100)


def test_a_newer_format_is_refused_untouched(home, capsys):
    (home / "corners.json").write_text('{"format": 2}')
    assert main(["calibrate", "corners", "table.png", *CORNERS]) == 2
    assert "corners.json is in format 2" in capsys.readouterr().err
    assert (home / "corners.json").read_text() == '{"format": 2}'
    with pytest.raises(BadInput, match="format 2"):
        calibration.load_corners()


@pytest.mark.parametrize("name", ["lens", "corners"])
@pytest.mark.parametrize("wrong", [None, "x", -1, float("nan"), float("inf"), [], [[1]]])
def test_any_damaged_field_is_refused_with_its_cure(home, name, wrong):
    sample = json.loads((SAMPLES / f"{name}-1.json").read_text())
    for field in sample.keys() - {"format"}:
        (home / f"{name}.json").write_text(json.dumps(sample | {field: wrong}))
        with pytest.raises(BadInput, match=f"reset {name}"):
            getattr(calibration, f"load_{name}")()
