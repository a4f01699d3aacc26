"""GEMJI Roots: lay tiles of your parity so that every shared side matches."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from referee.notation import CELL, cell_name, parse_cell, quoted
from referee.pieces import BLANK, Cell, Colour, Extent, Sides, Tile
from referee.rules import (
    Deed,
    Foul,
    Game,
    InvalidMoveError,
    Move,
    News,
    Position,
    RefereeError,
    Setup,
    SetupError,
)
from referee.view import Fact, Result, Square, Thing, View

SIZE = 5
HAND = 7
GRID = Extent(Cell(0, 0), SIZE, SIZE)
FIELD = Extent(Cell(0, 0), 2 * SIZE - 1, 2 * SIZE - 1)
"""Where a free grid's tiles can come to lie."""
CENTRE = Cell(SIZE - 1, SIZE - 1)
"""The first tile of a free grid."""
FACES = tuple(Sides(bits) for bits in range(16))
_FACE = r"joker|blank|[nesw](?:[ ,]*[nesw]){0,3}"


@dataclass(frozen=True)
class Lay(Move):
    cell: Cell
    strokes: Sides

    def __str__(self) -> str:
        return f"{cell_name(self.cell)} {self.strokes.letters or 'joker'}"

    @property
    def deed(self) -> Deed:
        return Deed("tile" if self.strokes else "joker", (self.cell,), self.strokes)


@dataclass(frozen=True)
class Draw(Move):
    def __str__(self) -> str:
        return "draw"

    @cached_property
    def deed(self) -> Deed:
        return Deed("draw")


_DRAW = Draw()


def parse_face(text: str) -> Sides | None:
    if text in ("joker", "blank"):
        return BLANK
    letters = re.sub("[ ,]", "", text).upper()
    if re.fullmatch(_FACE, text) and len(set(letters)) == len(letters):
        return Sides.from_letters(letters)
    return None


