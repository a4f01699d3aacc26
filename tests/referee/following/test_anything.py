"""Whatever is done on the table and pressed, the follower goes on, and its log tells the same."""

import contextlib
from random import Random

import pytest

from benchmarks.scripts import maze_script, roots_script
from referee.commands import Accept, Answer, Correct, Declare, EndGame, Pause, Reply, Undo
from referee.following import Choices, Follower
from referee.games.roots.rules import FACES
from referee.judging import judge_events
from referee.pieces import Cell, Colour, Standing, Tile
from referee.rules import RefereeError
from tests.referee.simulated import Noise, Table

COMMANDS = (Undo(), Accept(), Declare(), Correct("c3", "NE"), Correct("d4", "wall"), EndGame())
MOST_ACTIONS = 25


def meddle(table, random):
    cell = Cell(random.randrange(5), random.randrange(5))
    piece = random.choice([None, Standing(), Tile(random.choice([*Colour]), random.choice(FACES))])
    chance = random.random()
    if chance < 0.4:
        table.look(misread={cell: piece}, changed={cell}, wait=random.choice([0, 1, 5]))
    elif chance < 0.5:
        table.restart()
    elif chance < 0.55:
        table.command(Pause()), table.look(), table.command(Pause())
    else:
        replies = [Answer(reply) for reply in table.follower.replies or Reply]
        with contextlib.suppress(RefereeError):
            table.command(random.choice(replies if chance < 0.8 else COMMANDS))


def muddled_game(seed):
    random = Random(seed)
    script = roots_script(seed, 2 + seed % 3, seed % 4 == 0) if seed % 2 else maze_script(seed)
    grid = script.setup.options.get("grid") == "fixed"
    table = Table(Choices(), script.piles, grid=grid, seed=seed)
    table.seats, table.noise = (180, 0, 90, 270), Noise(0.05, 0.2, 0.2, random.random())
    table.look()
    for action in script.actions[:MOST_ACTIONS]:
        table.act(action, arms=random.random() < 0.8)
        while random.random() < 0.4:
            meddle(table, random)
    return table


@pytest.mark.parametrize("seed", range(6))
def test_the_log_of_a_muddled_game_replays(seed):
    table = muddled_game(seed)
    assert sum(event["type"] == "move" for event in table.log) > 2
    resumed = Follower(Choices())
    resumed.resume(table.log)
    assert resumed.view() == table.follower.view()
    assert resumed.replies == table.follower.replies
    assert list(judge_events(table.log))
