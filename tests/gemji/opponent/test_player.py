import json
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from benchmarks.refereeing import read_log
from gemji.config.settings import Settings, Speech
from gemji.controls.requests import Action, parse_request
from gemji.live import run
from gemji.live.options import WatchOptions
from gemji.opponent import worker
from gemji.wording.catalogue import all_phrases
from referee.events import EventError
from referee.following import Choices, Follower
from referee.games.maze.moves import Pass, Walk, Wall
from referee.notation import parse_cell
from referee.placement import Placement
from referee.rules import News
from referee.verdicts import Asked, Question
from tests.referee.simulated import Table, brief, tile
from tests.scripted import GRID, PICTURE, blank_film
from tests.solo import Person, solo_loop
from vision.frames import Frame

PHRASES = set(all_phrases())
STORY = ("move", "illegal", "restored", "undone", "result")
ROOTS_STATUS = (
    "Player 2 to play. Player 1, plays even. Tiles in hand: five. Joker in hand. "
    "Player 2, plays odd. Tiles in hand: six. Joker in hand."
)


@pytest.fixture(autouse=True)
def thinking_here(monkeypatch):
    def ponder(question):
        brief_question = replace(question, limit=replace(question.limit, nodes=200))
        return SimpleNamespace(ready=True, result=brief_question.answer, drop=lambda: None)

    monkeypatch.setattr("gemji.opponent.worker.start_search", ponder)


class Room:
    """The whole loop, over a simulated table."""

    busy = blind = False
    grid = GRID

    def __init__(self, folder, table, **settings):
        self.folder, self.table, self.seconds, self.boards = folder, table, 0.0, []
        self.start(**settings)

    def start(self, events=(), **settings):
        self.follower = Follower(self.table.choices)
        self.follower.resume(events)
        self.loop, self.log_writer, self.moments = solo_loop(
            lambda *_: self, self.folder, Settings(**settings), self.follower
        )
        self.show(self.table.piles)

    def see(self, frame):
        return self.boards.pop() if self.boards else None

    def show(self, piles, cells=(), seat=1, wait=1.5):
        self.table.piles = dict(piles)
        self.boards.append(self.table.board([self.table.arm(seat, cells)] if cells else []))
        self.wait(wait)

    def wait(self, seconds):
        for _ in range(round(4 * seconds)):
            self.seconds += 0.25
            self.loop.step(Frame(PICTURE, self.seconds))

    def order(self, typed):
        self.loop.obey(parse_request(typed) if isinstance(typed, str) else typed)
        self.wait(1)
        return self.said

    @property
    def said(self):
        told = [moment.announcement for moment in self.moments if moment.announcement.phrases]
        assert {phrase for each in told for phrase in each.phrases} <= PHRASES
        return told[-1].sentence

    @property
    def events(self):
        return read_log(self.log_writer.path)


class Solo(Room):
    def __init__(self, folder, player=1, turns=0, seed=2, **settings):
        self.person = Person(seed, player)
        table = Table(piles=self.person.piles, grid=False, placement=Placement(turns))
        super().__init__(folder, table, **{"solo": "medium", "solo_player": 3 - player, **settings})

    def play(self, moves):
        for _ in range(moves):
            if not self.person.position.result:
                self.make(self.person.next_move(self.moments))
        return self

    def make(self, move):
        self.person.make(move)
        if not isinstance(move, Pass):
            self.show(self.person.piles, move.deed.cells)

    def misplace(self, legal=True):
        """Returns the move that was asked for."""
        asked, position = self.person.next_move(self.moments), self.person.position
        others = (m for m in position.legal_moves() if m.deed.kind == asked.deed.kind)
        self.wrong = (
            next(m for m in others if m != asked) if legal else Walk(asked.start, parse_cell("g7"))
        )
        self.show(self.person.laid(self.wrong), self.wrong.deed.cells)
        return asked


@pytest.fixture
def open_room(tmp_path):
    rooms = []

    def open_one(kind=Solo, *arguments, **settings):
        rooms.append(kind(tmp_path, *arguments, **settings))
        return rooms[-1]

    yield open_one
    for room in rooms:
        room.log_writer.close()


