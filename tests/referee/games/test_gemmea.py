import itertools
import re
from dataclasses import replace

import pytest

from referee.games import opening
from referee.games.gemmea import GEMMEA
from referee.games.gemmea.board import ARMS, FACES, HOME, Edge, mine_of
from referee.games.gemmea.tracks import every_track
from referee.judging import judge_record
from referee.notation import parse_cell
from referee.pieces import Cell, Track
from referee.records import RecordError, parse_record, record_text
from referee.rules import InvalidMoveError, News, RefereeError, Setup, SetupError
from referee.verdicts import Fouled, Moved
from referee.view import Result


def position(carts, rules=(), **tokens):
    laid = opening(Setup("gemmea", rules=frozenset(rules))).amended("carts", carts)
    for name, pile in tokens.items():
        laid = laid.amended(name, pile)
    return laid


def carts_of(position):
    teams = ([c.name for c, p in position.carts.items() if p == player] for player in (1, 2))
    return " / ".join(" ".join(sorted(team)) or "none" for team in teams)


BOOST, BLOCK = "boost 2", "boost 1 block 2"
LEGAL = {
    "authors: beyond the last tile": ("k2 / a9", {}, "k2-j6 via 1b k3 k4 6a k5 j5", "j6 / a9"),
    "authors: push by a wall": ("k3 / j5", {}, "k3-j5 via 6a k4 j4", "j5 / j6"),
    "authors: Boost clears walls": ("r9 / a9", {"p10": BOOST}, "r9-n10 5a q9 q10", "n10 / a9"),
    "authors: Boosts chain": (
        "k2 s9 / a9",
        {"j6": "boost 1", "j8": BOOST},
        "k2-home via 1b k3 k4 6a k5 j5",
        "s9 / a9",
    ),
    "own Boost first": ("k2 / a9", {}, "boost j6 k2-j8 via 1b k3 k4 6a k5 j5", "j8 / a9"),
    "rail": ("k1 / a9", {}, "k1-r9 via 1a k3 k2", "r9 / a9"),
    "rail the other way": ("s9 / a9", {}, "s9-k2 via 2a q9 r9", "k2 / a9"),
    "push off a rail": ("k1 / r9", {}, "k1-r9 via 1a k3 k2", "r9 / r10"),
    "push onto a rail": ("j1 / k3", {}, "j1-k3 via 5b j3 j2", "k3 / p9"),
    "push onto a Boost": ("k3 / j5", {"j6": BOOST}, "k3-j5 via 6a k4 j4", "j5 / j8"),
    "push a row": ("j7 k3 / j5 j6", {}, "k3-j5 via 6a k4 j4", "j5 j8 / j6 j7"),
    "push home": ("j5 / a9 j8", {}, "j5-j8 push home via 1b j6 j7", "j8 / a9"),
    "jump onto a rail": ("j1 / a9", {"k3": BOOST}, "j1-p9 via 5b j3 j2", "p9 / a9"),
    "jump over a cart": ("k3 / j6", {"j5": BOOST}, "k3-j7 via 6a k4 j4", "j7 / j6"),
    "jump over a Block": ("k3 / a9", {"j5": BOOST, "j6": BLOCK}, "k3-j7 6a k4 j4", "j7 / a9"),
    "push off a jump": ("k3 / j7", {"j5": BOOST}, "k3-j7 via 6a k4 j4", "j7 / j8"),
}


@pytest.mark.parametrize(("before", "tokens", "text", "after"), LEGAL.values(), ids=LEGAL)
def test_a_legal_turn_with_its_tiles_and_without(before, tokens, text, after):
    start = position(before, **tokens)
    turn = start.move(text)
    assert carts_of(start.play(turn)) == after
    assert carts_of(start.play(replace(turn, trip=replace(turn.trip, tiles=())))) == after


