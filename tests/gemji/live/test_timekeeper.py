import pytest

from gemji.cameras import Stall
from gemji.config.settings import Settings, Speech
from gemji.controls.requests import parse_request
from gemji.history.log_writer import LogWriter
from gemji.history.recorder import Recorder
from gemji.live.announcer import Announcer
from gemji.live.loop import Loop
from gemji.live.timekeeper import READING_SECONDS, Timekeeper
from referee.clock import parse_control
from referee.following import Choices, Follower
from tests.scripted import NORTH, PICTURE, SOUTH, ScriptedEyes
from vision.frames import Frame

TICK = 0.125


class Table(ScriptedEyes):
    """A loop with a clock, and its watcher, which sees a tile when the test lays one."""

    def __init__(self, folder, control, laid):
        super().__init__(list(laid))
        self.writer, self.follower = LogWriter(folder), Follower(Choices("roots"))
        self.seconds, self.updates, events = 0.0, [], []
        if resumed := self.writer.last_game():
            self.follower.resume(events := resumed.events)
            self.writer.carry_on(resumed.path)
        recorder, announcer = (
            Recorder(self.writer, 0),
            Announcer([self.updates.append], Speech.BRIEF),
        )
        keeper = Timekeeper(self.follower, recorder, parse_control(control), events)
        self.loop = Loop(lambda *_: self, self.follower, recorder, announcer, timekeeper=keeper)
        self.wait(TICK)

    def see(self, frame):
        return super().see(Frame(frame.picture, len(self.script)))

    def wait(self, seconds, camera=True):
        for _ in range(round(seconds / TICK)):
            self.seconds += TICK
            self.loop.step(Frame(PICTURE, self.seconds) if camera else Stall(self.seconds, 0, "No"))

    def lay(self, side, tile):
        self.script.append((side, tile))
        self.wait(2 * TICK)

    def type(self, words):
        assert self.loop.obey(parse_request(words)) == ""
        self.wait(TICK)

    @property
    def clocks(self):
        """As the displays have them."""
        return self.updates[-1].view.clocks

    @property
    def said(self):
        return [each.announcement.sentence for each in self.updates if not each.silent]

    def logged(self, kind):
        return [event for event in self.writer.last_game().events if event["type"] == kind]


@pytest.fixture
def open_table(tmp_path):
    tables = []

    def open_one(control):
        for table in tables:
            table.writer.close()
        tables.append(Table(tmp_path, control, tables[-1].script if tables else ()))
        return tables[-1]

    yield open_one
    tables[-1].writer.close()


def begun(table):
    table.wait(20)
    table.lay(SOUTH, "a1 NE")
    return table


def test_with_no_clock_nothing_is_shown_or_logged(open_table):
    table = begun(open_table("none"))
    assert (table.clocks, table.logged("clock")) == ((), [])


def test_it_runs_for_the_player_on_turn_who_gets_the_increment_and_the_reading_back(open_table):
    table = begun(open_table("1+5"))
    table.wait(20)
    assert table.clocks == (65, 40)
    table.lay(NORTH, "b1 W")
    assert table.logged("clock")[-1]["left"] == pytest.approx([65, 45 + READING_SECONDS], abs=0.2)
    table.wait(3)
    assert table.clocks == (62, 47)


def test_a_limit_for_each_move_begins_afresh(open_table):
    table = begun(open_table("30/move"))
    table.wait(25)
    table.lay(NORTH, "b1 W")
    table.wait(4)
    assert table.clocks == (26, 30)


@pytest.mark.parametrize("cause", ["pause", "camera", "darkness", "foul", "question"])
def test_it_stops_while_the_referee_is_not_waiting_for_a_move(open_table, cause):
    table = begun(open_table("1"))
    table.lay(NORTH, "b1 W")
    if cause == "pause":
        table.type("pause")
    elif cause in ("foul", "question"):
        table.lay(*{"foul": (SOUTH, "a2 N"), "question": (NORTH, "a2 NS")}[cause])
        table.wait(5)
        assert getattr(table.follower, cause)
    table.blind, before = cause == "darkness", table.clocks
    table.wait(90, camera=cause != "camera")
    assert table.clocks == before
    assert (table.logged("clock")[-1]["running"], table.logged("result")) == (False, [])


def test_a_referee_that_hangs_charges_a_second_at_most(open_table):
    table = begun(open_table("1"))
    table.seconds += 600
    table.wait(TICK)
    assert table.clocks == (60, 59)


def test_nobody_is_charged_for_a_turn_that_passed_unseen(open_table):
    table = begun(open_table("1"))
    table.lay(NORTH, "b1 W")
    table.wait(30)
    table.lay(NORTH, "c1 N")
    table.wait(1)
    assert [each["move"] for each in table.logged("move")][-2:] == ["draw", "c1 N"]
    assert table.logged("clock")[-1]["left"] == [60, 60]


def test_it_warns_then_ends_the_game_and_undo_gives_the_turn_back(open_table):
    table = begun(open_table("1.25"))
    table.wait(75)
    assert table.said[-2:] == ["Player 2, you have one minute left.", "Player 2, ten seconds."]
    assert (table.clocks, table.logged("result")) == ((75, 0), [])
    table.wait(2)
    assert "Player 2 is out of time. Player 1 wins!" in table.said[-1]
    assert (table.logged("move")[-1]["move"], table.clocks) == ("timeout 2", (75, 0))
    table.type("undo")
    table.wait(5)
    assert (table.clocks, table.follower.view().result) == ((75, 70), None)


def test_a_move_that_is_under_way_as_the_time_goes_is_waited_for(open_table):
    table = begun(open_table("10/move"))
    table.wait(9)
    table.busy = True
    table.wait(5)
    table.busy = False
    table.lay(NORTH, "b1 W")
    assert (table.logged("result"), table.clocks) == ([], (10, 10))
    table.busy = True
    table.wait(17)
    assert table.logged("result")[0]["winner"] == 2


def test_the_log_alone_brings_the_clock_back_after_a_power_cut(open_table):
    table = begun(open_table("2+3"))
    table.lay(NORTH, "b1 W")
    table.lay(SOUTH, "a2 NS")
    table.wait(50)
    table = open_table("none")
    table.wait(10 + TICK)
    assert table.clocks == (126, 123 - 45 - 10)


def test_it_can_be_switched_on_and_off_in_the_middle_of_a_game(open_table):
    table = begun(open_table("none"))
    table.loop.retune(Settings(clock="1+0"))
    table.wait(5 + TICK)
    assert table.clocks == (60, 55)
    table.loop.retune(Settings())
    table.wait(TICK)
    assert table.clocks == open_table("1").clocks == ()


def test_a_player_may_resign_out_of_turn(open_table):
    table = begun(open_table("none"))
    table.type("resign 1")
    assert "Player 1 resigns. Player 2 wins!" in table.said[-1]
    assert open_table("none").follower.view().result.winner == 2
