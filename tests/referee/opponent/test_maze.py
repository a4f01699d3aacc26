from dataclasses import replace
from itertools import pairwise, product
from random import Random

import pytest

from benchmarks.opponent import Contestant, greedy, play, random_map
from referee.games.maze.moves import Walk
from referee.games.maze.paths import INDEX, bits
from referee.games.maze.rules import Maze
from referee.history import Step, moved
from referee.notation import parse_cell
from referee.opponent import Advice, Level, Unsure
from referee.opponent.maze.player import choose
from referee.opponent.maze.race import MOVE, NO_ROUTE, Race
from referee.opponent.maze.review import review
from referee.opponent.maze.search import MoveSearch, as_move
from referee.opponent.maze.ways import advice
from referee.rules import Setup

HOUSE_RULES = [frozenset(each) for each in ((), ["up-to"], ["step-off"], ["up-to", "step-off"])]


def cells(names):
    return tuple(sorted(map(parse_cell, names.split())))


def maze(first, second, *, count="1", walls="", walls_left=(0, 0), to_move=1, **counts):
    position = Maze.opening(Setup("maze", options={"map": count * 49}))
    for name, value in counts.items():
        position = position.amended(name, str(value))
    pawns, walls = (cells(first), cells(second)), frozenset(cells(walls or "d4"))
    return replace(position, pawns=pawns, walls=walls, walls_left=walls_left, to_move=to_move)


def best(position, level=Level.HARD, earlier=()):
    return choose(position, level, lambda nodes: nodes > 3000, earlier)


def wander(position, seed, every=5):
    """Some positions of a game that is half random."""
    random, earlier = Random(seed), []
    while not position.result and len(earlier) < 50:
        earlier.append(position)
        moves = list(position.legal_moves())
        aimless = random.random() < 0.5
        position = position.play(random.choice(moves) if aimless else greedy(position, earlier))
    return earlier[::every]


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=lambda rules: "+".join(sorted(rules)))
def test_the_search_has_exactly_the_referees_moves(rules):
    for position in wander(random_map(1, rules), 1):
        search = MoveSearch(position)
        found = [as_move(turn) for turn in (*search.walks(), *search.lays())]
        assert sorted(map(str, found)) == sorted(map(str, position.legal_moves()))


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=lambda rules: "+".join(sorted(rules)))
def test_with_unread_tiles_it_has_just_the_moves_that_every_count_allows(rules):
    for position in wander(random_map(2, rules), 2)[2:]:
        pawn = position.pawns[position.to_move - 1][0]
        hidden = [cell.name for _, cell in pawn.neighbours() if cell in INDEX][:2]

        def counted(counts, position=position, hidden=hidden):
            for name, count in zip(hidden, counts, strict=True):
                position = position.amended(name, count)
            return position

        each = (set(counted(c).walks(position.to_move)) for c in product("1234", repeat=2))
        found = {as_move(turn) for turn in MoveSearch(counted("??")).walks()}
        assert {move for move in found if isinstance(move, Walk)} == set.intersection(*each)


def test_it_asks_for_a_count_rather_than_guess_it():
    position = maze("a1", "a2", b1="?")
    assert [best(position, level) for level in Level] == [Unsure(cells("b1"))] * 3
    assert best(replace(position, walls_left=(1, 0)), Level.EASY).deed.kind == "wall"


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=lambda rules: "+".join(sorted(rules)))
def test_every_path_can_be_walked_by_the_rules(rules):
    walked = 0
    for position in wander(random_map(3, rules), 3, every=3)[2:]:
        for walk in position.walks(position.to_move):
            path, walked = advice(position, walk).path, walked + 1
            assert (path[0], path[-1]) == (walk.start, walk.end or position.exit(position.to_move))
            assert all(b in dict(a.neighbours()).values() for a, b in pairwise(path))
            assert len(set(path)) == len(path) and position.walls.isdisjoint(path[1:2])
            assert set(path).isdisjoint(position.pawns[position.opponent - 1])
            steps, count = len(path) - 1, position.counts[INDEX[path[:2][-1]]]
            assert steps == count or (steps < count and (not walk.end or "up-to" in rules))
    assert walked > 100


def test_the_path_with_fewest_turns_is_shown():
    position = maze("g1", "a7", count="4")
    assert [cell.name for cell in advice(position, position.parse("g1-g5")).path] == [
        f"g{row}" for row in range(1, 6)
    ]