@pytest.mark.parametrize(
    ("player", "turns", "level"), [(1, 2, "hard"), (2, 1, "easy"), (2, 2, "medium")]
)
def test_a_solo_game_is_played_to_its_end_by_ear_from_any_side(open_room, player, turns, level):
    room = open_room(Solo, player, turns, solo=level).play(120)
    story, game = brief(room.events, STORY), room.person.game
    assert story[-1] == f"result {game[-1].result.winner}" and len(story) == len(game)
    assert room.follower.history.position.pawns == game[-1].pawns
    assert room.said.endswith("Well played.")


def test_its_move_is_logged_shown_and_waited_for(open_room):
    room = open_room().play(7)
    asked, chose = room.person.next_move(room.moments), room.events[-1]
    assert (chose["type"], chose["player"], chose["move"]) == ("chose", 2, str(asked))
    path = room.moments[-1].screen.view.path
    assert (path[0], path[-1]) == (asked.start, asked.end)
    room.wait(30)
    assert room.events[-1] == chose
    assert room.order("repeat") == room.order("hint") and room.said.startswith("Please move my")
    assert room.play(1).moments[-1].view.path == ()


@pytest.mark.parametrize(("moves", "legal"), [(3, True), (7, True), (7, False)])
def test_a_piece_in_the_wrong_place_is_called_and_the_move_told_again(open_room, moves, legal):
    room = open_room().play(moves)
    told = room.said
    room.misplace(legal)
    assert room.said == "That is not my move. Please put it back."
    room.show(room.person.piles, room.wrong.deed.cells)
    assert brief(room.events, STORY)[-2:] == [f"wrong-place {room.wrong}", "restored"]
    assert room.said == told


@pytest.mark.parametrize("moves", [3, 7])
def test_it_may_go_straight_from_the_wrong_place_to_the_right_one(open_room, moves):
    room = open_room().play(moves)
    room.make(asked := room.misplace())
    assert brief(room.events, STORY)[-2:] == [f"wrong-place {room.wrong}", f"2 {asked}"]


def test_the_player_has_the_last_word_on_a_wrong_place(open_room):
    room = open_room().play(7)
    room.misplace()
    room.order(Action.DRAW_OR_ACCEPT)
    room.person.make(room.wrong)
    assert brief(room.events, STORY)[-1] == f"2 {room.wrong}"
    assert len(room.play(2).follower.history.moves) == 10


def test_moving_ones_own_pawn_in_the_referees_turn_does_not_swap_the_corners(open_room):
    room = open_room(Solo, 2).play(6)
    own = next(room.person.position.walks(2))
    room.show(room.person.laid(own), own.deed.cells)
    assert brief(room.events, STORY)[-1] == f"wrong-place {own}"


def test_after_an_undo_it_waits_for_the_table_and_then_for_the_player(open_room):
    room = open_room().play(6)
    before, move = room.person.piles, room.person.next_move(room.moments)
    room.make(move)
    room.order("undo")
    assert room.moments[-1].view.path == ()
    room.show(before, move.deed.cells)
    assert (room.said, room.follower.history.chosen) == ("Thank you.", None)


def test_a_solo_game_resumes_from_its_log_alone_with_the_same_move(open_room):
    room = open_room(Solo, 2, 2).play(8)
    told, events = room.said, room.events
    room.log_writer.close()
    room.start(events)
    assert room.said == told
    assert len(room.play(4).follower.history.moves) == 12
    assert room.follower.history.chosen


@pytest.mark.parametrize("damage", [{"move": "a7-g1"}, {"path": [[0, 6], [4, 4]]}, {"seat": "?"}])
def test_a_damaged_choice_in_a_log_is_refused(open_room, damage):
    *events, chose = open_room().play(7).events
    with pytest.raises(EventError):
        Follower(Choices()).resume([*events, json.loads(json.dumps(chose | damage))])


