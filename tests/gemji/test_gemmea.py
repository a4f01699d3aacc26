"""Gemmea through the commands."""

import json
from pathlib import Path

import pytest

from benchmarks.gemmea import sample_film
from gemji.cli import main
from gemji.config.game_options import load_corrections
from gemji.config.paths import options_file
from gemji.kits import make_pdf
from gemji.live.options import plan, with_corrections
from referee.events import to_event
from referee.following.registry import setups

SAMPLE = Path(__file__).parents[1] / "samples" / "gemmea-1.toml"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


def rulings(events):
    kinds = ("move", "illegal", "restored", "result", "undone", "notice")
    keys = ("type", "player", "move", "rule", "winner")
    return [[event.get(key) for key in keys] for event in events if event["type"] in kinds]


def test_the_sample_game_is_refereed_whole_and_from_a_torn_log_unasked():
    touches, log = sample_film.script().touches, Path("game.jsonl")
    played = rulings(to_event(verdict) for touch in touches for verdict in touch.verdicts)
    assert {"illegal", "restored", "result"} <= {kind for kind, *_ in played}
    assert main(["demo", "--game", "gemmea", "--batch", "--log", str(log)]) == 0
    lines = log.read_text().splitlines()
    assert rulings(map(json.loads, lines)) == played
    log.write_text("\n".join(lines[:-4])[:-9])
    assert main(["watch", str(sample_film.FILM), "--batch", "--resume", "--log", str(log)]) == 0
    assert rulings(map(json.loads, log.read_text().splitlines())) == played
    assert main(["check", str(log)]) == 1


def test_the_facts_can_be_corrected_for_the_kit_the_camera_and_typed_games(capsys):
    Path("game.txt").write_text("game: gemmea\n1. k1-k4 via 1b k2 k3\n")
    plain = make_pdf("gemmea", "a4")
    assert main(["kit", "gemmea", "--facts"]) == main(["check", "game.txt"]) == 0
    assert load_corrections("gemmea") == {}
    options_file("gemmea").write_text(
        options_file("gemmea").read_text().replace("j16n i15n", "K2N i15n")
    )
    assert main(["kit", "gemmea", "--facts"]) == 0
    assert main(["check", "game.txt"]) == 1
    said = capsys.readouterr().out
    assert "corrects: walls" in said and "lies across a wall" in said
    assert make_pdf("gemmea", "a4") != plain
    assert setups(with_corrections(plan()).choices)[-1].options["walls"].startswith("k2n ")


def test_the_first_format_is_still_read():
    options_file("gemmea").parent.mkdir()
    options_file("gemmea").write_bytes(SAMPLE.read_bytes())
    assert load_corrections("gemmea").keys() == {"rails"}
    assert "k4e-p9s k3e-q9s" in load_corrections("gemmea")["rails"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("format = 2", "format 2"),
        ("walls = j16n", "not valid TOML"),
        ("wall = 'j16n'", "'wall'"),
        ("walls = [1]", "as text"),
        ("rails = 'i12w-l9s'", "'i12w-l9s'"),
    ],
)
def test_a_faulty_file_gets_one_line_and_holds_up_no_other_game(capsys, content, said):
    options_file("gemmea").parent.mkdir()
    options_file("gemmea").write_text(content)
    assert main(["kit", "gemmea"]) == main(["kit", "gemmea", "--facts"]) == 2
    assert [said in line for line in capsys.readouterr().err.splitlines()] == [True, True]
    assert options_file("gemmea").read_text() == content
    assert with_corrections(plan(game="roots")).choices.options == {}
