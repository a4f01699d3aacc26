"""The follower and the kit's memory, on readings that are made up instead of filmed."""

import pytest

from benchmarks.gemmea.script import script_of
from benchmarks.scoring import Due, score
from calibration.grid import Grid
from referee.commands import Accept, Correct, Declare, Undo
from referee.events import to_event
from referee.following import Choices, Follower
from referee.games.gemmea.board import ARMS, CENTRE, mine_of
from referee.notation import parse_cell
from referee.pieces import Arm, Board, Kit, Sides, Token, Track
from vision.gemmea.memory import KitMemory
from vision.gemmea.reading import KitReading

STARTS = {cell: player for player, own in enumerate(mine_of({}).starts, 1) for cell in own}


class Table:
    def __init__(self, carts=STARTS, events=(), pitch=50):
        self.carts, self.tokens, self.tracks, self.hidden = dict(carts), [], [], set()
        self.follower, self.memory, self.time = Follower(Choices()), KitMemory(), 0.0
        self.follower.resume(events)
        self.events, self.grid = list(events), Grid.square((0, 0), pitch, 0)

    def look(self, seconds=1.0, board=None):
        under = {cell for track in self.tracks for cell in track.cells}
        tops = {t.cell: t for t in self.tokens if t.cell not in {*self.carts, *under, *self.hidden}}
        reading = KitReading(
            self.grid,
            set(ARMS.difference(self.carts, tops, under, self.hidden)),
            {c: p for c, p in self.carts.items() if c in ARMS and c not in self.hidden},
            [sum(self.carts.get(cell) == player for cell in CENTRE) for player in (1, 2)],
            tops,
            [t for t in self.tracks if self.carts.keys().isdisjoint(t.cells)],
        )
        said = self.note(self.follower.see(board or self.memory.board(reading), self.time))
        for _ in range(round(seconds * 4)):
            self.time += 0.25
            said += self.note(self.follower.tick(self.time))
        return said

    def note(self, verdicts):
        events = [to_event(verdict) | {"t": self.time} for verdict in verdicts]
        self.events += events
        return [brief(event) for event in events if event["type"] not in ("learnt", "command")]

    def command(self, command):
        return self.note(self.follower.command(command, self.time))

    def move(self, *steps, seconds=1.0):
        lifted = [(self.carts.pop(parse_cell(step.split("-")[0])), step) for step in steps]
        self.carts |= {parse_cell(s.split("-")[1]): p for p, s in lifted if not s.endswith("-")}
        return self.look(seconds)

    def lay(self, *tiles, seconds=1.0):
        self.tracks = [Track(t[:2], *map(parse_cell, t.split()[1:])) for t in tiles]
        return self.look(seconds)

    def token(self, name, player, blocks=False):
        self.tokens.append(Token(parse_cell(name), player, blocks))
        return self.look()


def brief(event):
    if event["type"] == "move":
        return f"{event['player']} {event['move']}"
    return " ".join(str(event[key]) for key in ("type", "rule", "reason", "kind") if key in event)


@pytest.fixture
def table():
    table = Table()
    assert table.look() == ["game"]
    return table


def follow(script):
    table, due = Table(), []
    table.look()
    for touch in script.touches:
        due += [Due(to_event(verdict), table.time, table.time) for verdict in touch.verdicts]
        table.carts, table.tokens, table.tracks = vars(touch.table).values()
        table.look(1.5 if touch.patient else 0.25)
    return score(table.events, due, "gemmea")


@pytest.mark.parametrize("seed", [2, 3])
def test_a_whole_game_is_followed(seed):
    result = follow(script_of(seed))
    assert (result.missed, result.extra) == ((), ())


def test_five_touches_are_one_turn(table):
    table.carts[parse_cell("j5")] = table.carts.pop(parse_cell("i1"))
    assert table.command(Correct("carts 2", "a9 j5 k19 s11"))[0] == "corrected"
    assert table.look() + table.token("j6", 1) == []
    assert table.lay("1b k2 k3") + table.lay("1b k2 k3", "6a k4 j4") == []
    assert table.move("j5-j8", seconds=3) == []
    assert table.move("k1-j5") == ["1 boost j6 k1-j5 push j8 via 1b k2 k3 6a k4 j4"]
    assert table.lay("1b k2 k3") + table.lay() + table.look(9) == []


def test_a_turn_of_one_token_ends_when_the_other_player_acts_or_a_button_is_pressed(table):
    assert table.token("j6", 1) + table.look(60) == []
    assert table.token("j6", 2, blocks=True) == ["1 boost j6"]
    assert table.command(Declare()) == ["2 block j6"]
    assert table.command(Declare()) == ["1 skip"]