def test_the_table_is_still_watched_while_it_thinks(open_room, monkeypatch):
    room, dropped = open_room().play(6), []
    slow = SimpleNamespace(ready=False, drop=lambda: dropped.append(True))
    monkeypatch.setattr("gemji.opponent.worker.start_search", lambda question: slow)
    room.loop._assistant._opponent._thinker._limit = worker.Limit(seconds=60)
    before, move = room.person.piles, room.person.next_move(room.moments)
    room.make(move)
    room.show(before, move.deed.cells, wait=3)
    assert brief(room.events, STORY)[-2:] == [f"1 {move}", f"undone {move}"] and dropped


def test_watch_takes_its_seat_from_the_settings(tmp_path):
    table = Table(piles=Person(2, 2).piles, grid=False)
    boards = iter([table.board()])
    watcher = SimpleNamespace(busy=False, blind=False, grid=GRID, see=lambda _: next(boards, None))
    film, log = str(blank_film(tmp_path / "film.avi", 1)), tmp_path / "log"
    settings = Settings(source=film, speaker="none", solo="easy", solo_player=1)
    run.referee_table(WatchOptions(settings, Choices("maze"), log, batch=True), lambda *_: watcher)
    events = {event["type"]: event for event in read_log(log)}
    assert (events["solo"]["level"], events["chose"]["move"]) == ("easy", "wall d4")


def shut_in(room, player, cell, *walls):
    """Paused, since the table does not follow."""
    room.order("pause")
    for fact in (f"pawns {player} {cell}", *(f"{wall} wall" for wall in walls), f"turn {player}"):
        room.order(f"set {fact}")
    room.order("pause")


def test_a_player_who_cannot_move_is_told_to_pass(open_room):
    room = open_room().play(6)
    shut_in(room, 1, "g1", "f1", "g2")
    assert room.said == "You can't move, so pass."
    assert room.order("pass").startswith("Please")


def test_the_referee_declares_its_own_pass(open_room):
    room = open_room().play(6)
    shut_in(room, 2, "a7", "a6", "b7")
    assert brief(room.events, STORY)[-1] == "2 pass"


def test_one_button_goes_through_the_levels_and_back_to_refereeing(open_room):
    room = open_room(solo="none")
    said = [room.order(Action.NEXT_LEVEL) for _ in range(4)]
    levels = [
        f"I will play as Player 2. The level is {each}." for each in ("easy", "medium", "hard")
    ]
    assert said == [*levels, "I will only referee."]
    room.make(Wall(parse_cell("c3")))
    assert room.follower.history.chosen is None
    assert room.order("solo").startswith("Please lay my wall.")


def test_a_hint_is_a_legal_move_that_is_drawn_and_binds_nobody(open_room):
    room = open_room().play(6)
    said = room.order("hint")
    path, position = room.moments[-1].view.path, room.person.position
    assert said.startswith("Try your pawn at home.") and not position.foul(Walk(path[0], path[-1]))
    other = next(walk for walk in position.walks(1) if walk.end != path[-1])
    room.make(other)
    assert brief(room.events, STORY)[-1] == f"1 {other}"


def roots(open_room, **settings):
    """Player 2 sits north. Both have laid a tile, and Player 1 another."""
    room = open_room(Room, Table(Choices("roots")), **settings)
    for player, name, face in ((1, "a1", "NE"), (2, "b1", "W"), (1, "a2", "NS")):
        cell = parse_cell(name)
        room.show(room.table.piles | {cell: (tile(face),)}, [cell], player)
    return room


def test_a_roots_hint_says_where_each_kind_fits_and_another_place_when_asked_again(open_room):
    room = roots(open_room)
    first = room.order("hint")
    assert first == (
        "With one stroke: third from your left, fifth row from you. Stroke pointing toward you. "
        "With three strokes: third from your left, fifth row from you. "
        "Strokes pointing away, left and toward you. "
        "With the Joker: third from your left, fifth row from you."
    )
    assert set(room.moments[-1].screen.cells) == {parse_cell("c1")}
    assert room.order("hint") != first
    assert room.order("solo") == "I can't play this game, but I can referee it."


