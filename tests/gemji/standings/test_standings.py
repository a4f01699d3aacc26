import json
import shutil
from pathlib import Path

import pytest

from gemji.cli import main
from gemji.config import paths
from gemji.history import log_format
from tests.served import save_record

SAMPLES = Path(__file__).parents[2] / "samples"
FIRST_WINS = "game: roots\nc3 NS\nresign\n"
TIED = "game: roots\nc3 NS\nc4 S\nend\n"
THIRD_RESIGNS = "game: roots\nplayers: 3\nc3 NS\nresign 3\n"


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path))


@pytest.fixture
def standings(capsys):
    def run(*arguments):
        assert main(["standings", "--json", *map(str, arguments)]) == 0
        rows = map(json.loads, capsys.readouterr().out.splitlines())
        return {row["name"]: row for row in rows}

    return run


def play(record, names, *more):
    number = len(log_format.saved_games(paths.games_folder())) + 1
    path = save_record(record, number, names.split(","))
    path.write_text(path.read_text() + log_format.as_text(more))
    return path


def records(rows):
    return [(name, row["games"], row["wins"], row["ties"]) for name, row in rows.items()]


def test_names_match_in_any_case_or_spacing_and_only_finished_games_count(standings):
    play(FIRST_WINS, "Mary Ann,Bo")
    play(FIRST_WINS, "BO,maryann")
    play(FIRST_WINS, " Mary  Ann,Bo")
    play(TIED, "Mary Ann,Bo")
    play("game: roots\nc3 NS\n", "Mary Ann,Cy")
    play(FIRST_WINS, "Bo,bo")
    rows = standings()
    assert records(rows) == [("Mary Ann", 4, 2, 1), ("Bo", 4, 1, 1)]
    assert rows["Bo"]["head_to_head"] == [
        {"name": "Mary Ann", "games": 4, "wins": 1, "ties": 1, "losses": 2}
    ]


def test_three_are_rated_by_their_places_and_each_game_has_its_own_rating(standings):
    play(THIRD_RESIGNS, "Ann,Bo,Cy")
    play("game: gemmea\nresign\n", "Ann,Cy")
    ratings = {
        (name, each["game"]): each["rating"]
        for name, row in standings().items()
        for each in row["by_game"]
    }
    assert ratings["Ann", "roots"] > ratings["Bo", "roots"] > ratings["Cy", "roots"]
    # By hand from Weng and Lin's update: two newcomers move by 2.635 of skill each.
    assert (ratings["Ann", "gemmea"], ratings["Cy", "gemmea"]) == (895, 1105)


def test_the_log_says_who_played_and_whether_the_result_stands(standings):
    play(FIRST_WINS, "Ann,Bo", {"type": "names", "names": ["Bo", "Ann"]})
    play(FIRST_WINS, "Ann,Bo", {"type": "undone", "player": 2, "move": "resign 2", "steps": 1})
    play(FIRST_WINS, "Cy,Bo", {"type": "solo", "player": 2, "level": "easy"})
    play(FIRST_WINS, ",Ann")
    assert records(standings()) == [("Bo", 1, 1, 0), ("Cy", 1, 1, 0), ("Ann", 2, 0, 0)]


def test_merges_last_follow_one_another_and_can_be_undone(standings):
    for name in ("Ann", "Annie", "Mum"):
        play(FIRST_WINS, f"{name},Bo")
    shutil.copy(SAMPLES / "names-1.json", paths.data_folder() / "names.json")
    assert records(standings())[0] == ("Ann", 2, 2, 0)
    standings("--merge", "ann", "MUM")
    assert records(standings()) == [("Mum", 3, 3, 0), ("Bo", 3, 0, 0)]
    assert records(standings("--split", "Ann"))[:2] == [("Ann", 2, 2, 0), ("Mum", 1, 1, 0)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("--merge Ann Zed", "Zed"), ("--merge Ann ANN", "already"), ("--split Bo", "not been merged")],
)
def test_a_merge_that_makes_no_sense_is_refused(capsys, arguments, cause):
    play(FIRST_WINS, "Ann,Bo")
    assert main(["standings", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not (paths.data_folder() / "names.json").exists()


def test_a_damaged_log_is_named_and_the_rest_are_counted(capsys):
    play(FIRST_WINS, "[red]Ann,Bo")
    bad = play(FIRST_WINS, "Ann,Bo", {"type": "result", "winner": 7})
    assert main(["standings"]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[1].split() == ["[red]Ann", "1", "1", "0"]
    assert err.count("\n") == 1 and bad.name in err


def test_named_logs_are_counted_in_place_of_the_saved_games(standings, tmp_path):
    log = tmp_path / "evening.jsonl"
    log.write_text(play(FIRST_WINS, "Ann,Bo").read_text() * 3)
    assert records(standings(log)) == [("Ann", 3, 3, 0), ("Bo", 3, 0, 0)]