def test_a_skip_is_inferred_from_the_other_teams_cart_or_token(table):
    assert table.move("i1-i4") == ["1 skip", "2 i1-i4"]
    assert table.token("j6", 2) == ["1 skip"]


def test_a_move_that_other_tiles_allow_is_a_foul_over_these_even_once_they_are_cleared(table):
    table.lay("1b k2 k3")
    assert table.move("k1-k5") == ["illegal wrong-stop"]
    assert table.lay() + table.look(9) == []
    assert table.move("k5-k1") == ["restored"]
    assert table.move("k1-k5") == ["1 k1-k5"]


def test_two_tiles_that_were_cleared_with_the_move_still_count(table):
    table.lay("1b k2 k3", "6a k4 j4")
    table.tracks = []
    assert table.move("k1-k6") == ["illegal wrong-stop"]
    assert table.move("k6-j5") == ["1 k1-j5 via 1b k2 k3 6a k4 j4"]


@pytest.mark.parametrize(
    ("hidden", "first"),
    [("j5", "k1-j5"), ("k1 j5", "k1-j5"), ("", "k1-")],
    ids=["a hand over its end", "a hand over both ends", "the cart in the hand"],
)
def test_cleared_tiles_count_until_the_move_is_seen_whole(table, hidden, first):
    table.lay("1b k2 k3", "6a k4 j4")
    table.tracks, table.hidden = [], set(map(parse_cell, hidden.split()))
    assert table.move(first) + table.look() == []
    table.carts[parse_cell("j5")], table.hidden = 1, set()
    assert table.look() == ["1 k1-j5 via 1b k2 k3 6a k4 j4"]


def test_tiles_count_that_are_cleared_while_the_cart_rests_on_a_boost(table):
    assert table.token("k4", 1) + table.lay("1b k2 k3") == []
    assert table.move("k1-k4") + table.lay() == []
    assert table.move("k4-k6") == ["1 boost k4 k1-k6 via 1b k2 k3"]


def test_cleared_tiles_do_not_bind_a_later_move(table):
    table.lay("1b k2 k3", "6a k4 j4")
    table.tracks = []
    assert table.move("k1-j5") == ["1 k1-j5 via 1b k2 k3 6a k4 j4"]
    assert table.move("i1-i4") + table.move("j5-j8") == ["2 i1-i4", "1 j5-j8"]


def test_cleared_tiles_do_not_bind_a_second_try(table):
    table.lay("1b k2 k3", "6a k4 j4")
    table.tracks = []
    assert table.move("k1-k6") + table.look(9) == ["illegal wrong-stop"]
    assert table.move("k6-k5") == ["1 k1-k5"]


def test_tiles_that_were_tried_with_the_cart_in_the_hand_count_for_nothing(table):
    assert table.move("k1-") + table.lay("1b k2 k3", "6a k4 j4") + table.lay() == []
    table.carts = dict(STARTS)
    assert table.look() + table.move("k1-k6") == ["1 k1-k6"]


def test_tiles_that_were_only_tried_count_for_nothing(table):
    assert table.lay("1b j3 j4", "6a k2 k3") + table.look(9) + table.lay() == []
    assert table.move("k1-k6") == ["1 k1-k6"]


def test_a_cart_may_rest_on_its_track_or_on_a_boost(table):
    assert table.token("k4", 1) + table.lay("1b k2 k3") == []
    assert table.move("k1-k3", seconds=3) + table.move("k3-k4", seconds=3) == []
    assert table.look(2) == ["illegal wrong-stop boost"]
    assert table.move("k4-k6") == ["1 boost k4 k1-k6 via 1b k2 k3"]


def test_a_cart_in_the_hand_is_not_home(table):
    assert table.move("k1-", seconds=5) == ["notice cart-missing"]


def test_nobody_is_accused_while_a_hidden_boost_could_explain_the_move(table):
    table.hidden = {parse_cell("k6")}
    assert table.move("k1-k8", seconds=5) == ["notice board-hidden"]
    table.hidden = set()
    assert table.look() == ["illegal no-track"]


def test_a_hand_over_an_idle_cart_holds_nothing_up(table):
    table.hidden = {parse_cell("a9"), parse_cell("a10"), parse_cell("a11")}
    assert table.move("k1-k6") == ["1 k1-k6"]
    assert table.move("i1-i8") == ["illegal no-track"]


def test_cells_keep_their_printed_names_from_every_seat(table):
    table.carts[parse_cell("k6")] = table.carts.pop(parse_cell("k1"))
    board = Board(kit=Kit(table.carts), arms=(Arm(90.0),))
    assert table.look(board=board) == ["1 k1-k6"]
    assert table.follower.seat(1) is Sides.S