FOULS = [
    ("k2 / a9", {"i5": "boost 1 block 1", "i7": "boost 1 block 1"}, "boost j6", "no-token-left"),
    ("k2 / a9", {}, "boost a9", "boost-place"),
    ("k2 / a9", {}, "boost j10", "boost-place"),
    ("k2 / a9", {}, "boost a1", "boost-place"),
    ("k2 / a9", {"j6": BOOST}, "boost j6", "boost-place"),
    ("k2 / a9", {}, "block j6", "no-boost"),
    ("k2 / a9", {"j6": BLOCK}, "block j6", "no-boost"),
    ("k2 / a9", {}, "k3-k6", "no-cart"),
    ("k2 / a9", {}, "a9-d9", "turn"),
    ("k1 / a9", {}, "k1-k6 via 1b k2 k3 1b k4 k5", "same-tile"),
    ("k1 / a9", {}, "k1-k3 via 4a l2 k2", "tile off-board"),
    ("j7 / a9", {}, "j7-home via 1b j8 j9", "tile centre"),
    ("k2 / k4", {}, "k2-k5 via 1b k3 k4", "tile occupied"),
    ("k2 / a9", {}, "boost k4 k2-k5 via 1b k3 k4", "tile occupied"),
    ("j2 / a9", {}, "j2-j5 via 1b j3 j4", "tile wall"),
    ("k1 / a9", {}, "k1-k5 via 1b k3 k4", "no-track broken"),
    ("k1 / a9", {}, "k1-k7", "no-track"),
    ("j1 / a9", {}, "j1-j4 via 1b j2 j3", "wall"),
    ("a11 / a9", {}, "a11-c11 via 4a b11 b10", "wall"),
    ("j3 / a9", {}, "j3-j6 via 1b j4 j5", "wall"),
    ("k2 / a9", {"k5": BLOCK}, "k2-k5 via 1b k3 k4", "block"),
    ("k3 / a9", {}, "k3-k0 via 1b k2 k1", "off-board"),
    ("k5 / a9", {"k2": BOOST}, "k5-k1 via 1b k4 k3", "off-board"),
    ("k4 / k1", {}, "k4-k1 via 1b k3 k2", "push stuck"),
    ("k2 / k5", {"k6": BLOCK}, "k2-k5 via 1b k3 k4", "push stuck"),
    ("k2 / a9", {}, "k2-k6 via 1b k3 k4", "wrong-stop"),
    ("k2 / a9", {"k5": BOOST}, "k2-k5", "wrong-stop boost"),
    ("k2 / k5", {}, "k2-k5 push k7 via 1b k3 k4", "wrong-stop push"),
    ("none / a9", {}, "skip", "game-over"),
]


@pytest.mark.parametrize(("carts", "tokens", "text", "reason"), FOULS, ids=[f[3] for f in FOULS])
def test_each_foul_has_its_reason(carts, tokens, text, reason):
    start = position(carts, **tokens)
    foul = start.foul(start.move(text))
    assert f"{foul.rule} {foul.reason}".strip() == reason
    assert (foul.rule, foul.reason) in GEMMEA.reasons


@pytest.mark.parametrize(("carts", "tokens", "text", "reason"), FOULS, ids=[f[3] for f in FOULS])
def test_a_foul_has_the_same_reason_whichever_half_of_a_tile_is_named_first(
    carts, tokens, text, reason
):
    start = position(carts, **tokens)
    foul = start.foul(start.move(re.sub(r"(\d[ab]) (\w+) (\w+)", r"\1 \3 \2", text)))
    assert f"{foul.rule} {foul.reason}".strip() == reason


def test_no_single_tile_is_judged_by_the_order_of_its_cells():
    start = position("a11 c10 / a9", d11=BLOCK, d9=BOOST)
    near = [cell for cell in ARMS if cell.column < 5]
    pairs = [(a.name, b.name) for a in near for _, b in a.neighbours() if b in near and a < b]
    reasons = set()
    for face, (a, b), end in itertools.product(("3b", "4a", "5a", "6a"), pairs, near[::2]):
        texts = (f"a11-{end.name} via {face} {cells}" for cells in (f"{a} {b}", f"{b} {a}"))
        one, other = (start.foul(start.move(text)) for text in texts)
        assert (one and (one.rule, one.reason)) == (other and (other.rule, other.reason))
        reasons.add(one and one.rule)
    assert reasons >= {None, "wall", "no-track", "wrong-stop", "tile"}


def test_a_game_in_which_neither_side_can_move_is_offered_an_end():
    free = position("a11 / a9", b9=BLOCK, b11=BOOST)
    assert not free.deadlocked and not free.news(free.move("skip"))
    assert free.news(free.move("boost a10")) == (News("offer-end"),)
    boxed_in = free.play(free.move("boost a10"))
    for player in "12":
        assert not any(turn.trip for turn in boxed_in.amended("turn", player).legal_moves())
    assert not boxed_in.amended("carts 2", "a9 s9").deadlocked


def test_a_ring_of_boosts_never_ends_and_a_push_round_it_meets_the_mover():
    ring = dict.fromkeys(("k2", "r9", "r11", "k18", "i18", "b11", "b9"), BOOST)
    endless = position("j1 / a9", **ring, i2=BOOST)
    assert endless.foul(endless.move("j1-k3 via 1a j3 j2")).rule == "endless"
    circle = position("i4 / j2", **ring, i2="empty").amended("carts", "i1 / i2")
    run = circle._ground.run(parse_cell("i1"), Edge(parse_cell("j2"), 3))
    assert (run.foul.rule, run.foul.reason) == ("push", "circle")


def test_a_soft_block_only_cancels_its_boost():
    soft = position("k2 / a9", ["soft-block"], k5=BLOCK)
    assert carts_of(soft.play(soft.move("k2-k5"))) == "k5 / a9"


