import copy
import json
from random import Random
from typing import get_args

import pytest

from benchmarks.scripts import maze_script, roots_script
from referee import commands
from referee.events import EventError, from_event, to_event
from referee.following import Choices, Follower
from referee.judging import judge_events
from referee.pieces import Cell, Colour, Sides, Standing
from referee.placement import Placement
from referee.rules import Deed, Foul, News, RefereeError, Setup
from referee.verdicts import (
    Asked,
    Chose,
    Commanded,
    Corrected,
    Finished,
    Fouled,
    Learnt,
    Level,
    Moved,
    Named,
    Notice,
    Restored,
    Seated,
    Started,
    TookBack,
    Verdict,
)
from tests.referee.simulated import Table, brief, tile

CELL = Cell(-1, 3)
SETUP = Setup("roots", 3, frozenset({"stroke-link"}), {"grid": "free"})
COMMANDS = [
    *(kind() for kind in (commands.Undo, commands.Declare, commands.Accept, commands.Repeat)),
    *(kind() for kind in (commands.Pause, commands.EndGame, commands.NewGame)),
    *map(commands.Answer, commands.Reply),
    commands.Name(("Ann", "")),
    commands.Declare("c3 NS"),
    commands.Correct("hand 2", "5"),
    commands.NewGame("roots", 3, frozenset()),
]
VERDICTS = [
    Started(SETUP, Placement(), (News("spare-blanks"),)),
    Moved(1, "z4 N", Deed("tile", (CELL,), Sides.N), (News("last-tile", 1, 0),), True, True, 0.0),
    Fouled(2, "z4 N", Foul("mismatch", (CELL,), "stroke", Sides.N, 0), 1, Sides.W, True),
    Restored(),
    Finished(None),
    TookBack(1, "draw", 2, True),
    Corrected({"c3": "NE"}, (CELL,)),
    Learnt(),
    Learnt(SETUP, Placement(3, -2, 5), frozenset(), {CELL: "empty"}, frozenset({CELL})),
    Notice(News("cannot-see", cells=(CELL,))),
    Seated(None),
    Seated(1, Level.HARD),
    Chose(2, "wall z4", Deed("wall", (CELL,)), (CELL,), Sides.N),
    Started(SETUP, names=("Ann", "", "Bo"), seats=(0.0, None, 120.0)),
    Named(("Bo", "Ann")),
    Asked(News("drew", 1)),
    Finished(1, counted=True),
    TookBack(1, "z4 N", 0, revised=True, deed=Deed("tile", (CELL,), Sides.N), by=2),
    Notice(News("other-game"), "maze"),
    *map(Commanded, COMMANDS),
]
JUNK = [None, True, -1, 0, 99, 10**30, 1.5, float("nan"), "", "x", "end", "maze", [], [[]], [1], {}]


def test_every_kind_of_verdict_comes_back_from_its_event():
    assert set(map(type, VERDICTS)) == set(get_args(Verdict))
    assert set(map(type, COMMANDS)) == set(get_args(commands.Command))
    assert [from_event(json.loads(json.dumps(to_event(v)))) for v in VERDICTS] == VERDICTS


def test_a_log_with_only_the_essential_fields_is_judged_afresh():
    log = [
        {"type": "game", "format": 1, "game": "roots"},
        {"type": "grid", "numbers": []},
        {"type": "move", "t": 1.0, "player": 1, "move": "c3 NS"},
        {"type": "illegal", "t": 2.0, "player": 2, "move": "c3", "rule": "disturbed"},
        {"type": "restored", "t": 3.0},
        {"type": "move", "t": 4.0, "player": 2, "move": "c4 E"},
        {"type": "result", "t": 4.0, "winner": 2},
    ]
    judged = brief(to_event(verdict) for _, verdict in judge_events(log))
    assert judged == ["1 c3 NS", "disturbed c3", "mismatch c4 E"]


def test_a_senseless_event_is_named_by_its_place():
    with pytest.raises(EventError) as refusal:
        list(judge_events([{"type": "game", "game": "roots"}, {"type": "move", "player": 1}]))
    assert refusal.value.index == 1


def table_after(script, actions):
    table = Table(Choices(script.setup.game), script.piles, grid=script.setup.game == "roots")
    table.look()
    for action in script.actions[:actions]:
        table.act(action)
    return table


@pytest.mark.parametrize("script", [roots_script(3), maze_script(3)])
def test_a_damaged_log_is_refused_or_carried_on_from(script):
    table, random, refused = table_after(script, 12), Random(0), 0
    log = table.log + [to_event(VERDICTS[index]) for index in (2, 3, 5, 9)]
    for _ in range(150):
        damaged = copy.deepcopy(log)
        event = random.choice(damaged)
        event[random.choice(sorted(event))] = random.choice(JUNK)
        if random.random() < 0.3:
            del damaged[random.randrange(len(damaged))]
        follower = Follower(Choices())
        try:
            follower.resume(damaged)
            list(judge_events(damaged))
        except EventError:
            refused += 1
            continue
        follower.see(table.board(), 0.0)
        follower.view()
    assert 0 < refused < 150


@pytest.mark.parametrize("seed", range(6))
def test_whatever_happens_the_log_replays_to_the_same_game(seed):
    script = maze_script(seed) if seed % 2 else roots_script(seed)
    table, random = table_after(script, 8), Random(seed)
    pieces = [tile("NS"), tile("N"), tile(""), tile("N", Colour.BLACK), Standing()]
    for _ in range(40):
        cell = Cell(random.randrange(-1, 8), random.randrange(-1, 8))
        if random.random() < 0.4:
            try:
                table.command(
                    random.choice([c for c in COMMANDS if type(c) is not commands.NewGame])
                )
            except RefereeError:
                continue
        else:
            cell = random.choice([cell, *table.piles][-8:] + [cell] * 8)
            pile = table.piles.get(cell, ())
            table.piles[cell] = random.choice([pile[:-1], (*pile, random.choice(pieces))])
            table.look(wait=random.choice([0, 1, 9]), covered=[cell.shifted(1, 0)] * (seed > 3))
        replayed = Follower(table.choices)
        replayed.resume(table.log)
        assert (replayed.view(), replayed.offering) == (
            table.follower.view(),
            table.follower.offering,
        )
