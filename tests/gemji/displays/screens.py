"""A screen of each kind, from real positions."""

import random
from dataclasses import replace

from gemji.wording.announcements import Screen, Tone
from referee.games import opening
from referee.pieces import Cell, Colour, Extent, Sides, Tile
from referee.rules import Setup
from referee.view import Result, Shape, Square, Thing, View

MAP = "?233432 / 2342132 / 3344321 / 3443113 / 1314223 / 2214343 / 1434431"


def tile(strokes, colour=Colour.WHITE):
    return Square.of(Thing.of(Tile(colour, strokes)))


def drawn(shape, on=(), **details):
    return Square.of(*(on and on.things), Thing(shape.value, shape, **details))


def pawn(player, on=()):
    return drawn(Shape.PAWN, on, player=player, number=1)


def played(setup, moves, seed=3):
    chance, position, last = random.Random(seed), opening(setup), ()
    for _ in range(moves):
        move = chance.choice(sorted(position.legal_moves(), key=str))
        position, last = position.play(move), move.deed.cells
    return replace(position.view(), last=last)


def all_screens():
    two = played(Setup("roots"), 9)
    four = played(Setup("roots", 4), 17)
    free = played(Setup("roots", 3, options={"grid": "free"}), 3)
    maze = played(Setup("maze", options={"map": MAP}), 11)
    empty = next(cell for cell, square in two.squares.items() if not square.things)
    lesson = {
        cell: tile(Sides(number), list(Colour)[cell.row % 2])
        for number, cell in enumerate(Extent(Cell(0, 0), 4, 4))
    }
    cross = {Cell(a, b): Square() for a in range(19) for b in range(19) if {a, b} & {8, 9, 10}}
    cross |= {Cell(8, 0): pawn(1), Cell(0, 9): pawn(2)}
    return {
        "waiting": Screen(caption="Lay the first tile"),
        "two players": Screen(two),
        "four players": Screen(four, "Switch", Tone.LEGAL),
        "clock": Screen(replace(two, clocks=(600, 7))),
        "free grid": Screen(free),
        "foul": Screen(replace(two, marked=(empty, *two.last)), "Take it back", Tone.FOUL),
        "off the board": Screen(two, "Off the board", Tone.FOUL, (Cell(40, 2),)),
        "doubt": Screen(two, "I cannot see this tile", Tone.NOTICE, two.last),
        "winner": Screen(replace(four, result=Result(3)), "Player 3 wins", Tone.WIN),
        "tie": Screen(replace(two, result=Result(None))),
        "paused": Screen(replace(two, paused=True)),
        "maze": Screen(maze),
        "maze foul": Screen(maze, "Needs three steps", Tone.FOUL, (Cell(2, 2), Cell(3, 2))),
        "lesson": Screen(View("Lesson 1", lesson, 0, ()), "Lay these tiles"),
        "another game": Screen(replace(maze, title="Cross", squares=cross, last=())),
    }
