"""What is said in Roots."""

from gemji.wording.common import (
    AT_CELL,
    END_TAKEN_BACK,
    ENDED,
    GAME_OVER,
    LOOK,
    PUT_BACK,
    TAKE_BACK,
)
from gemji.wording.games.roots.rulebook import rulebook
from gemji.wording.interface import Wording
from gemji.wording.lines import line

ROOTS = Wording(
    opening=line("Roots", "Let's play Roots."),
    deeds={
        "tile": line("", "Player {player} lays a tile.", *AT_CELL, "{strokes}."),
        "joker": line("Joker", "Player {player} lays a Joker.", *AT_CELL),
        "draw": line("Player {player} drew", "Player {player} drew a tile."),
        "end": ENDED,
    },
    fouls={
        ("off-board", ""): line("Off the grid", "That tile is outside the grid.", cure=TAKE_BACK),
        ("off-board", "too-wide"): line(
            "Too wide", "The tiles must fit in a square of five by five.", cure=TAKE_BACK
        ),
        ("occupied", ""): line("Place taken", "There is a tile there already.", cure=TAKE_BACK),
        ("disconnected", ""): line(
            "Must touch a tile", "Your tile must lie side by side with another one.", cure=TAKE_BACK
        ),
        ("disconnected", "no-stroke"): line(
            "Join a stroke", "One of your strokes must join another stroke.", cure=TAKE_BACK
        ),
        ("mismatch", "stroke"): line(
            "Sides don't match",
            "The stroke {side} meets a blank side.|A stroke on that tile meets a blank side.",
            cure=TAKE_BACK,
        ),
        ("mismatch", "blank"): line(
            "Sides don't match",
            "The blank side {side} meets a stroke.|A blank side of that tile meets a stroke.",
            cure=TAKE_BACK,
        ),
        ("parity", "odd"): line(
            "Play 1 or 3 strokes",
            "This turn needs a tile with one stroke, or three.",
            cure=TAKE_BACK,
        ),
        ("parity", "even"): line(
            "Play 2 or 4 strokes",
            "This turn needs a tile with two strokes, or four.",
            cure=TAKE_BACK,
        ),
        ("joker-spent", ""): line(
            "Only one Joker", "Each player has only one Joker.", cure=TAKE_BACK
        ),
        ("joker-opening", ""): line(
            "No Joker first", "The first tile can't be a Joker.", cure=TAKE_BACK
        ),
        ("game-over", ""): GAME_OVER,
        ("disturbed", "turned"): line(
            "Turn it back", "A tile has been turned.", LOOK, cure="Please turn it back."
        ),
        ("disturbed", "changed"): line("Put it back", "A tile has changed.", LOOK, cure=PUT_BACK),
        ("disturbed", "moved"): line("Put it back", "A tile has been moved.", LOOK, cure=PUT_BACK),
        ("disturbed", "gone"): line("Put it back", "A tile is missing.", LOOK, cure=PUT_BACK),
    },
    news={
        "spare-blanks": line("", "Keep one blank each, and leave the spare blanks out."),
        "switch-odd": line("Switch!", "Switch!", "Player {player} plays odd."),
        "switch-even": line("Switch!", "Switch!", "Player {player} plays even."),
        "last-tile": line("One tile left", "Player {player} has one tile left."),
        "offer-extra-jokers": line("", "Or press accept, to allow extra Jokers."),
    },
    undone={
        "tile": line("Tile taken back", "Player {player}'s tile is taken back."),
        "joker": line("Joker taken back", "Player {player}'s Joker is taken back."),
        "draw": line("Draw taken back", "Player {player}'s draw is taken back."),
        "end": END_TAKEN_BACK,
    },
    recognised=line("This is Roots", "The table shows Roots."),
    set_up=line(
        "Roots",
        "For Roots, each player takes seven tiles from the pouch, and keeps them secret.",
        "Keep one blank each, and leave the spare blanks out.",
        "Your blank is your Joker.",
        "The player with the most four-stroke tiles goes first.",
    ),
    rules=line(
        "Roots",
        "Take turns to lay one tile next to another, inside a square of five by five.",
        "Where two tiles touch, both sides have a stroke, or both are blank.",
        "The first player lays even tiles, with two strokes or four.",
        "The next lays odd tiles, with one stroke or three.",
        "If you have none of your kind, draw a tile instead.",
        "A Joker, or a full line of five, makes a Switch: odd and even swap over.",
        "Lay your last tile to win. You may keep your Joker.",
        "If the square fills up first, the smallest hand wins.",
    ),
    things={"tile": line("", "{strokes}.|Blank.")},
    facts={
        ("plays", "odd"): line("", "plays odd."),
        ("plays", "even"): line("", "plays even."),
        "tiles": line("", "Tiles in hand:", "{count}."),
        ("joker", "held"): line("", "Joker in hand."),
        ("joker", "spent"): line("", "Joker played."),
    },
    first_step="Lay the first tile.",
    rulebook=rulebook,
    unseen_move="Draw",
    kinds={
        "one": line("", "With one stroke:"),
        "bent": line("", "With two strokes, bent:"),
        "straight": line("", "With two strokes, straight:"),
        "three": line("", "With three strokes:"),
        "four": line("", "With four strokes:"),
        "joker": line("", "With the Joker:"),
    },
)
