"""What is said in Maze."""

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
from gemji.wording.games.maze.directions import directions
from gemji.wording.games.maze.rulebook import rulebook
from gemji.wording.interface import Wording
from gemji.wording.lines import line

PAWN_BACK = "Please put the pawn back."

MAZE = Wording(
    opening=line("Maze", "Let's play Maze.", "Take turns to lay three walls each."),
    deeds={
        "wall": line("", "Player {player} lays a wall.", *AT_CELL),
        "pawn": line(
            "", "Player {player} moves a pawn from", *AT_CELL, "It goes to", *AT_SECOND_CELL
        ),
        "exit": line("", "Player {player} moves a pawn from", *AT_CELL, "It goes to the exit."),
        "pass": line("Player {player} passes", "Player {player} can't move, and passes."),
        "end": ENDED,
    },
    fouls={
        ("walls-first", ""): line(
            "Walls first", "No pawn moves until six walls are down.", cure=PAWN_BACK
        ),
        ("off-board", ""): line("Off the map", "That is outside the map.", cure=TAKE_BACK),
        ("nest", ""): line(
            "No walls in a nest",
            "Walls can't go on the four tiles of a home corner.",
            cure=TAKE_BACK,
        ),
        ("no-wall-left", ""): line(
            "Only four walls", "Each player has only four walls.", cure=TAKE_BACK
        ),
        ("occupied", "wall"): line("Tile taken", "A wall needs a free tile.", cure=TAKE_BACK),
        ("occupied", "pawn"): line("Tile taken", "Two pawns can't share a tile.", cure=PAWN_BACK),
        ("turn", ""): line("Not its turn", "It is not that pawn's turn.", cure=PAWN_BACK),
        ("no-pawn", ""): line("No pawn there", "There was no pawn on that tile.", cure=TAKE_BACK),
        ("on-wall", ""): line("Not on a wall", "A pawn can't stop on a wall.", cure=PAWN_BACK),
        ("exit-blocked", ""): line(
            "Exit is blocked", "You can't leave while a pawn stands on the exit.", cure=PAWN_BACK
        ),
        ("no-path", "count"): line(
            "Count the steps",
            "That way starts on a {number},",
            "so it needs {steps}.",
            cure=PAWN_BACK,
        ),
        ("no-path", "too-far"): line(
            "Too far", "That is too far. No move has more than four steps.", cure=PAWN_BACK
        ),
        ("no-path", "wall-first"): line(
            "Wall in the way", "Your first step can't be onto a wall.", cure=PAWN_BACK
        ),
        ("no-path", "pawn-in-way"): line(
            "Pawn in the way", "You can't jump over the other player's pawn.", cure=PAWN_BACK
        ),
        ("no-path", ""): line("No way there", "That pawn has no way to get there.", cure=PAWN_BACK),
        ("must-move", ""): line("You must move", "One of your pawns can move, so you can't pass."),
        ("game-over", ""): GAME_OVER,
        ("disturbed", "wall"): line("Put it back", "A wall has been moved.", LOOK, cure=PUT_BACK),
        ("disturbed", "map"): line("Put it back", "A tile has changed.", LOOK, cure=PUT_BACK),
    },
    news={
        "walls-done": line("Now the pawns", "The walls are down.", "Player {player} to play."),
        "pawn-out": line("Pawn out!", "Player {player} has a pawn out!", "{number} to go."),
        "offer-end": OFFER_END,
        "pawn-missing": line("Pawn missing", "A pawn is missing.", "Please stand it on the map."),
        "pawn-fallen": line("Stand it up", "A pawn has fallen over.", LOOK, "Please stand it up."),
        "map-blank": line("Swap the blank", "Please swap the blank tiles out of the map.", LOOK),
        "map-white": line("Black side up", "Please turn every map tile black side up.", LOOK),
        "pawns-misplaced": line(
            "Pawns on corners", "Stand your three pawns on the corner by your right hand."
        ),
    },
    undone={
        "wall": line("Wall taken back", "Player {player}'s wall is taken back."),
        "pawn": line("Move taken back", "Player {player}'s pawn goes back."),
        "exit": line("Pawn back in", "Player {player}'s pawn goes back on the map."),
        "pass": line("Pass taken back", "Player {player}'s pass is taken back."),
        "end": END_TAKEN_BACK,
    },
    recognised=line("This is Maze", "The table shows Maze."),
    set_up=line(
        "Maze",
        "For Maze, lay out seven rows of seven tiles, black side up, with no blanks.",
        "Pawns are white tiles on edge: ones for Player 1, and fours for Player 2.",
        "Stand your three pawns on the corner by your right hand.",
        "Each player also takes four white twos, as walls.",
    ),
    rules=line(
        "Maze",
        "Take turns to lay three walls each.",
        "Walls can't go on the four tiles of a home corner.",
        "Then take turns to move one pawn, or to lay your last wall.",
        "Count the strokes on the first tile you step on. That is how many steps you take.",
        "You may turn as you go, but never step diagonally, or on the same tile twice.",
        "You may cross a wall, but not on your first step or your last.",
        "You can't jump over the other player's pawn.",
        "Two pawns can't share a tile.",
        "Your exit is the other player's corner. Get all three pawns out to win.",
    ),
    things={
        "count": line("", "{number}.|An unseen tile."),
        "wall": line("", "Wall."),
        "pawn": line("", "{whose} {several} pawns, on|{whose} pawn, on"),
    },
    facts={
        "out": line("", "Pawns out:", "{count}."),
        "walls": line("", "Walls in hand:", "{count}."),
    },
    first_step="Lay out the map, and stand the pawns on their corners.",
    rulebook=rulebook,
    unseen_move="Pass",
    piece="pawn",
    off_board="out",
    directions=directions,
)
