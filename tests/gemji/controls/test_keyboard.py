import pytest

from gemji.controls.keyboard import Keyboard
from gemji.controls.requests import Action, parse_request
from gemji.errors import BadInput
from referee.commands import Correct, Declare, EndGame, NewGame, Undo


@pytest.mark.parametrize(
    ("typed", "order"),
    [
        (" UNDO ", Undo()),
        ("q", Action.QUIT),
        ("move G1 \u2013 f3", Declare("g1-f3")),
        ("set c3 NE", Correct("c3", "ne")),
        ("set c3 2", Correct("c3", "2")),
        ("set turn 2", Correct("turn", "2")),
        ("set hand 2 5", Correct("hand 2", "5")),
        ("set pawns 1 g1, f3", Correct("pawns 1", "g1 f3")),
        ("new game", NewGame()),
        ("new 3 players", NewGame(players=3)),
        ("new Roots 4 stroke-link", NewGame("roots", 4, frozenset({"stroke-link"}))),
        ("new maze", NewGame("maze", None, frozenset())),
    ],
)
def test_typed_orders(typed, order):
    assert parse_request(typed) == order


@pytest.mark.parametrize("typed", ["", "set c3", "move", "fly", "solo 3", "listen 5", "read x"])
def test_nonsense_is_answered_with_what_can_be_typed(typed):
    with pytest.raises(BadInput, match="set c3 NE"):
        parse_request(typed)


def test_single_keys_act_at_once_and_arrows_and_dropped_lines_do_nothing():
    orders, echoes = [], []
    keyboard = Keyboard(orders.append, echoes.append, single_keys=True)
    for keys in ("U", "\x1b[A\x1b[D", ":undo", "\x1b", ":enx\x7f", "d\n"):
        keyboard.type(keys)
    assert orders == [Undo(), EndGame()]
    assert echoes == [None, None, "undo", None, "en", None]


def test_a_pipe_gives_whole_lines(capsys):
    orders = []
    Keyboard(orders.append, print, single_keys=False).type("draw\r\n\nfly\nundo\n")
    assert orders == [Declare(), Undo()]
    assert "'fly' is not a command" in capsys.readouterr().err