def test_a_hand_that_lingers_over_the_track_is_waited_for(table):
    table.hidden = {parse_cell("k2"), parse_cell("k3")}
    assert table.move("k1-k6", seconds=3) == []
    table.hidden = set()
    assert table.lay("1b k2 k3", "2b k4 k5") == ["1 k1-k6 via 1b k2 k3 2b k4 k5"]


def test_two_turns_with_no_view_between(table):
    assert table.move("k1-k6", "i1-i4") == ["1 k1-k6", "2 i1-i4"]


def test_turns_that_the_next_hand_came_too_soon_to_tell_of_are_not_lost(table):
    assert table.move("k1-k6", "i1-i4", seconds=0) == []
    assert table.move("a11-i5") == ["1 k1-k6", "2 i1-i4", "1 a11-i5"]


def test_nor_is_one_whose_cart_is_pushed_on_at_once(table):
    assert table.move("a11-i5", seconds=0) == []
    table.lay("5b c9 b9", seconds=0)
    assert table.move("a9-i5", "i5-", seconds=0) == []
    table.carts[parse_cell("j5")] = 1
    assert table.look() == ["1 a11-i5", "2 a9-i5 push j5 via 5b c9 b9"]


def test_but_they_are_forgotten_if_the_carts_are_put_back(table):
    table.move("k1-k6", "i1-i4", seconds=0)
    assert table.move("k6-k1", "i4-i1") == []
    assert table.move("k1-k8", "i1-i4", "a9-c9", seconds=5) == ["notice played-on"]


def test_a_move_is_taken_back_on_the_table_or_by_undo(table):
    table.move("k1-k6")
    assert table.move("k6-k1") == ["undone"]
    table.token("j13", 1)
    table.move("k1-k6")
    assert table.command(Undo()) + table.look(9) == ["undone", "notice match-table"]
    assert table.move("k6-k1", seconds=9) == []
    table.tokens = []
    assert table.look() == ["notice table-matches"]


def test_a_token_that_is_moved_must_go_back(table):
    table.token("j13", 1)
    table.move("k1-k6")
    table.tokens = [Token(parse_cell("j14"), 1)]
    assert table.look(5) == ["illegal disturbed token"]
    table.tokens = [Token(parse_cell("j13"), 1)]
    assert table.look() == ["restored"]


def test_a_foul_or_a_muddle_can_be_accepted(table):
    assert table.move("k1-k8") + table.command(Accept()) == ["illegal no-track", "1 k1-k8"]
    assert table.move("k8-i1", "i1-k8", "a9-j13", seconds=5) == ["notice played-on"]
    assert table.command(Accept()) + table.look(9) == ["corrected"]
    assert table.follower.view().squares[parse_cell("i1")].owner == 1


def test_a_declared_move_stands_until_the_camera_agrees_and_then_it_watches_again(table):
    assert table.command(Declare("k1-k6")) + table.look(9) == ["1 k1-k6"]
    assert table.move("k1-k6") == []
    assert table.move("k6-k18") == ["illegal no-track"]


def test_a_game_is_resumed_with_the_move_that_was_made_meanwhile(table):
    table.token("j6", 1)
    table.token("j6", 2, blocks=True)
    table.move("i1-i4")
    resumed = Table(table.carts, table.events)
    resumed.tokens = table.tokens
    assert resumed.move("k1-k6") == ["1 k1-k6"]


def test_setting_up_again_begins_a_new_game_and_an_absent_board_does_not_lose_the_old(table):
    table.move("k1-k6")
    table.move("i1-i4")
    assert table.look(5, Board()) == ["notice cleared"]
    assert table.follower.expected == ("maze", "roots", "gemmea")
    assert table.look() == []
    assert table.follower.expected == ("gemmea",)
    assert table.move("k6-k1", "i4-i1", seconds=5) == ["notice cleared", "game"]


def test_a_table_that_is_not_ready_is_told_why_and_a_game_under_way_is_joined():
    assert Table({}).look(5) == ["notice carts-misplaced"]
    assert Table(pitch=20).look(5) == ["notice board-small"]
    assert Table().move("k1-j9", "i1-i4") == ["game", "corrected", "notice joined"]


def test_accept_ends_a_game_in_which_nobody_can_move():
    table = Table()
    table.look()
    table.follower.paused = True
    for name, value in (("carts", "a11 / a9"), ("b9", "block 1"), ("b11", "boost 1")):
        table.command(Correct(name, value))
    table.command(Declare("boost a10"))
    assert table.follower.offering
    assert table.command(Accept()) == ["2 end", "result"]