@dataclass(frozen=True)
class Roots(Position[Lay | Draw]):
    setup: Setup
    tiles: Mapping[Cell, Sides]
    hands: tuple[int, ...]
    """Tiles held by each player, the Joker not counted."""
    jokers: frozenset[int]
    """The players who still hold theirs."""
    switched: bool = False
    to_move: int = 1
    result: Result | None = None

    @classmethod
    def opening(cls, setup: Setup) -> Roots:
        if (grid := setup.options.get("grid", "fixed")) not in ("fixed", "free", "slipped"):
            raise SetupError(f"the grid is `fixed` or `free`, not {quoted(grid)}")
        return cls(setup, {}, (HAND,) * setup.players, frozenset(range(1, setup.players + 1)))

    @property
    def free(self) -> bool:
        """A grid has slipped when the tiles began on it, and then did not keep to its cells."""
        grid = self.setup.options.get("grid")
        return grid == "free" or (grid == "slipped" and bool(self.tiles))

    @property
    def room(self) -> Extent:
        """The cells that are on the board, as things stand."""
        if not self.free:
            return GRID
        if not self.tiles:
            return Extent(CENTRE, 1, 1)
        columns, rows = zip(*self.tiles, strict=True)
        corner = Cell(max(columns) - SIZE + 1, max(rows) - SIZE + 1)
        return Extent(corner, min(columns) + SIZE - corner.column, min(rows) + SIZE - corner.row)

    def plays_odd(self, player: int) -> bool:
        return (player % 2 == 0) != self.switched

    def parse(self, text: str) -> Lay | Draw:
        if text in ("draw", "draws"):
            return _DRAW
        found = re.fullmatch(rf"({CELL})[ :,-]*(.+)", text)
        if found and (strokes := parse_face(found[2])) is not None:
            return Lay(parse_cell(found[1]), strokes)
        raise InvalidMoveError(
            f"{quoted(text)} is not a Roots move: write `c3 NES`, `c3 joker`, `draw` or `end`"
        )

    def legal_moves(self) -> Iterator[Lay | Draw]:
        if self.result:
            return
        yield Draw()
        for cell in self.room:
            if cell not in self.tiles and (not self.tiles or self._beside(cell)):
                lays = (Lay(cell, face) for face in FACES)
                yield from (lay for lay in lays if not self.foul(lay))

    def foul(self, move: Lay | Draw) -> Foul | None:
        if self.result:
            return Foul("game-over", move.deed.cells)
        if isinstance(move, Draw):
            return None
        return self._misplaced(move) or self._misfit(move) or self._not_theirs(move)

    def _beside(self, cell: Cell) -> list[tuple[Sides, Cell]]:
        return [(side, other) for side, other in cell.neighbours() if other in self.tiles]

    def _misplaced(self, lay: Lay) -> Foul | None:
        if lay.cell not in self.room:
            return Foul("off-board", (lay.cell,), "too-wide" if self.free else "")
        if lay.cell in self.tiles:
            return Foul("occupied", (lay.cell,))
        if self.tiles and not self._beside(lay.cell):
            return Foul("disconnected", (lay.cell,))
        return None

    def _misfit(self, lay: Lay) -> Foul | None:
        beside = self._beside(lay.cell)
        for side, other in beside:
            stroke = side in lay.strokes
            if stroke != (side.turned(2) in self.tiles[other]):
                return Foul("mismatch", (lay.cell, other), "stroke" if stroke else "blank", side)
        needs_link = "stroke-link" in self.setup.rules and lay.strokes and beside
        if needs_link and not any(side in lay.strokes for side, _ in beside):
            return Foul("disconnected", (lay.cell,), "no-stroke")
        return None

    def _not_theirs(self, lay: Lay) -> Foul | None:
        if lay.strokes:
            count, odd = len(lay.strokes), self.plays_odd(self.to_move)
            if count % 2 != odd:
                return Foul("parity", (lay.cell,), "odd" if odd else "even", number=count)
        elif not self.tiles:
            return Foul("joker-opening", (lay.cell,))
        elif self.to_move not in self.jokers and "extra-jokers" not in self.setup.rules:
            return Foul("joker-spent", (lay.cell,))
        return None

    def can_force(self, move: Lay | Draw) -> bool:
        return not self.result and (isinstance(move, Draw) or move.cell not in self.tiles)

    def play_unchecked(self, move: Lay | Draw) -> Roots:
        player, following = self.to_move, self.to_move % self.setup.players + 1
        if isinstance(move, Draw):
            hands = self._hands_with(+1)
            return Roots(
                self.setup, self.tiles, hands, self.jokers, self.switched, following, self.result
            )
        joker = not move.strokes and player in self.jokers
        return replace(
            self,
            tiles={**self.tiles, move.cell: move.strokes},
            hands=self.hands if joker else self._hands_with(-1),
            jokers=self.jokers - {player} if joker else self.jokers,
            switched=self.switched != self._switches(move),
            to_move=following,
        )._scored()

    def _hands_with(self, change: int) -> tuple[int, ...]:
        hands = list(self.hands)
        hands[self.to_move - 1] += change
        return tuple(hands)

    def _switches(self, lay: Lay) -> bool:
        in_row = sum(cell.row == lay.cell.row for cell in self.tiles)
        in_column = sum(cell.column == lay.cell.column for cell in self.tiles)
        return not lay.strokes or SIZE - 1 in (in_row, in_column)

    def _scored(self) -> Roots:
        full = len(self.tiles) >= SIZE * SIZE and all(cell in self.tiles for cell in self.room)
        return self.ended() if full or 0 in self.hands else self

    def ended(self) -> Roots:
        return self._won_by_fewest(dict(enumerate(self.hands, 1)))

    def lost_by(self, player: int) -> Roots:
        return self._won_by_fewest({p: held for p, held in enumerate(self.hands, 1) if p != player})

    def _won_by_fewest(self, hands: Mapping[int, int]) -> Roots:
        fewest = [p for p, held in hands.items() if held == min(hands.values())]
        return replace(self, result=Result(fewest[0] if len(fewest) == 1 else None))

    def news(self, move: Lay | Draw) -> tuple[News, ...]:
        if isinstance(move, Draw):
            return ()
        after, news = self.play_unchecked(move), []
        if after.result:
            return ()
        if after.switched != self.switched:
            kind = "switch-odd" if after.plays_odd(after.to_move) else "switch-even"
            news.append(News(kind, after.to_move))
        if after.hands[self.to_move - 1] == 1 < self.hands[self.to_move - 1]:
            news.append(News("last-tile", self.to_move))
        return tuple(news)

    def amended(self, name: str, value: str) -> Roots:
        return replace(self._amended(name, value), result=None)._scored()

    def _amended(self, name: str, value: str) -> Roots:
        players = {str(player): player for player in range(1, self.setup.players + 1)}
        match name.split():
            case [cell] if re.fullmatch(CELL, cell) and parse_cell(cell) in self._cells():
                return self._with_face(parse_cell(cell), value)
            case ["hand", who] if who in players and re.fullmatch(r"\d\d?", value):
                hands = (int(value) if p == int(who) else n for p, n in enumerate(self.hands, 1))
                return replace(self, hands=tuple(hands))
            case ["joker", who] if who in players and value in ("held", "spent"):
                others = self.jokers - {players[who]}
                return replace(self, jokers=others | {players[who]} if value == "held" else others)
            case ["plays", who] if who in players and value in ("odd", "even"):
                return replace(self, switched=(players[who] % 2 == 0) != (value == "odd"))
            case ["turn"] if value in players:
                return replace(self, to_move=players[value])
        raise RefereeError(
            f"cannot set {quoted(name)} to {quoted(value)}: try `c3 NE`, `c3 empty`, "
            "`hand 2 5`, `joker 1 held`, `plays 1 odd` or `turn 2`"
        )

    def cell_values(self, cell: Cell) -> tuple[str, ...]:
        faces = (face.letters for face in sorted(FACES, key=len) if face)
        return (*faces, "joker", "empty") if cell in self._cells() else ()

    def _with_face(self, cell: Cell, value: str) -> Roots:
        if value == "empty":
            return replace(self, tiles={c: face for c, face in self.tiles.items() if c != cell})
        if (face := parse_face(value)) is None:
            raise RefereeError(f"{quoted(value)} is not a tile: write `NES`, `joker` or `empty`")
        return replace(self, tiles={**self.tiles, cell: face})

    def _cells(self) -> set[Cell]:
        return {*(FIELD if self.free else GRID), *self.tiles}

    def view(self) -> View:
        room = self.room if self.tiles or not self.free else Extent(Cell(2, 2), SIZE, SIZE)
        squares = dict.fromkeys(room, Square())
        for cell, face in self.tiles.items():
            squares[cell] = Square.of(Thing.of(Tile(Colour.WHITE, face)))
        facts = tuple(self._facts(player) for player in range(1, self.setup.players + 1))
        return View(ROOTS.title, squares, self.to_move, facts, self.result)

    def _facts(self, player: int) -> tuple[Fact, ...]:
        held = self.hands[player - 1]
        counts = tuple(map(str, range(min(max(held, HAND) + HAND, 100))))
        parity = "odd" if self.plays_odd(player) else "even"
        joker = "held" if player in self.jokers else "spent"
        return (
            Fact("plays", parity, f"plays {player}", ("odd", "even")),
            Fact("tiles", str(held), f"hand {player}", counts),
            Fact("joker", joker, f"joker {player}", ("held", "spent")),
        )


