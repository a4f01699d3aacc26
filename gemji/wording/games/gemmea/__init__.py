"""What is said in Gemmea."""

from gemji.wording.common import (
    AT_CELL,
    AT_SECOND_CELL,
    END_TAKEN_BACK,
    ENDED,
    GAME_OVER,
    LOOK,
    OFFER_END,
    PUT_BACK,
    TAKE_BACK,
)
from gemji.wording.games.gemmea.rulebook import rulebook
from gemji.wording.games.gemmea.written import OPTIONS_FILE, turn_in_words
from gemji.wording.interface import Wording
from gemji.wording.lines import line
from referee.games.gemmea.board import TEAMS

CART_BACK = "Please put the cart back."
_TOKENS = {"boost": "Player {player} lays a Boost.", "block": "Player {player} lays a Block."}
_FROM = ("Player {player} moves a cart from", *AT_CELL)
_TRIPS = {"cart": (*_FROM, "It goes to", *AT_SECOND_CELL), "home": (*_FROM, "It goes home.")}
_BOTH_BACK = line("Turn taken back", "Player {player}'s token and cart both go back.")

_BOOST = "A Boost needs a free cell outside the centre."
_BLOCK = "A Block goes on top of a Boost."
_JUMP = "A cart that reaches a Boost jumps two cells."
_PUSH = "A cart in the way is pushed one cell on."
_STOP = "The cart stops on the cell beyond the track."
_TILES = "Tiles can't lie on a wall, a token, a cart or the centre."
_STARTS = "Put each cart on a start cell of its team."

GEMMEA = Wording(
    opening=line("Gemmea", "Let's play Gemmea.", "Sapphire is Player 1."),
    deeds={
        **{kind: line("", words, *AT_CELL) for kind, words in _TOKENS.items()},
        **{kind: line("", *words) for kind, words in _TRIPS.items()},
        **{
            f"{token}-{trip}": line("", laying, *moving)
            for token, laying in _TOKENS.items()
            for trip, moving in _TRIPS.items()
        },
        "skip": line("Player {player} skips", "Player {player} skips a turn."),
        "end": ENDED,
    },
    fouls={
        ("no-token-left", ""): line("Only four tokens", "You have no tokens left.", cure=TAKE_BACK),
        ("boost-place", ""): line("No Boost there", _BOOST, cure=TAKE_BACK),
        ("no-boost", ""): line("Block needs a Boost", _BLOCK, cure=TAKE_BACK),
        ("no-cart", ""): line("No cart there", "There was no cart on that cell.", cure=TAKE_BACK),
        ("turn", ""): line("Not its turn", "It is not that cart's turn.", cure=CART_BACK),
        ("same-tile", ""): line(
            "Same tile twice", "There is only one of each tile.", cure=CART_BACK
        ),
        ("tile", "off-board"): line(
            "Tile off the board", "A tile hangs off the board.", cure=CART_BACK
        ),
        ("tile", "centre"): line("Tile on the centre", _TILES, cure=CART_BACK),
        ("tile", "occupied"): line("Tile on a piece", _TILES, cure=CART_BACK),
        ("tile", "wall"): line("Tile on a wall", "A tile lies across a wall.", cure=CART_BACK),
        ("no-track", "broken"): line(
            "Broken track", "That track does not join up.", cure=CART_BACK
        ),
        ("no-track", ""): line(
            "No way there", "No two tiles could take the cart there.", cure=CART_BACK
        ),
        ("wall", ""): line("Wall in the way", "A cart can't run into a wall.", cure=CART_BACK),
        ("block", ""): line("Block in the way", "A cart can't run into a Block.", cure=CART_BACK),
        ("off-board", ""): line("No rail there", "There is no rail on that edge.", cure=CART_BACK),
        ("endless", ""): line("Endless jumps", "Those Boosts go round for ever.", cure=CART_BACK),
        ("push", "stuck"): line(
            "Can't push", "The cart in the way can't be pushed.", cure=CART_BACK
        ),
        ("push", "circle"): line("Can't push", "That push goes round in a circle.", cure=CART_BACK),
        ("wrong-stop", ""): line("Wrong stop", _STOP, cure=CART_BACK),
        ("wrong-stop", "boost"): line("Jump two cells", _JUMP, cure=CART_BACK),
        ("wrong-stop", "push"): line("Push one cell", _PUSH, cure=CART_BACK),
        ("game-over", ""): GAME_OVER,
        ("disturbed", "token"): line("Put it back", "A token has been moved.", LOOK, cure=PUT_BACK),
    },
    news={
        "cart-home": line("Cart home!", "Player {player} has a cart home!", "{number} to go."),
        "offer-end": OFFER_END,
        "cart-missing": line("Cart missing", "A cart is missing from the board.", LOOK),
        "carts-misplaced": line("Carts on starts", _STARTS),
        "board-hidden": line("Can't see the board", "I can't see part of the board.", LOOK),
        "board-small": line("Move the camera in", "The board is too small in my picture."),
    },
    undone={
        "boost": line("Boost taken back", "Player {player}'s Boost is taken back."),
        "block": line("Block taken back", "Player {player}'s Block is taken back."),
        **dict.fromkeys(_TRIPS, line("Cart goes back", "Player {player}'s cart goes back.")),
        **{f"{token}-{trip}": _BOTH_BACK for token in _TOKENS for trip in _TRIPS},
        "skip": line("Skip taken back", "Player {player}'s skip is taken back."),
        "end": END_TAKEN_BACK,
    },
    recognised=line("This is Gemmea", "The table shows Gemmea."),
    set_up=line("Gemmea", "For Gemmea, show me all four corners of the board.", _STARTS),
    rules=line(
        "Gemmea",
        "Hold two tiles. Put both back to skip your turn.",
        "First, you may lay a token.",
        _BOOST,
        _BLOCK,
        "Then you may run one cart over one tile, or both.",
        _TILES,
        _STOP,
        _JUMP,
        _PUSH,
        "A cart that leaves by the side follows the rail.",
        "Get all four carts to the centre to win.",
    ),
    things={
        "cart": line("", "{whose} cart."),
        "Boost": line("", "A Boost."),
        "Block": line("", "A Block."),
    },
    printed={
        "wall": line("", "Wall to the {compass}."),
        "rail": line("", "Rail to the {compass}.", "It goes to", *AT_CELL),
    },
    facts={
        **{("team", team): line("", f"plays {team}.") for team in TEAMS},
        "home": line("", "Carts home:", "{count}."),
        "tokens": line("", "Tokens in hand:", "{count}."),
    },
    first_step="Lay out the board, and put each cart on a start cell of its team.",
    rulebook=rulebook,
    unseen_move="Skip, or end turn",
    piece="cart",
    off_board="home",
    move_in_words=turn_in_words,
    options_file=OPTIONS_FILE,
)
