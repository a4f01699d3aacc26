import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from gemji.cli import main
from gemji.config import paths
from gemji.history import log_format, saved_games
from gemji.history.timeline import Timeline
from tests.served import MAZE, save_record

SAMPLE = Path(__file__).parents[2] / "samples" / "log-1.jsonl"
UNDONE = {"type": "undone", "player": 1, "move": "d3 ES", "steps": 1}
CORRECTED = {"type": "corrected", "facts": {"e5": "n"}}


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))


@pytest.fixture
def saved():
    paths.games_folder().mkdir(parents=True)
    return Path(shutil.copy(SAMPLE, paths.games_folder() / "00001-2026-12-25-roots.jsonl"))


def printed(capsys, *arguments):
    assert main(list(arguments)) == 0
    return capsys.readouterr().out


def test_the_list_has_players_date_and_result_and_outlives_damage(saved, capsys):
    save_record(MAZE, 2, ["Ana", ""])
    (paths.games_folder() / "00003-torn.jsonl").write_bytes(b"\xff\x00 nonsense")
    lines = [" ".join(line.split()) for line in printed(capsys, "games").splitlines()]
    assert lines == [
        "1 2026-12-25 03:07 Roots 13 moves Player 1 wins (Player 1, Player 2)",
        "2 2026-12-25 18:02 Maze 6 moves Unfinished (Ana, Player 2)",
        "3 0 moves Unreadable",
    ]
    assert json.loads(printed(capsys, "games", "--json").splitlines()[1])["moves"] == 6


@pytest.mark.parametrize("cut", [-2, None])
@pytest.mark.parametrize("more", [[], [UNDONE], [CORRECTED], [CORRECTED, UNDONE | {"steps": 2}]])
def test_the_quick_summary_agrees_with_the_rules(saved, cut, more):
    saved.write_text(
        log_format.as_text(log_format.read_games(SAMPLE)[0].events[:cut] + more) + '{"type": "mo'
    )
    history, summary = (
        Timeline.of(log_format.read_games(saved)[0]).history,
        saved_games.summary(saved),
    )
    assert summary.moves == len(history.moves)
    assert (summary.result == "Unfinished") == (history.position.result is None)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"])
def test_no_name_is_a_formula_in_a_spreadsheet(name, capsys):
    save_record("game: roots\nc3 NS\nend", names=[name, name])
    _, row = csv.reader(io.StringIO(printed(capsys, "games", "--csv")))
    assert row[3] == f"'{name.strip()}, {name.strip()}"
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in row)


def test_a_replay_shows_each_move_and_foul_with_its_board(saved, capsys):
    steps = printed(capsys, "replay", "1").strip().split("\n\n")
    assert len(steps) == 16
    assert steps[2].startswith("Player 2: b1 N is illegal (mismatch). A blank side")
    assert "[·]" in steps[2]
    assert steps[-1].startswith("Result: Player 1 wins")


def test_an_exported_record_is_judged_the_same(saved, tmp_path, capsys):
    save_record(MAZE, 2, ["game: roots", "x"])
    for number, legal in (("1", 13), ("2", 6)):
        printed(capsys, "export", number, "--output", str(record := tmp_path / f"{number}.TXT"))
        assert printed(capsys, "check", str(record)).endswith(f"{legal} legal, 0 illegal.\n")


def test_a_record_warns_that_it_cannot_hold_a_correction(saved, capsys):
    saved.write_text(saved.read_text() + log_format.as_text([CORRECTED]))
    assert main(["export"]) == 0
    said = capsys.readouterr()
    assert "# Corrected: e5 n" in said.out
    assert "cannot hold corrections" in said.err


def test_a_gif_has_a_frame_for_each_step(tmp_path, capsys):
    save_record("game: roots\nc3 NS\nc4 E\nc4 S")
    printed(capsys, "export", "-o", str(tmp_path / "game.gif"))
    assert Image.open(tmp_path / "game.gif").n_frames == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["replay", "9"], "no saved game 9"),
        (["replay", "missing.jsonl"], "Cannot read missing.jsonl"),
        (["replay", "--number", "2"], "games 1 to 1"),
        (["export", "-o", "game.pdf"], ".txt, .gif or .html"),
        (["export", "-o", "notes.txt"], "already there"),
    ],
)
def test_bad_input_gets_one_line(saved, arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("mine")
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err
    assert Path("notes.txt").read_text() == "mine"


def test_the_list_has_the_latest_names_and_a_foul_taken_back_costs_no_move():
    path = save_record(MAZE, names=["Ana", "Ben"])
    later = [{"type": "names", "names": ["Ben", "Cy"]}, UNDONE | {"steps": 0}]
    path.write_text(path.read_text() + log_format.as_text(later))
    summary = saved_games.summary(path)
    assert (summary.players, summary.moves) == (("Ben", "Cy"), 6)
