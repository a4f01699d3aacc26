"""The benchmarks' scorer, which every filmed test relies on."""

import pytest

from benchmarks.scoring import Due, score, score_games
from benchmarks.truth import read_truth, write_truth

GAME = [
    {"type": "move", "player": 1, "move": "c3 NE"},
    {"type": "move", "player": 2, "move": "c4 S"},
    {"type": "illegal", "move": "d3 NS", "rule": "mismatch"},
    {"type": "restored"},
    {"type": "move", "player": 1, "move": "draw"},
    {"type": "move", "player": 2, "move": "d3 W"},
    {"type": "result", "winner": 2},
]
DUE = [Due(event, 10.0 * index, 10.0 * index + 1) for index, event in enumerate(GAME)]
LOG = [{**due.event, "t": due.clear + 0.5} for due in DUE]


def renamed(log, old, new):
    names = str.maketrans(old, new)
    return [
        event | {"move": event["move"].translate(names)} if " " in event.get("move", "") else event
        for event in log
    ]


def changed(index, **fields):
    return [*LOG[:index], LOG[index] | fields, *LOG[index + 1 :]]


def test_a_right_log_is_flawless_from_any_side_and_any_cell():
    turned = {"c3 NE": "c3 ES", "c4 S": "d3 W", "d3 NS": "c2 EW", "d3 W": "c2 N"}
    quarter_turned = [
        e | {"move": turned[e["move"]]} if e.get("move") in turned else e for e in LOG
    ]
    for log in (LOG, renamed(LOG, "cd34", "za12"), quarter_turned):
        found = score([{"type": "game"}, *log], DUE)
        assert (str(found), found.delays, found.moves) == ("flawless", (0.5,) * 7, 4)


def test_a_mirrored_log_is_not():
    assert not score(renamed(LOG, "dEW", "bWE"), DUE).flawless


@pytest.mark.parametrize(
    ("log", "missed", "extra", "accusations"),
    [
        (LOG[1:], 1, 0, 0),
        ([*LOG[:3], *LOG[2:]], 0, 1, 1),
        ([*LOG, {"type": "undone", "t": 70}], 0, 1, 0),
        (changed(1, player=1), 1, 1, 0),
        (changed(1, move="c4 NS"), 1, 1, 0),
        (changed(1, t=9.9), 1, 1, 0),
        (changed(1, t=14.1), 1, 1, 0),
        (changed(2, rule="parity"), 1, 1, 1),
        (changed(2, move="b3 NS"), 1, 1, 1),
        (changed(6, winner=1), 1, 1, 0),
    ],
)
def test_each_fault_counts_once_and_spoils_nothing_else(log, missed, extra, accusations):
    found = score(log, DUE)
    assert (len(found.missed), len(found.extra)) == (missed, extra)
    assert found.false_accusations == accusations


def test_verdicts_of_one_reach_must_come_in_order():
    together = [due._replace(placed=0, clear=100) for due in DUE]
    assert score(LOG, together).flawless
    assert not score([*LOG[:4], LOG[5], LOG[4], LOG[6]], together).flawless


def test_a_question_that_is_owed_must_be_asked():
    due = [DUE[0]._replace(event=GAME[0] | {"asked": "whose-move"}), *DUE[1:]]
    question = {"type": "asked", "kind": "whose-move", "t": 1.5}
    assert score([question, *LOG], due).flawless
    assert score(LOG, due).missed == (due[0],)


def test_kept_games_are_scored_one_by_one(tmp_path):
    rematch = [Due(event, placed + 100, clear + 100) for event, placed, clear in DUE]
    write_truth(film := tmp_path / "two.mp4", [DUE, rematch])
    log = [*LOG, *({**event, "t": event["t"] + 100} for event in LOG[:-1])]
    assert [len(found.missed) for found in score_games(log, read_truth(film))] == [0, 1]
