import json

import pytest

from benchmarks.scripts import CALM, maze_script
from gemji.cli import main
from gemji.history.log_format import as_text
from referee.events import to_event
from referee.judging import judge_record
from referee.records import parse_record, record_text

SCRIPT = maze_script(3, CALM)
MOVES = [event["move"] for event in SCRIPT.events if event["type"] == "move"]


@pytest.fixture
def hint(tmp_path, capsys):
    def run(text, *options):
        (path := tmp_path / "game.txt").write_text(text)
        status = main(["hint", str(path), "--seconds", "0.02", *options])
        return status, *capsys.readouterr()

    return run


def as_log(record):
    events = [to_event(verdict) for _, verdict in judge_record(parse_record(record))]
    return as_text([events[0] | {"format": 1}, *events[1:]])


@pytest.mark.parametrize("played", [0, 3, 6, 15])
@pytest.mark.parametrize("form", [str, as_log])
def test_the_hint_is_a_legal_next_move(hint, played, form):
    status, out, err = hint(form(record_text(SCRIPT.setup, MOVES[:played])), "--json")
    assert (status, err) == (0, "")
    given = json.loads(out)
    longer = record_text(SCRIPT.setup, [*MOVES[:played], given["move"]])
    last = json.loads(as_log(longer).splitlines()[-1])
    assert (last["type"], last["move"], last["player"]) == ("move", given["move"], given["player"])


def test_a_logs_last_game_is_the_one_meant(hint):
    log = as_log("game: roots\nc3 NS") + as_log(record_text(SCRIPT.setup, []))
    assert hint(log)[:2] == (0, "Player 1: wall d4\n")


def test_an_illegal_line_is_skipped_with_a_warning(hint):
    status, out, err = hint(record_text(SCRIPT.setup, ["wall g1"]), "--json")
    assert (status, json.loads(out)["player"]) == (0, 1) and "line 5" in err


def test_roots_lists_what_fits(hint):
    assert json.loads(hint("game: roots\na1 NE", "--json")[1])["fits"]["one"] == ["b1 W", "a2 S"]
    assert "four  nowhere" in hint("game: roots\na1 SW\ndraw")[1]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (record_text(SCRIPT.setup, MOVES), [], "is over"),
        ("", [], "game"),
        ("game: maze\nwall d4", [], "map"),
        ("game: roots", ["--seconds", "nan"], "--seconds"),
        ("game: roots", ["--seconds", "-1"], "--seconds"),
    ],
    ids=["finished", "empty", "no map", "nan", "negative"],
)
def test_bad_input_gets_one_line(hint, text, options, cause):
    status, out, err = hint(text, *options)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err


def test_the_replay_of_a_finished_game_marks_its_turning_points(tmp_path, capsys):
    (path := tmp_path / "game.jsonl").write_text(as_log(record_text(SCRIPT.setup, MOVES)))
    assert main(["replay", str(path)]) == 0
    assert capsys.readouterr().out.count("A turning point. Better: ") == 3
