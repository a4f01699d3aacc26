"""The rules of Roots, to learn from."""

from gemji.wording.rulebook import Rulebook, Section, laying, led, picture, set_out
from referee.games import opening
from referee.rules import Setup


def rulebook() -> Rulebook:
    empty = opening(Setup("roots"))
    begun = set_out(empty, {"b2": "ne", "b3": "s", "turn": "2"})
    four_in_a_row = set_out(empty, {"a2": "e", "b2": "ew", "c2": "new", "d2": "w"})
    faces = {"a1": "ne", "b1": "ns", "c1": "nesw", "a3": "n", "b3": "nes", "a5": "joker"}
    kinds = set_out(empty, faces)
    return Rulebook(
        "Roots",
        "Match strokes, and be first to lay your last tile. For two to four players.",
        (
            Section(
                "Set up",
                (
                    "Each player keeps one blank tile, their Joker. Leave the spare blanks out.",
                    "Each takes seven tiles from the pouch, and keeps them secret. Whoever holds "
                    "the most tiles with four strokes is Player 1; if that is level, count threes.",
                    "Play on a grid of five by five. On a bare table, the tiles must fit in a "
                    "square of that size.",
                ),
                (
                    picture("Even: two strokes, or four.", kinds, "a1 c1"),
                    picture("Odd: one stroke, or three.", kinds, "a3 b3"),
                    picture("A Joker.", kinds, "a5 a5"),
                ),
            ),
            led(
                "Your turn: do one of these",
                {
                    "Lay": "Lay a tile of your kind, either face up. Players 1 and 3 begin with "
                    "even tiles (two or four strokes), and Players 2 and 4 with odd "
                    "(one or three).",
                    "Joker": "Lay your Joker, where no stroke points at it. It can't be the first "
                    "tile.",
                    "Draw": "If you have no tile of your kind, draw one from the pouch instead.",
                },
                laying("Player 2 plays odd: three strokes will do.", begun, "c2 new", "a1 d3"),
                laying("Two strokes are even, so not for Player 2.", begun, "c2 ew", "a1 d3"),
            ),
            Section(
                "Match every side",
                (
                    "After the first tile, each must lie side by side with another.",
                    "Where two tiles touch, stroke meets stroke and blank meets blank. A stroke "
                    "may point at an empty cell, or off the grid.",
                ),
                (
                    laying("Blank meets blank.", begun, "c3 e", "a1 d3"),
                    laying("A stroke meets a blank side.", begun, "c3 w", "a1 d3"),
                    laying("A corner is not a side.", begun, "c1 n", "a1 d3"),
                ),
            ),
            Section(
                "The Switch",
                (
                    "A Joker makes a Switch, and so does the fifth tile of a row or a column: from "
                    "the next turn, odd and even swap over. One move makes one Switch at most.",
                ),
                (
                    laying("The fifth of a row: Switch!", four_in_a_row, "e2 ns", "a1 e3"),
                    laying("A Joker: Switch!", begun, "a2 joker", "a1 d3"),
                ),
            ),
            Section(
                "Winning",
                (
                    "Lay your last tile to win. You may keep your Joker.",
                    "If the grid fills first, or you agree to stop, the fewest tiles in hand wins, "
                    "not counting Jokers. Equal fewest is a tie.",
                ),
            ),
            Section(
                "For the camera",
                (
                    "Take your hand away after each move. The camera can't see a draw, so press "
                    "Draw, or answer when the referee asks.",
                ),
            ),
        ),
        "GEMJI and Roots are by gemji.com. The words and pictures are our own, and so are the "
        "rulings on what the publisher leaves open, such as ties and play for three or four.",
    )
