"""What holds for every registered game."""

import itertools
import json
import re
from random import Random

import pytest

from referee.events import from_event, to_event
from referee.following.registry import TABLES
from referee.games import GAMES, opening
from referee.history import GameHistory, judged
from referee.notation import CELL, cell_name
from referee.pieces import extent_of
from referee.rules import IllegalMoveError, Setup
from referee.verdicts import Started, TookBack

NAMES = [f"{column}{row}" for column in "abcdefghij" for row in range(11)]
FACES = ["".join(s) for n in range(1, 5) for s in itertools.combinations("NESW", n)]


def roots_setups(random):
    for players, grid in itertools.product((2, 3, 4), ("fixed", "free")):
        yield players, {"grid": grid}


def roots_texts(position, random):
    return ["draw", *(f"{name} {face}" for name in NAMES for face in (*FACES, "joker"))]


def maze_setups(random):
    for start in ("g1", "a7"):
        yield 2, {"map": "".join(random.choices("11223344?", k=49)), "start": start}


def maze_texts(position, random):
    starts = [cell.name for cell in position.owners] + random.sample(NAMES, 1)
    walks = (f"{start}-{end}" for start in starts for end in (*NAMES, "out"))
    return ["pass", *(f"wall {name}" for name in NAMES), *walks]


def gemmea_setups(random):
    yield 2, {}


def gemmea_texts(position, random):
    """Every token alone, and every trip with no token. With one, only the listed and a few more."""
    names = [cell.name for cell in position.view().squares] + ["a1"]
    tokens = [f"{kind} {name}" for kind in ("boost", "block") for name in names]
    trips = [f"{start.name}-{end}" for start in position.carts for end in names]
    trips += [f"{trip} push {random.choice(names)}" for trip in trips[::5]]
    both = [f"{random.choice(tokens)} {trip}" for trip in trips[::5]]
    listed = (str(turn) for turn in position.legal_moves() if turn.trip)
    return ["skip", *tokens, *trips, *both, *(t for t in listed if t.count(" "))]


def any_setups(game):
    return ((players, {}) for players in game.players)


def any_texts(position, random):
    """The listed moves, and those of the opening, each also with its first cell put elsewhere."""
    moves = [*position.legal_moves(), *opening(position.setup).legal_moves()]
    names = [cell_name(cell) for cell in extent_of(position.view().squares, ring=1)]
    return [re.sub(CELL, name, str(move), count=1) for move in moves for name in names]


# A game needs no entry, unless it cannot open without options or has moves that these would miss.
TRIALS = {
    "roots": (roots_setups, roots_texts),
    "maze": (maze_setups, maze_texts),
    "gemmea": (gemmea_setups, gemmea_texts),
}


def setups():
    random = Random(0)
    for name, game in GAMES.items():
        openings = TRIALS[name][0](random) if name in TRIALS else any_setups(game)
        for number, (players, options) in enumerate(openings):
            for rules in [()] if number > 1 else [(), *([rule] for rule in game.house_rules)]:
                yield Setup(name, players, frozenset(rules), options)


def test_every_game_can_be_followed():
    assert TABLES.keys() == GAMES.keys()


@pytest.mark.parametrize("setup", list(setups()), ids=lambda setup: setup.game)
def test_listed_moves_are_legal_and_no_others_are(setup):
    game, history, random = (
        GAMES[setup.game],
        GameHistory(Started(setup)),
        Random(repr(setup.options)),
    )
    for turn in range(40):
        position = history.position
        listed = list(position.legal_moves())
        assert len(set(listed)) == len(listed)
        assert bool(listed) == (position.result is None)
        assert all(position.move(str(move)) == move for move in listed)
        if turn % 9 == 0 or not listed:
            texts = TRIALS[game.name][1] if game.name in TRIALS else any_texts
            tried = {position.move(text) for text in texts(position, random)}
            fouls = {move: position.foul(move) for move in tried}
            assert {move for move, foul in fouls.items() if not foul} == set(listed)
            assert {(f.rule, f.reason) for f in fouls.values() if f} <= set(game.reasons)
            illegal = min(tried - set(listed), key=str)
            with pytest.raises(IllegalMoveError):
                position.play(illegal)
        if not listed:
            break
        verdict, view = judged(position, random.choice(listed)), history.view()
        assert verdict.deed.kind in game.deeds
        assert {news.kind for news in verdict.news} <= set(game.news)
        assert from_event(json.loads(json.dumps(to_event(verdict)))) == verdict
        history.enter(verdict)
        assert history.position != position
        history.enter(TookBack(position.to_move, verdict.move))
        assert history.view() == view
        history.enter(verdict)
    assert history.opening == opening(setup)
