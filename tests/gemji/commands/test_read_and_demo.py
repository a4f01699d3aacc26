import json
import wave

import cv2
import pytest

from benchmarks.refereeing import read_log
from gemji.cli import main
from referee.pieces import Cell, Colour, Sides, Standing, Tile
from tests.rooms import clear_room


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))


@pytest.fixture
def photo(tmp_path):
    rng, room = clear_room((3, 3))
    stacks = {Cell(x, y): [Tile(Colour.BLACK, Sides(15))] for x in range(3) for y in range(3)}
    stacks[Cell(1, 1)].append(Tile(Colour.WHITE, Sides(15)))
    stacks[Cell(0, 0)].append(Standing(1))
    cv2.imwrite(str(path := tmp_path / "table.png"), room.photograph(rng, stacks))
    return str(path)


def test_json_holds_what_is_on_top_of_each_cell(photo, capsys):
    assert main(["read", "--json", photo]) == 0
    line = json.loads(capsys.readouterr().out)
    assert (line["file"], len(line["cells"]), line["unknown"]) == (photo, 9, [])
    assert (line["cells"]["b2"]["colour"], line["cells"]["b2"]["strokes"]) == ("white", "NESW")
    assert [cell["standing"] for cell in line["cells"].values() if "standing" in cell] == [1]


def test_people_get_a_drawn_board_and_a_picture(photo, tmp_path, capsys):
    assert main(["read", photo, "--draw", str(tmp_path / "out")]) == 0
    assert " 2 ━╋━─┼─━╋━" in capsys.readouterr().out
    assert (cv2.imread(str(tmp_path / "out/table.png.read.png")) != cv2.imread(photo)).mean() > 0.02


def test_a_bad_picture_is_named_and_the_others_are_still_read(photo, tmp_path, capsys):
    assert main(["read", "--json", str(tmp_path / "gone.jpg"), photo]) == 2
    out, err = capsys.readouterr()
    assert json.loads(out)["file"] == photo and "gone.jpg" in err and err.count("\n") == 1


def test_the_demo_finds_a_foul_and_a_winner_and_says_and_shows_them(tmp_path):
    log, said, screens = tmp_path / "game.jsonl", tmp_path / "said.wav", tmp_path / "screens"
    assert (
        main(
            ["demo", "--batch", f"--log={log}", f"--speaker=wav:{said}", f"--display=png:{screens}"]
        )
        == 0
    )
    events = [
        event
        for event in read_log(log)
        if event["type"] in ("move", "illegal", "restored", "result")
    ]
    assert [event["type"] for event in events] == [
        *["move"] * 11,
        "illegal",
        "restored",
        "move",
        "move",
        "result",
    ]
    assert (events[11]["move"], events[11]["rule"], events[-1]["winner"]) == ("c1 E", "mismatch", 1)
    with wave.open(str(said)) as sound:
        assert sound.getnframes() > 10 * sound.getframerate()
    assert len(list(screens.iterdir())) >= 15


def test_the_demo_names_the_games_that_it_has(capsys):
    assert main(["demo", "--game", "chess"]) == 2
    assert "roots" in capsys.readouterr().err
