"""What is believed to lie in each cell, and how a new look changes that."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from statistics import mode

import numpy as np

from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import Cell, Extent, Piece, Standing, Tile
from vision.cells import around, cells_at, groups, joined_to
from vision.tiles.board_cells import SMALLEST_FLOOR, WHOLE_FLOOR, floor_of, pieces_of, printed_grid
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import FACES, MOST_LOOKS, Sighting
from vision.tiles.claims import claim_by_looks

SETTLED = 0.99
"""Below this confidence, a new piece is looked at again until it has had its share of looks."""
ENOUGH_FRAMES = 6
# A belief is dropped when a new look gives it less than this chance; otherwise the two are pooled.
TOLERANCE_HANDLED = 0.03
TOLERANCE_UNTOUCHED = 0.0005
LEFT_OVER = 2
"""So many tiles of a map may seem to stay where a hand rested."""
SPREADINGS = 3
"""Looks in which more tiles seem covered, before they may rather have been taken away."""
RULED = "ruled"
GONE_WHEN_SEEN = {Kind.EMPTY: (Kind.BLACK, Kind.WHITE), Kind.BLACK: (Kind.WHITE,)}


def content(seen: Sighting, quarter_turns: int = 0) -> Hashable:
    """What a cell is recognised by after the board has moved, or None for bare table."""
    if isinstance(seen.piece, Tile):
        return seen.piece.turned(quarter_turns)
    if seen.piece:
        return Standing()
    return RULED if seen.is_ruled and not seen.covered else None


def _is_worth_another_look(seen: Sighting) -> bool:
    exposing = 1 < seen.frames < ENOUGH_FRAMES
    return seen.confidence < SETTLED and (seen.looks < MOST_LOOKS or exposing)


class Beliefs:
    def __init__(self) -> None:
        self.beliefs: Sightings = {}
        self.printed: Extent | None = None
        self.pieces: dict[Cell, Piece] = {}
        self.occupied: set[Cell] = set()
        self.board: set[Cell] = set()
        """The occupied cells and the printed grid."""
        self.playing_area: set[Cell] = set()
        """The board, and where its next tile may come down."""
        self._floor: Extent | None = None
        self.was_a_floor = False
        self.covered: set[Cell] = set()
        self.buried: set[Cell] = set()
        """The pieces as they were when the last went from sight, until half of them show again."""
        self._seeming: set[Cell] = set()
        """Tiles that count as covered, though they read as bare table."""
        self._spreadings = 0
        self._in_hand: set[Cell] = set()
        self._unsettled: set[Cell] = set()
        self._beneath: dict[tuple[Cell, Kind], Sighting] = {}

    @property
    def is_floor(self) -> bool:
        """Whether the tiles are there to be played on, so that the board does not grow."""
        return self._floor is not None

    @property
    def floor(self) -> set[Cell]:
        return set(self._floor or ())

    @property
    def floor_has_gone(self) -> bool:
        """Lines that lay beneath it can pass for faint tiles, and checks for a sleeve."""
        plain = (cell for cell in self.occupied - self.covered if not self.beliefs[cell].doubtful)
        return self.was_a_floor and not self.is_floor and len([*plain]) <= LEFT_OVER

    @property
    def contested(self) -> set[Cell]:
        """Where a hand may be making a move: not over what lies about beside a floor."""
        return joined_to([*self._floor], self.occupied) if self._floor else self.playing_area

    @property
    def pawns(self) -> set[Cell]:
        return {cell for cell, piece in self.pieces.items() if isinstance(piece, Standing)}

    @property
    def on_the_floor(self) -> set[Cell]:
        """Walls and pawns."""
        pieces = self.occupied if self.is_floor else ()
        return {cell for cell in pieces if self.beliefs[cell].kind is not Kind.BLACK}

    @property
    def has_landmarks(self) -> bool:
        """Whether it can be told from any other board. Ruled cells and blanks are all alike."""
        return any(not isinstance(p, Tile) or p.strokes for p in self.pieces.values())

    @property
    def holes(self) -> set[Cell]:
        """Cells of a floor whose tiles may only have been missed while it was laid."""
        return self.floor - self.beliefs.keys()

    @property
    def hidden(self) -> set[Cell]:
        return self.covered | self._in_hand

    @property
    def unsettled(self) -> set[Cell]:
        """Cells whose newly seen piece is worth another look."""
        return (self._unsettled | self.holes) - self.hidden

    @property
    def claim(self) -> float:
        return claim_by_looks(self.pieces, self.printed)

    def keeping_names(self, grid: Grid) -> Grid:
        """Another grid of the same tiles, shifted so that those known so far keep their cells."""
        cells = sorted(self.occupied)
        places = (cells_at(grid, np.array([self.beliefs[cell].centre]))[0] for cell in cells)
        shifts = [(c.column - p.column, c.row - p.row) for c, p in zip(cells, places, strict=True)]
        return grid.renamed(0, mode(shifts)) if shifts else grid

    def forget_lines(self) -> None:
        """The tiles have left the printed grid for one of their own."""
        self.beliefs = {cell: self.beliefs[cell] for cell in self.occupied}
        self.printed = None
        self._survey_board()

    def contents(self) -> dict[Cell, Hashable]:
        return {cell: thing for cell, seen in self.beliefs.items() if (thing := content(seen))}

    def news(self, sightings: Mapping[Cell, Sighting]) -> set[Cell]:
        """The cells that read differently from what is believed."""
        return {
            cell
            for cell, seen in sightings.items()
            if not seen.covered and seen.piece != self.piece(cell)
        }

    def in_doubt(self, cells: Collection[Cell]) -> set[Cell]:
        return {c for c in self.beliefs.keys() & cells if self.beliefs[c].confidence < SETTLED}

    def piece(self, cell: Cell) -> Piece | None:
        return self.beliefs[cell].piece if cell in self.beliefs else None

    def absorb(
        self,
        sightings: Sightings,
        handled: Collection[Cell],
        changed: Collection[Cell],
        let_go: Collection[Cell] = (),
    ) -> None:
        """`handled` cells may hold another piece; `changed` ones look different in any way."""
        under_hand = self._under_hand(sightings, changed)
        news = self.news(sightings) - under_hand
        arrived = (under_hand & self.playing_area) - self.covered
        self.covered = self.covered - sightings.keys() | under_hand
        # What appears beside a hand that has just arrived may still be between its fingers.
        self._in_hand = news & around(arrived) | self._in_hand & around(
            self.covered & self.playing_area
        )
        self._in_hand.difference_update(let_go)
        unmoved = ((cell, seen) for cell, seen in self.beliefs.items() if cell not in handled)
        beside_pawns = around([c for c, seen in (*unmoved, *sightings.items()) if seen.may_stand])
        for cell in sightings.keys() - self.hidden:
            tolerance = TOLERANCE_HANDLED if cell in handled else TOLERANCE_UNTOUCHED
            if (seen := sightings[cell]) is not self.beliefs.get(cell):
                obscured = cell in beside_pawns and seen.kind in FACES
                self._believe(cell, replace(seen, obscured=True) if obscured else seen, tolerance)
        self._survey_board()
        self.covered &= self.playing_area
        if self.occupied <= self.covered:
            self.buried = set(self.occupied)
        elif 2 * len(self.buried & self.covered) <= len(self.buried):
            self.buried = set()
        self._unsettled = {
            cell
            for cell in (self._unsettled | news) & self.playing_area & self.beliefs.keys()
            if _is_worth_another_look(self.beliefs[cell])
        }

    def _under_hand(self, sightings: Sightings, changed: Collection[Cell]) -> set[Cell]:
        """A plain sleeve can pass for bare table, so a bare patch may have come with a hand."""
        covered = {cell for cell, seen in sightings.items() if seen.covered}
        bare = {cell for cell in sightings.keys() & self.board if content(sightings[cell]) is None}
        covered |= {cell for cell in bare & self.covered if cell not in changed}
        arms = groups(covered | bare.intersection(changed)) if covered else ()
        at_rest = self.covered.difference(changed)
        moved = covered & self.playing_area - at_rest
        covered = covered.union(*(group for group in arms if group & moved))
        gone = self._keeps_spreading(sightings, covered) and len(covered & bare) >= SMALLEST_FLOOR
        return covered - bare if gone else covered

    def _keeps_spreading(self, sightings: Sightings, covered: set[Cell]) -> bool:
        """A head comes at once, and a sleeve gives tiles back. Here they are being taken up."""
        read = covered & self.occupied & sightings.keys()
        seeming = {cell for cell in read if sightings[cell].kind is Kind.EMPTY}
        if not seeming or any(sightings[c].piece for c in self._seeming & sightings.keys()):
            self._spreadings = 0
        self._spreadings += bool(seeming - self.covered)
        self._seeming = seeming
        return self._spreadings >= SPREADINGS

    def _survey_board(self) -> None:
        self.pieces = pieces_of(self.beliefs)
        # Walls may come to hide a floor's colour, and one that is still being laid has no pawns.
        if len(self.pieces) < SMALLEST_FLOOR:
            self._floor = None
        # A child may stand the pawns before the map is whole.
        unfinished = len(self.floor) < WHOLE_FLOOR
        floor = floor_of(self.pieces, self.covered) if self.pawns and unfinished else None
        if floor and self.floor < set(floor):
            self.beliefs = {
                c: seen for c, seen in self.beliefs.items() if (c in floor) == bool(seen.piece)
            }
            self.pieces, self._floor, self.was_a_floor = pieces_of(self.beliefs), floor, True
        self.occupied = set(self.pieces)
        # Tiles hide the lines, so a grid that is filling up is remembered, not seen.
        if not (self.printed and self.occupied):
            self.printed = printed_grid(self.beliefs)
        self.board = self.occupied.union(self.printed or (), self._floor or ())
        self.playing_area = self.board if self.printed or self.is_floor else around(self.board)

    def _believe(self, cell: Cell, seen: Sighting, tolerance: float) -> None:
        old, belief = self.beliefs.get(cell), seen
        if old and tolerance < TOLERANCE_HANDLED and seen.chances[old.kind] > tolerance:
            belief = old.pooled(seen, later=True)
        # A tile that comes out from under a pawn or a wall is known from before.
        known = self._beneath.get((cell, belief.kind))
        if known is None or (seen.agreement_on_strokes(known) <= tolerance and not seen.obscured):
            belief = belief if belief is seen else replace(belief, strokes=seen.strokes)
        elif known is not old or belief is seen:
            belief = replace(known.pooled(seen, later=True), kinds=belief.kinds, ruled=belief.ruled)
        self.beliefs[cell] = belief
        if belief.kind in FACES:
            self._beneath[cell, belief.kind] = belief
        for kind in GONE_WHEN_SEEN.get(belief.kind, ()):
            self._beneath.pop((cell, kind), None)
