"""One fault of reading, at any move of a game, costs nobody the game."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.scripts import CALM, maze_script, roots_script
from referee.events import to_event
from referee.following import Choices
from referee.games.maze.paths import MAP
from referee.judging import judge_events
from referee.pieces import Sides, Standing, Tile
from tests.referee.simulated import Table, brief

LATE_BY = 2  # boards


def is_pawn_move(action):
    return bool(action.source and action.target)


def bare_neighbour(action, random):
    beside = (cell for _, cell in action.target.neighbours() if cell in MAP)
    bare = [cell for cell in beside if len(action.piles[cell]) == 1 and cell != action.source]
    return random.choice(bare) if bare else action.target


def under(action):
    return action.piles[action.target][0] if len(action.piles[action.target]) > 1 else None


FAULTS = {
    "a blank is never seen": (
        roots_script,
        lambda action: "joker" in action.events[-1].get("move", ""),
        lambda action, random: {action.target: None},
    ),
    "a tile is seen late": (
        roots_script,
        lambda action: True,
        lambda action, random: {action.target: None},
    ),
    "a pawn is not seen": (
        maze_script,
        is_pawn_move,
        lambda action, random: {action.target: under(action)},
    ),
    "a pawn is seen on the next cell": (
        maze_script,
        is_pawn_move,
        lambda action, random: (
            {action.target: under(action)} | {bare_neighbour(action, random): Standing()}
        ),
    ),
    "a pawn is seen twice": (
        maze_script,
        is_pawn_move,
        lambda action, random: {bare_neighbour(action, random): Standing()},
    ),
}


def laid(action):
    return action.piles[action.target][-1]


def strokes_misread(suits, kept):
    def misreading(action, random):
        return {action.target: Tile(laid(action).colour, kept(laid(action).strokes, random))}

    return roots_script, lambda action: suits(len(laid(action).strokes)), misreading


# These look like fouls, and only the play that follows can tell.
PLAIN_FAULTS = {
    "a stroke is lost": strokes_misread(
        lambda count: count > 0, lambda strokes, random: strokes ^ random.choice(list(strokes))
    ),
    "a stroke is added": strokes_misread(
        lambda count: count < 4, lambda strokes, random: strokes | random.choice(list(~strokes))
    ),
    "all strokes are lost": strokes_misread(lambda count: count > 1, lambda *_: Sides(0)),
}


def misread_game(fault, seed):
    """The fault lasts until the piece is next handled."""
    make, suits, misreading = (FAULTS | PLAIN_FAULTS)[fault]
    script, random = make(seed, mishaps=replace(CALM, jokers_after=(3,))), Random(seed)
    table = Table(Choices(script.setup.game), script.piles, grid=make is roots_script, seed=seed)
    table.noise = replace(table.noise, spill=0.1)
    table.look()
    suitable = [index for index, action in enumerate(script.actions[:-3]) if suits(action)]
    if not (suitable := [index for index in suitable if index > 1]):
        return None, script
    at = random.choice(suitable)
    wrong, faulty = {}, script.actions[at]
    for index, action in enumerate(script.actions):
        touched = {action.source, action.target}
        if faulty.target in touched or (fault.endswith("late") and index == at + LATE_BY):
            wrong = {}
        wrong = {cell: piece for cell, piece in wrong.items() if cell not in touched}
        if index == at:
            wrong = misreading(action, random)
        table.act(action, misread=wrong, also_changed=wrong.keys() if index == at else ())
    return table, script


def judged(log, kinds):
    return brief([to_event(verdict) for _, verdict in judge_events(log)], kinds)


@pytest.mark.parametrize("fault", FAULTS)
def test_the_winner_is_right_and_nobody_is_accused(fault):
    games = [game for seed in range(4) if (game := misread_game(fault, seed))[0]]
    assert len(games) > 1
    for table, script in games:
        assert brief(table.log, ["illegal"]) == []
        assert brief(table.log, ["result"]) == brief(script.events, ["result"])

        assert judged(table.log, ["illegal", "result"]) == brief(script.events, ["result"])
        view = table.follower.view()
        table.restart()
        assert table.follower.view() == view


@pytest.mark.parametrize("fault", PLAIN_FAULTS)
@pytest.mark.parametrize("seed", range(4))
def test_a_false_accusation_is_withdrawn_when_the_players_play_on(fault, seed):
    table, script = misread_game(fault, seed)
    told = brief(table.log)
    assert len(brief(table.log, ["illegal"])) == 1
    assert "revised" in told and told[-1:] == brief(script.events, ["result"])
    assert judged(table.log, ["result"]) == told[-1:]