ROOTS = Game(
    name="roots",
    title="Roots",
    players=range(2, 5),
    house_rules={
        "stroke-link": "every tile but the Joker must join another by a stroke",
        "extra-jokers": "a further blank counts as a tile from the hand, and makes a Switch",
    },
    options=("grid",),
    deeds=("tile", "joker", "draw", "end"),
    reasons=(
        ("off-board", ""),
        ("off-board", "too-wide"),  # a free grid would stretch past five
        ("occupied", ""),
        ("disconnected", ""),
        ("disconnected", "no-stroke"),  # stroke-link
        ("mismatch", "stroke"),  # sides: the new tile's stroke there meets a blank side
        ("mismatch", "blank"),  # sides: its blank side there meets a stroke
        ("parity", "odd"),  # the player must play odd; number: the tile's strokes
        ("parity", "even"),
        ("joker-spent", ""),
        ("joker-opening", ""),
        ("game-over", ""),
        ("disturbed", "turned"),
        ("disturbed", "changed"),
        ("disturbed", "moved"),  # cells: where it belongs, where it is
        ("disturbed", "gone"),
    ),
    news=(
        "spare-blanks",  # at the start: one blank each, and the rest out of the pouch
        "switch-odd",  # player: who is to move, and now plays odd
        "switch-even",
        "last-tile",  # player: has one tile left
        "offer-extra-jokers",  # after a second Joker: Accept turns the house rule on
    ),
    opening=Roots.opening,
)