def test_a_push_can_win_for_the_other_team_but_a_double_finish_is_the_movers():
    pushed = position("j5 / j8")
    assert pushed.play(pushed.move("j5-j8 push home")).result == Result(2)
    assert pushed.after({}).result == Result(1)
    assert pushed.play(pushed.move("skip")).after({}).result == Result(2)


def test_every_cart_can_get_home_from_every_cell():
    start, nearer = opening(Setup("gemmea")), {}
    for cell in ARMS:
        for trip in replace(start, carts={cell: 1}).trips(cell):
            nearer.setdefault(trip.end, set()).add(cell)
    reached, moves = {HOME}, 0
    while more := set().union(*(nearer.get(cell, ()) for cell in reached)) - reached:
        reached, moves = reached | more, moves + 1
    assert reached == ARMS | {HOME}
    assert moves == 3


def test_the_tracks_that_are_listed_are_those_that_trying_every_tile_finds():
    alone, cell, hand = position("j5 / a9"), parse_cell("j5"), "36"
    near = [c for c in ARMS if abs(c[0] - cell[0]) + abs(c[1] - cell[1]) <= 4]
    faces = [face for face in FACES if face[0] in hand]
    tiles = [Track(face, a, b) for face in faces for a in near for _, b in a.neighbours()]
    firsts = [tile for tile in tiles if alone.runs(cell, (tile,))]
    tried = [(first,) for first in firsts] + [(a, b) for a in firsts for b in tiles]
    legal = {frozenset(each) for each in tried if alone.trips(cell, each)}
    listed = {each for each, _ in every_track(alone.mine, cell, hand)}
    assert len(legal) > 30
    assert legal == {frozenset(each) for each in listed if alone.trips(cell, each)}
    ends = {trip.end for each in listed for trip in alone.trips(cell, each)}
    assert ends <= {trip.end for trip in alone.trips(cell)}


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("K2 -> J6", "k2-j6"),
        ("k2 to j6 over 1b on k3-k4 and 6a on k5 j5", "k2-j6 via 1b k3 k4 6a k5 j5"),
        ("Boost on j6 then k2-j8", "boost j6 k2-j8"),
        ("k2-p9 1a k3 k4", "k2-p9 via 1a k4 k3"),
        ("k2-j10", "k2-home"),
        ("pass", "skip"),
    ],
)
def test_a_turn_is_read_however_it_is_typed(typed, written):
    assert str(position("k2 / a9").move(typed)) == written


@pytest.mark.parametrize("text", ["", "boost", "k2-j6 via 8a k3 k4", "k2-j6 via 1b k3 k5", "k2"])
def test_what_is_no_turn_is_refused(text):
    with pytest.raises(InvalidMoveError):
        position("k2 / a9").move(text)


@pytest.mark.parametrize(
    "fact",
    [("carts 1", "a9"), ("carts 1", "j10"), ("carts 2", ""), ("j10", "boost 1"), ("k3", "2")],
)
def test_a_correction_that_makes_no_sense_is_refused(fact):
    with pytest.raises(RefereeError):
        position("k2 / a9").amended(*fact)


def test_a_record_can_carry_its_own_board():
    moves = ["k1-k6", "skip", "k1-k2"]
    walled = parse_record(record_text(Setup("gemmea", options={"walls": "k5n k4e j5e"}), moves))
    plain = parse_record(record_text(Setup("gemmea"), moves))
    assert [type(v) for _, v in judge_record(plain)][1:] == [Moved, Moved, Fouled]
    assert type(list(judge_record(walled))[1][1]) is Fouled
    with pytest.raises(RecordError, match="line 2: 'a1n' in `walls`"):
        parse_record("game: gemmea\nwalls: a1n")


@pytest.mark.parametrize(
    "wrong",
    [
        {"starts": "a9 a9 a10 a11 / s9 s10 s11 j1"},
        {"rails": "i12w-l9s"},
        {"rails": "i12w"},
        {"rails": "i12w-h11n i12w-g11n"},
        {"tiles": "1a bs-be"},
        {"tiles": "1a bn-be"},
    ],
)
def test_facts_that_make_no_board_are_refused(wrong):
    with pytest.raises(SetupError):
        mine_of(wrong)


def test_the_view_keeps_its_rails_inside_the_board_and_parks_carts_in_the_centre():
    view = position("k2 / a9 a10 a11", j6=BLOCK).view()
    assert len(view.rails) == 30
    assert all(0 <= value <= 18 for rail in view.rails for point in rail for value in point)
    assert [s.owner for s in view.squares.values() if s.goal and s.owner] == [1, 1, 1, 2]
    assert view.squares[Cell(9, 5)].blocked
    assert view.squares[Cell(9, 5)].fences.letters == "E"
