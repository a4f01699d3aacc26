"""The rule books, clause by clause."""

from random import Random

import pytest

from referee.games import opening
from referee.games.maze.paths import CELLS, INDEX, MAP
from referee.notation import parse_cell
from referee.rules import Setup
from referee.view import Result


def played(position, moves):
    for text in filter(None, moves.split(", ")):
        position = position.play(position.move(text))
    return position


def roots(moves="", players=2, rules=(), grid="fixed"):
    return played(opening(Setup("roots", players, frozenset(rules), {"grid": grid})), moves)


def maze(first, second="a7", walls="", count="2", rules=(), **counts):
    position = opening(Setup("maze", 2, frozenset(rules), {"map": count * 49}))
    facts = {"pawns 1": first, "pawns 2": second, "walls 1": "1", "walls 2": "1", **counts}
    for name, value in (facts | dict.fromkeys(walls.split(), "wall")).items():
        position = position.amended(name, value)
    return position


def broken(position, text):
    foul = position.foul(position.move(text))
    return foul and f"{foul.rule} {foul.reason}".strip()


def ends(position):
    return {str(walk).split("-")[1] for walk in position.walks(1)}


@pytest.mark.parametrize(
    ("moves", "move", "rule"),
    [
        ("", "c3 joker", "joker-opening"),
        ("", "c3 N", "parity even"),
        ("", "a1 SW", None),
        ("", "f1 NS", "off-board"),
        ("c3 NS", "c3 N", "occupied"),
        ("c3 NS", "d4 N", "disconnected"),
        ("c3 NS", "c4 E", "mismatch blank"),
        ("c3 NS", "d3 W", "mismatch stroke"),
        ("c3 NS", "d3 N", None),
        ("c3 NS", "c4 joker", "mismatch blank"),
        ("c3 NS, d3 joker", "c4 NS", "parity odd"),
        ("c3 NS, d3 joker, draw", "b3 joker", "joker-spent"),
    ],
)
def test_roots_fouls(moves, move, rule):
    assert broken(roots(moves), move) == rule


def test_stroke_link_spares_the_joker():
    position = roots("c3 NS", rules=["stroke-link"])
    assert broken(position, "d3 N") == "disconnected no-stroke"
    assert broken(position, "d3 joker") is broken(position, "c4 S") is None


def test_an_extra_joker_comes_from_the_hand_and_switches():
    position = roots("c3 NS, d3 joker, draw, b3 joker", rules=["extra-jokers"])
    assert (position.hands, position.switched) == ((7, 6), False)


def test_a_joker_that_ends_a_row_switches_once():
    before = roots("a1 NS, b1 N, c1 NS, d1 N")
    for text in ("e1 NS", "e1 joker"):
        assert [(n.kind, n.player) for n in before.news(before.move(text))] == [("switch-even", 2)]


def test_players_three_and_four_begin_even_and_odd():
    assert [roots(players=4).plays_odd(player) for player in (1, 2, 3, 4)] == [0, 1, 0, 1]


def test_a_free_grid_stays_within_five():
    assert broken(roots(grid="free"), "c3 NS") == "off-board too-wide"
    position = roots("e5 NS, d5 N, c5 NS, f5 N, b5 NS", grid="free")
    assert broken(position, "a5 NS") == broken(position, "g5 NS") == "off-board too-wide"


def test_the_last_tile_wins_with_the_joker_in_hand():
    position = roots().amended("hand 1", "2")
    assert position.news(position.move("c3 NS"))[0].kind == "last-tile"
    assert played(position, "c3 NS, draw, d3 NS").result == Result(1)


@pytest.mark.parametrize(("held", "winner"), [("7", 1), ("8", None), ("9", 2)])
def test_on_a_full_grid_the_fewest_tiles_win(held, winner):
    position = roots().amended("hand 1", held)
    for name in [f"{column}{row}" for column in "abcde" for row in "12345"][1:]:
        position = position.amended(name, "nesw")
    assert played(position, "a1 NE").result == Result(winner)


@pytest.mark.parametrize(
    ("position", "move", "rule"),
    [
        (opening(Setup("maze", options={"map": "2" * 49})), "g1-g3", "walls-first"),
        (maze("g1"), "wall b6", "nest"),
        (maze("g1"), "wall h1", "off-board"),
        (maze("d4"), "wall d4", "occupied wall"),
        (maze("d4").amended("walls 1", "0"), "wall c3", "no-wall-left"),
        (maze("d4 d6"), "d4-d6", "occupied pawn"),
        (maze("d4"), "a7-a5", "turn"),
        (maze("d4"), "c3-c5", "no-pawn"),
        (maze("d4", walls="d6"), "d4-d6", "on-wall"),
        (maze("b6"), "b6-a7", "exit-blocked"),
        (maze("d4"), "d4-d5", "no-path count"),
        (maze("d4"), "d4-a1", "no-path too-far"),
        (maze("d4", walls="d5"), "d4-d6", "no-path wall-first"),
        (maze("d4", "d5"), "d4-d6", "no-path pawn-in-way"),
        (maze("d4 d5"), "d4-d6", None),
        (maze("d2", walls="d4 d5", d3="4"), "d2-d6", None),
        (maze("g3"), "g3-g1", None),
        (maze("d4"), "pass", "must-move"),
        (maze("a1", "b1", walls="a2"), "pass", None),
        (maze("d4", rules=["up-to"]), "d4-d5", None),
        (maze("b7", "g1", count="3"), "b7-out", None),
        (maze("b7", "g1", count="3"), "b7-a5", None),
        (maze("b6", "g1", rules=["step-off"]), "b6-out", "no-path count"),
        (maze("b6", "g1", rules=["step-off"]), "b6-a7", None),
        (maze("b6", "g1", count="3", rules=["step-off"]), "b6-out", None),
        (maze("a7", "g1", rules=["step-off"]), "a7-out", None),
    ],
)
def test_maze_fouls(position, move, rule):
    assert broken(position, move) == rule


def test_an_unread_count_may_be_any():
    each = (ends(maze("d4", count=count)) for count in "1234")
    assert ends(maze("d4", count="?")) == set().union(*each)


def test_the_last_pawn_out_wins():
    position = played(maze("b6", "g3"), "b6-a7")
    assert position.result == Result(1)
    assert broken(position, "g3-g1") == "game-over"


def walked_by_hand(position, path):
    """The rule book's walk, with no tables and no bits."""
    here, steps = path[-1], len(path) - 1
    if steps and (position.owners.get(here) == 2 or (steps == 1 and here in position.walls)):
        return
    if steps and here == parse_cell("a7"):
        yield "out"
    if steps and steps == position.counts[INDEX[path[1]]]:
        if here not in {*position.walls, *position.owners, parse_cell("a7")}:
            yield here.name
        return
    for _, step in here.neighbours():
        if step in MAP and step not in path:
            yield from walked_by_hand(position, [*path, step])


def test_the_fast_move_generator_agrees_with_a_plain_one():
    random = Random(0)
    for _ in range(60):
        names = [cell.name for cell in random.sample([c for c in CELLS if c.name != "a7"], 14)]
        counts = {cell.name: random.choice("1234") for cell in CELLS if cell.name not in names[6:]}
        position = maze(" ".join(names[:3]), " ".join(names[3:6]), " ".join(names[6:]), **counts)
        plain = {
            f"{c.name}-{end}" for c in position.pawns[0] for end in walked_by_hand(position, [c])
        }
        assert set(map(str, position.walks(1))) == plain
