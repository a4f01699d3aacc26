import pytest

from referee.clock import TimeControl, parse_control
from referee.rules import SetupError


@pytest.mark.parametrize(
    ("typed", "control"),
    [
        ("10+5", TimeControl(600, 5)),
        (" 10 Min + 5 s", TimeControl(600, 5)),
        ("2,5", TimeControl(150)),
        ("30/move", TimeControl(30, each_move=True)),
        ("30 s a move", TimeControl(30, each_move=True)),
        ("2 minutes per turn", TimeControl(120, each_move=True)),
        ("Off", None),
    ],
)
def test_a_clock_is_read_as_people_write_it_and_as_it_is_logged(typed, control):
    assert parse_control(typed) == control
    assert parse_control(str(control)) == control


@pytest.mark.parametrize("typed", ["soon", "-5", "0+5", "0/move", "99999", "5+", "1e9", "nan"])
def test_what_is_no_clock_is_refused(typed):
    with pytest.raises(SetupError, match="not a clock"):
        parse_control(typed)