def test_distances_count_moves_and_know_a_sealed_exit():
    position = maze("g1", "a7")
    race = Race(position)
    assert race.distances(0, 0)[INDEX[parse_cell("g1")]] // MOVE == 12
    sealed = race.distances(0, bits(cells("a5 b5 c6 c7")))
    assert sealed[INDEX[parse_cell("g1")]] >= NO_ROUTE and sealed[INDEX[parse_cell("b6")]] < 300


@pytest.mark.parametrize("level", Level)
def test_every_level_takes_a_win_and_passes_when_it_must(level):
    assert best(maze("b7", "c1"), level).move == "b7-out"
    assert best(maze("a1", "a2 b1"), level).move == "pass"


@pytest.mark.parametrize("level", Level)
def test_when_nobody_can_move_it_lays_its_wall_so_that_the_game_can_end(level):
    position = maze("a1", "g7", walls="a2 b1 f7 g6", walls_left=(1, 0))
    assert best(position, level).deed.kind == "wall"


def test_the_top_level_steps_onto_the_exit_that_the_other_would_win_by():
    assert best(maze("g2 c7", "f1")).move == "g2-g1"


def test_the_top_level_spends_its_wall_to_win_a_lost_race():
    hard = Contestant(Level.HARD, nodes=1500)
    races = (maze("e7", "d1", walls="e2 d2", walls_left=(walls, 0)) for walls in (0, 1))
    assert [play(race, (hard, hard))[-1].result.winner for race in races] == [2, 1]


def test_it_does_not_sit_on_the_exit_for_ever_in_a_lost_game():
    position = maze("a6", "a7 f3", to_move=2)
    game = play(position, (greedy, Contestant(Level.HARD, nodes=600)))
    assert game[2].owners[parse_cell("a7")] == 2
    assert game[-1].result


@pytest.mark.parametrize("level", [Level.MEDIUM, Level.HARD])
@pytest.mark.parametrize("home", "1?")
def test_it_never_walls_the_other_in_on_its_own_exit(level, home):
    position = maze("g1 g1 g1", "a7 a7 a7", walls="a5 b5 c6 d3", walls_left=(2, 2), a7=home)
    assert best(position, level).move != "wall c7"
    walls = ("a5 b5 c6", "a5 b5 c6 c7")
    assert [Race(position).seals_in(1, bits(cells(each))) for each in walls] == [False, True]


def test_the_first_wall_is_the_same_from_either_seat():
    assert best(random_map(4)).move == "wall d4"


def test_it_has_a_legal_move_however_soon_it_is_stopped():
    for position in wander(random_map(5), 5, every=9):
        chosen = choose(position, Level.HARD, lambda nodes: True)
        assert isinstance(chosen, Advice) and not position.foul(position.parse(chosen.move))


def test_the_same_position_and_nodes_bring_the_same_move():
    position = wander(random_map(6), 6)[2]
    assert [best(position, level) for level in Level] == [best(position, each) for each in Level]


def steps_of(position, moves):
    steps = []
    for text in moves.split(", "):
        move = position.parse(text)
        steps.append(Step(moved(position, move), position, position := position.play(move)))
    return steps


def test_the_review_finds_the_move_that_lost_the_race():
    steps = steps_of(maze("d7", "c1"), "d7-c7, c1-d1, c7-c6, d1-e1, c6-b6, e1-f1, b6-b7, f1-out")
    (point,) = review(steps)
    assert (point.step, point.player, point.played, point.better) == (2, 1, "c7-c6", "c7-b7")
    assert (point.path, point.cost) == ((parse_cell("c7"), parse_cell("b7")), None)


def test_a_faultless_game_has_no_turning_point():
    assert review(steps_of(maze("d7", "c1"), "d7-c7, c1-d1, c7-b7, d1-e1, b7-out")) == []


def test_a_careless_game_gets_three_points_in_order_each_with_a_legal_better_move():
    game = wander(random_map(7), 7, every=1)[6:22]
    moves = (next(m for m in a.legal_moves() if a.play(m) == b) for a, b in pairwise(game))
    steps = steps_of(game[0], ", ".join(map(str, moves)))
    points = review(steps)
    assert len(points) == 3 and [p.step for p in points] == sorted(p.step for p in points)
    for point in points:
        before = steps[point.step].before
        assert point.better != point.played and not before.foul(before.parse(point.better))