def test_the_board_is_read_from_the_seat_of_whoever_asks(open_room):
    room = roots(open_room)
    assert room.order("read") == (
        f"{ROOTS_STATUS} "
        "Fourth row from you. Fifth from your left, strokes pointing away and toward you. "
        "Fifth row from you. Fourth from your left, stroke pointing right. "
        "Strokes pointing left and toward you."
    )
    assert room.order("read 1") == "First row from you. Nothing there."
    assert room.order("read 6") == room.order("read 0") == "There is no such row."
    room.order("listen 1")
    rows = [room.order("row") for _ in range(3)]
    assert rows[0] == rows[2] == "Row one. Strokes north and east. Stroke west."
    assert rows[1] == "Row two. Strokes north and south."


def test_full_speech_tells_moves_from_the_listeners_seat(open_room):
    room = roots(open_room, speech=Speech.FULL, listener=2)
    assert room.said.startswith(
        "Player 1 lays a tile. Fifth from your left, fourth row from you. "
        "Strokes pointing away and toward you."
    )


def test_a_maze_row_is_read_with_its_counts_walls_and_pawns(open_room):
    room = open_room()
    room.make(Wall(parse_cell("b1")))
    words = ["", "One.", "Two.", "Three.", "Four."]
    a1, _, *rest = (words[count] for count in room.person.position.counts[:6])
    assert room.order("read 1") == (
        f"Row one. {a1} Wall. {' '.join(rest)} Your three pawns, on an unseen tile."
    )
    assert room.order("read 7").startswith("Row seven. Their three pawns, on")


def test_with_no_game_there_is_nothing_to_read_or_hint_at(open_room):
    room = open_room(Room, Table())
    assert room.order("read") == room.order("hint") == "No game has begun yet."
    assert room.order("solo hard 1") == "I will play as Player 1. The level is hard."


def test_a_hint_that_names_a_column_and_a_row_marks_the_cell_of_that_name(open_room):
    room = roots(open_room)
    room.order("draw")
    assert room.order("hint").startswith("With two strokes, bent: column")
    named = re.findall(r"column (\w), row (\w+)", room.said)
    rows = ["", "one", "two", "three", "four", "five"]
    cells = [parse_cell(f"{column.lower()}{rows.index(row)}") for column, row in named]
    assert len(cells) == 4 and tuple(cells) == room.moments[-1].announcement.cells


def test_the_status_gives_the_turn_parities_hands_and_jokers(open_room):
    room = roots(open_room)
    assert room.order("status") == ROOTS_STATUS
    room.order("set hand 1 31")
    room.order("set joker 1 spent")
    assert "Tiles in hand: twenty or more. Joker played. Player 2," in room.order("s")
    room.order("end")
    assert room.order("status").startswith("Player 2 wins! Player 1, plays even.")


def test_the_status_ends_on_a_question_that_is_still_open(open_room):
    room = roots(open_room)
    room.follower.enter(Asked(News(Question.DREW, 1)), 0.0)
    assert room.order("status") == f"{ROOTS_STATUS} Did Player 1 draw a tile? If not, press undo."


def lay_out_again(room):
    room.order("new")
    room.show({}, wait=6)
    room.person = Person(3, 1)
    room.show(room.person.piles, wait=3)
    assert room.follower.history and not room.follower.history.steps


@pytest.mark.parametrize(
    ("fixed", "asked", "first", "second"),
    [("none", "solo easy", "easy", None), ("hard", "solo off", None, "hard")],
)
def test_what_is_asked_holds_for_one_game_and_the_settings_for_all(
    open_room, fixed, asked, first, second
):
    room = open_room(solo=fixed)

    def level():
        return room.follower.history.human and room.follower.history.seated.level

    room.order(asked)
    lay_out_again(room)
    assert level() == first, "a game with no moves does not use the request up"
    room.make(Wall(parse_cell("c3")))
    lay_out_again(room)
    assert level() == second
