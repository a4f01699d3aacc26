"""The rules of Maze, to learn from."""

from gemji.wording.rulebook import Rulebook, Section, laying, led, moving, picture, set_out
from referee.games import opening
from referee.rules import Setup

_MAP = "2413132 / 3241321 / 1324213 / 4123124 / 2314232 / 3142313 / 1432421"


def rulebook() -> Rulebook:
    start = opening(Setup("maze", options={"map": _MAP}))
    walled = {"walls 1": "1", "walls 2": "1", "pawns 2": "a7 a7 a7"}
    open_ground = set_out(start, walled | {"pawns 1": "e4"})
    behind_wall = set_out(open_ground, {"c4": "wall"})
    wall_first = set_out(open_ground, {"d4": "wall"})
    barred = set_out(open_ground, {"pawns 2": "c4"})
    near_exit = set_out(start, walled | {"pawns 1": "c7 g1", "pawns 2": "g4"})
    return Rulebook(
        "Maze",
        "Race three pawns across a map of counts, and out at the far corner. For two players.",
        (
            Section(
                "Set up",
                (
                    "Lay out seven rows of seven tiles, black side up, with no blanks. Only the "
                    "number of strokes on a tile matters: that is its count.",
                    "Pawns are white tiles on edge: ones for Player 1, and fours for Player 2. "
                    "Stand your three on the corner by your right hand.",
                    "Each player also takes four white twos, as walls.",
                ),
                (picture("The map, with each count as a figure.", start, "a1 g7"),),
            ),
            Section(
                "Walls first",
                (
                    "Take turns to lay three walls each, flat on top of the map. A wall needs a "
                    "free tile, outside the four tiles of each home corner.",
                    "You may lay your fourth wall later, as a whole turn.",
                ),
                (
                    laying("Outside the home corner.", start, "wall e2", "d1 g3"),
                    laying("Too near home.", start, "wall f2", "d1 g3"),
                ),
            ),
            led(
                "Your turn: move one pawn",
                {
                    "Count": "The first tile that you step on tells how many steps you take, "
                    "that one included. Take them all.",
                    "Steps": "You may turn as you go, but never step diagonally, or on the same "
                    "tile twice.",
                    "Walls": "A wall costs a step, and can't be your first step or your last.",
                    "Pawns": "You may pass over your own pawns, but not the other player's. Two "
                    "pawns can't share a tile. If none of yours can move, pass.",
                },
                moving("Onto a 3: three steps.", open_ground, "e4-c5", "e4 d4 c4 c5", "b3 e5"),
                moving("Over a wall on the way.", behind_wall, "e4-b4", "e4 d4 c4 b4", "b3 e5"),
                moving("Not onto a wall first.", wall_first, "e4-b4", "e4 d4 c4 b4", "b3 e5"),
                moving("Not over their pawn.", barred, "e4-b4", "e4 d4 c4 b4", "b3 e5"),
            ),
            Section(
                "Winning",
                (
                    "Your exit is the other player's corner. A pawn that reaches it may leave, "
                    "even with steps to spare, but not while one of their pawns stands there.",
                    "Get all three pawns out to win. If nobody can move, it is a tie.",
                ),
                (moving("Out, with steps to spare.", near_exit, "c7-out", "c7 b7 a7", "a5 d7"),),
            ),
            Section(
                "For the camera",
                ("Take your hand away after each move, and keep pawns that are out off the map.",),
            ),
        ),
        "GEMJI and Maze are by gemji.com. The words and pictures are our own, and so are the "
        "rulings on what the publisher leaves open, such as passing and ties.",
    )
