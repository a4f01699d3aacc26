"""Random games, acted out on a simulated table, must be logged exactly."""

from random import Random

import pytest

from benchmarks.scripts import CALM, maze_script, roots_script
from referee.events import to_event
from referee.following import Choices
from referee.judging import judge_events
from referee.placement import Placement
from tests.referee.simulated import Noise, Table, assert_logged, brief

NOISY = Noise(doubts=0.05, cover=0.5, miscount=0.3, spill=0.8)


def table_for(script, seed, named=True):
    random, setup = Random(seed), script.setup
    # Roots has no up or down, so its cells are named as the camera sees them.
    turns = random.randrange(4) if setup.game == "maze" else 0
    table = Table(
        Choices(setup.game if named else None, setup.players),
        script.piles,
        grid=setup.options.get("grid") == "fixed",
        placement=Placement(turns, random.randint(-5, 5), random.randint(-5, 5)),
        north=random.uniform(-45, 45),
        seed=seed,
    )
    table.look()
    return table


def scripts():
    for seed in range(9):
        yield pytest.param(roots_script(seed, 2 + seed % 3, seed % 2 == 1), seed, id=f"roots{seed}")
    for seed in range(3):
        yield pytest.param(maze_script(seed), seed, id=f"maze{seed}")


@pytest.mark.parametrize(("script", "seed"), list(scripts()))
def test_every_verdict_is_right_through_noise_and_the_log_tells_the_same(script, seed):
    table = table_for(script, seed, named=seed % 4 > 0)
    table.noise = NOISY
    for action in script.actions:
        assert_logged(table.act(action), action.events)
    assert table.log[-1]["type"] == "result"
    assert table.covers >= len(script.actions) / 4
    assert set(brief(table.log, ["notice", "corrected"])) <= {"spare-blanks", "offer-extra-jokers"}

    logged = [e for e in table.log if e["type"] not in ("restored", "notice")]
    assert brief(to_event(v) for _, v in judge_events(table.log)) == brief(logged)
    view = table.follower.view()
    table.restart()
    assert table.follower.view() == view


@pytest.mark.parametrize("script", [roots_script(20), roots_script(21, 3, True), maze_script(22)])
def test_a_power_cut_before_any_board_loses_nothing(script):
    table = table_for(script, 0)
    for number, action in enumerate(script.actions):
        if number % 3 == 2:
            table.restart()
            assert brief(table.look()) == []
        assert_logged(table.act(action), action.events)


@pytest.mark.parametrize("script", [roots_script(23), roots_script(24, free=True), maze_script(25)])
def test_a_log_cut_anywhere_in_a_verdict_is_made_whole(script):
    table = table_for(script, 0)
    for number, action in enumerate(script.actions):
        events = table.act(action)
        jokers = any("joker" in event.get("move", "") for event in events)
        # With no arm to go by, a draw and a Joker read as the Joker alone.
        if len(events) > 1 and number > 1 and action.kind == "move":
            table.restart(len(table.log) - (1 if jokers or number % 2 else len(events)))
            table.look()
    assert_logged(table.log, script.events)


@pytest.mark.parametrize(
    "script", [*(roots_script(seed, mishaps=CALM) for seed in range(4)), maze_script(1, CALM)]
)
def test_moves_in_pairs_come_in_order(script):
    table = table_for(script, 1)
    for action in script.actions[:2]:
        table.act(action)
    for start in range(2, len(script.actions), 2):
        table.act(*script.actions[start : start + 2])
    assert_logged(table.log, script.events)


@pytest.mark.parametrize("script", [roots_script(30), roots_script(31, 4), maze_script(32, CALM)])
def test_missing_and_wrong_arms_never_accuse_legal_play(script):
    table, random = table_for(script, 2), Random(0)
    legal = [action for action in script.actions if action.kind in ("move", "take-back")]
    for number, action in enumerate(legal):
        drew = len(action.events) > 1
        seats, wrong = table.seats, number % 5 == 0 and not drew
        table.seats = seats[::-1] if wrong else seats
        table.act(action, arms=wrong or random.random() < 0.6)
        table.seats = seats
    assert brief(table.log, ["illegal"]) == []
    assert len(brief(table.log, ["move"])) >= sum(action.kind == "move" for action in legal)


def test_game_follows_game_with_no_flag():
    table = Table(grid=False)
    wanted = []
    for script in (roots_script(40, free=True, mishaps=CALM), maze_script(41, CALM)) * 2:
        table.piles = {}
        table.look()
        table.piles = dict(script.piles)
        table.look(arms=[table.arm(1, script.piles)])
        for start in range(len(script.actions)):
            table.act(script.actions[start])
        wanted += script.events
    assert_logged(table.log, wanted)
    assert [e["game"] for e in table.log if e["type"] == "game"] == ["roots", "maze"] * 2
