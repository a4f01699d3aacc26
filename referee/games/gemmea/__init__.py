"""Gemmea: race four minecarts to the middle of a cross, over track laid afresh for each move.

The game is by first-year students at ICAN (2019): orso2p2n.github.io/portfolio/gemmea.
"""

from referee.games.gemmea.board_data import FACTS
from referee.games.gemmea.rules import Gemmea
from referee.games.gemmea.view import TITLE
from referee.rules import Game

GEMMEA = Game(
    name="gemmea",
    title=TITLE,
    players=range(2, 3),
    house_rules={"soft-block": "a Block only cancels its Boost, and does not stop carts"},
    options=tuple(FACTS),
    deeds=(
        *("cart", "home", "boost", "block", "skip", "end"),
        *("boost-cart", "boost-home", "block-cart", "block-home"),
    ),
    reasons=(
        ("no-token-left", ""),
        ("boost-place", ""),  # on a cart, a token or the centre, or off the board
        ("no-boost", ""),  # a Block with no bare Boost beneath it
        ("no-cart", ""),
        ("turn", ""),
        ("same-tile", ""),
        ("tile", "off-board"),
        ("tile", "centre"),
        ("tile", "occupied"),
        ("tile", "wall"),
        ("no-track", "broken"),  # the tiles make no track from the cart
        ("no-track", ""),  # no tiles could take the cart there
        ("wall", ""),
        ("block", ""),
        ("off-board", ""),  # the cart runs or jumps off where there is no rail
        ("endless", ""),
        ("push", "stuck"),
        ("push", "circle"),
        ("wrong-stop", ""),
        ("wrong-stop", "boost"),  # the cart was left on a Boost
        ("wrong-stop", "push"),  # the pushed cart stops elsewhere
        ("game-over", ""),
        ("disturbed", "token"),  # a token was moved, turned over or taken off
    ),
    news=(
        "cart-home",  # player; number: carts still to bring home
        "offer-end",  # neither side can move: Accept or EndGame makes it a tie
        "cart-missing",  # cells: a cart has been off the board for seconds
        "carts-misplaced",  # before play, the carts are not on their starts
        "board-hidden",  # cells: they cannot be read, and a verdict hangs on them
        "board-small",  # the board has too few pixels
    ),
    opening=Gemmea.opening,
    defaults=FACTS,
    printed_board=True,
)
