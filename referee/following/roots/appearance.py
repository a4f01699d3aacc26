"""How a position of Roots looks: each tile by its strokes, as the bits of `Sides`."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import cast

from referee.following.findings import Revised
from referee.following.observation import SURE, beside, grouped, likeliest
from referee.following.roots.start import faces
from referee.following.tracking.appearance import (
    MISSED,
    MISTAKEN,
    PHANTOM,
    Appearance,
    Attempt,
    Look,
    Offence,
    Table,
)
from referee.games.roots.rules import CENTRE, FACES, Draw, Lay, Roots
from referee.history import GameHistory
from referee.notation import cell_name
from referee.pieces import Cell, Piece, Sides, Tile
from referee.rules import DISTURBED, Foul, News
from referee.verdicts import Corrected, Learnt, Notice, Question

DRAW = 2.0
AS_IF_DRAWN = 1.1  # for a foul that a draw would excuse, so that the arm must clearly tell
TWO_FAULTS = 2.0  # a tile of the wrong parity is also in the wrong place
RIVAL_FACE = 0.24  # the chance at which a foul may be named by its second reading
UNREADABLE = 0.15  # the most that each other face gains, as a share of a blank's odds
STEEPNESS = 5  # ...which grows as the square of its doubt
UNPROVEN = 0.02  # ...and the least, until strokes have shown plainly on tiles of its colour
MISSED_STROKES = 5.9  # harder than a blank, which may be of the table's own colour
HALF_SEEN = 0.25  # the chance of a tile, on a table of its own colour
BY_PLACE = ("off-board", "disconnected")  # rules that any face would break
_LINES = (Sides.N | Sides.S, Sides.E | Sides.W)
_BITS = {face: face.value for face in FACES}
_SIDES = (((0, 1), 1, 4), ((1, 0), 2, 8), ((0, -1), 4, 1), ((-1, 0), 8, 2))
"""The step to each neighbour, the bit of the side that faces it, and the bit of its own side."""


def _look(piece: Piece | None) -> int | None:
    return _BITS[piece.strokes] if isinstance(piece, Tile) else None


def _or_unreadable(odds: dict[Look, float], legible: bool) -> dict[Look, float]:
    """Strokes are lost all together, in glare or flat light: a doubtful blank may be any face.

    One that is only a little in doubt hardly ever is, if the others of its colour are `legible`.
    """
    if likeliest(odds) != 0:
        return odds
    doubt = min(STEEPNESS * (1 - odds[0] - odds.get(None, 0.0)) ** 2, UNREADABLE)
    doubt = doubt if legible else max(doubt, UNPROVEN)
    others = {bits: odds.get(bits, 0.0) for bits in range(1, len(FACES)) if doubt > 0}
    return odds | {bits: chance + doubt * (odds[0] - chance) for bits, chance in others.items()}


def _turnings(face: Sides) -> set[Sides]:
    return {face.turned(turns) for turns in range(4)}


def _one_stroke_apart(one: Look, other: Look) -> bool:
    return isinstance(one, int) and isinstance(other, int) and (one ^ other).bit_count() == 1


def one_more_tile(position: Roots) -> Corrected | None:
    """For a winner who was thought to have laid their last."""
    winner = position.result and position.result.winner
    return Corrected({f"hand {winner}": "1"}) if winner and not position.hands[winner - 1] else None


def _played_on(position: Roots, lay: Lay) -> Revised | None:
    """A tile that would be a legal move, had the winner one more."""
    if (recounted := one_more_tile(position)) is None:
        return None
    for fact in recounted.facts.items():
        position = position.amended(*fact)
    if position.foul(lay) and position.play_unchecked(Draw()).foul(lay):
        return None
    return Revised((recounted,), afresh=True)


def _hands_are_a_guess(history: GameHistory) -> bool:
    """As after a mistake, or in a game that was taken up under way."""
    facts = (step.cause.facts for step in history.steps if isinstance(step.cause, Corrected))
    return history.faltered_at is not None or any({"turn", "hand 1"} <= f.keys() for f in facts)


def _fitting(position: Roots, cell: Cell) -> Iterator[int]:
    """The faces worth asking the rules about, which are too slow to ask about all sixteen."""
    touching = strokes = 0
    for step, own, theirs in _SIDES:
        if (face := position.tiles.get(cell.shifted(*step))) is not None:
            touching, strokes = touching | own, strokes | own * bool(_BITS[face] & theirs)
    if touching or not position.tiles:
        odd = position.plays_odd(position.to_move)
        joining = (bits for bits in range(len(FACES)) if bits & touching == strokes)
        yield from (bits for bits in joining if not bits or bits.bit_count() % 2 == odd)


class RootsAppearance(Appearance[Roots]):
    unseen_question = Question.DREW
    rests_on_turns = frozenset({"parity", "joker-spent", "game-over"})

    def odds(self) -> Mapping[Cell, Mapping[Look, float]]:
        now, cells = self.sight.now, self.sight.now.listed.keys() - self.history.loose
        odds: dict[Cell, dict[Look, float]] = {c: grouped(now.listed[c], _look) for c in cells}
        colours = {c: tile.colour for c in odds if isinstance(tile := now.top(c), Tile)}
        stroked = [cell for cell in colours if likeliest(odds[cell])]
        faint = {colours[cell] for cell in stroked if max(odds[cell].values()) < SURE}
        legible = {colours[cell] for cell in stroked} - faint
        return {cell: _or_unreadable(odds[cell], colours.get(cell) in legible) for cell in odds}

    def table(self, position: Roots) -> Table:
        return {cell: _BITS[face] for cell, face in position.tiles.items()}

    def state(self, position: Roots) -> Hashable:
        return position.hands, position.jokers, position.switched

    def moves(self, position: Roots, cells: Collection[Cell]) -> Iterator[Attempt]:
        for cell in sorted(cells):
            if cell not in position.tiles and cell not in self.history.loose:
                for bits in _fitting(position, cell):
                    yield Attempt(Lay(cell, FACES[bits]), {cell: bits})

    def unseen(self, position: Roots) -> Attempt | None:
        return None if position.result else Attempt(Draw(), {}, DRAW)

    def fouls(self, position: Roots, read: Mapping[Cell, Look]) -> Iterator[Offence]:
        for cell, bits in read.items():
            face = FACES[bits] if isinstance(bits, int) else None
            if cell in position.tiles:
                yield from self._disturbed(position, cell, face, read)
            elif position.free and not position.tiles and cell != CENTRE:
                continue  # the first tile is wherever it is put
            elif face is not None:
                odds = grouped(self.sight.now.get(cell) or {}, _look)
                # Any faint face is rather like a blank.
                others = (bits for bits, chance in odds.items() if bits and chance > RIVAL_FACE)
                for each in dict.fromkeys([_BITS[face], *others]):
                    yield from self._mislaid(position, Lay(cell, FACES[each]))

    def _mislaid(self, position: Roots, lay: Lay) -> Iterator[Offence]:
        if foul := position.foul(lay):
            excusable = not (position.result or position.play_unchecked(Draw()).foul(lay))
            theirs = not lay.strokes or len(lay.strokes) % 2 == position.plays_odd(position.to_move)
            cost = AS_IF_DRAWN * excusable + TWO_FAULTS * (not theirs and foul.rule != "parity")
            offer = Notice(News("offer-extra-jokers")) if foul.rule == "joker-spent" else None
            yield Offence(str(lay), foul, {lay.cell: _BITS[lay.strokes]}, lay, cost, offer)

    def _disturbed(
        self, position: Roots, cell: Cell, face: Sides | None, read: Mapping[Cell, Look]
    ) -> Iterator[Offence]:
        played, name = position.tiles[cell], cell_name(cell)
        turnings = _turnings(played)
        if position.result or face == played:
            return
        if face is None:
            yield Offence(name, Foul(DISTURBED, (cell,), "gone"), {cell: None})
            for other, bits in read.items():
                if other not in position.tiles and bits in [_BITS[face] for face in turnings]:
                    foul = Foul(DISTURBED, (cell, other), "moved")
                    yield Offence(name, foul, {other: bits, cell: None})
        elif not _one_stroke_apart(_BITS[face], _BITS[played]) or cell in self._flipped:
            reason = "turned" if face in turnings else "changed"
            yield Offence(name, Foul(DISTURBED, (cell,), reason), {cell: _BITS[face]})

    @cached_property
    def _flipped(self) -> set[Cell]:
        """Tiles of another colour than before. One stroke more or fewer is only a misreading."""
        before, now = self.sight.before, self.sight.now
        pairs = ((c, before and before.top(c), now.top(c)) for c in now.holding(Tile, SURE))
        flipped = {
            cell
            for cell, was, tile in pairs
            if isinstance(was, Tile) and isinstance(tile, Tile) and was.colour != tile.colour
        }
        return flipped.union([self.history.at_fault] if self.history.at_fault else [])

    def misreading(self, cell: Cell, table: Table, read: Table) -> float:
        if cell not in read:
            return MISSED_STROKES if table.get(cell) else MISSED
        all_lost = cell in table and read[cell] == 0
        return MISTAKEN if all_lost or _one_stroke_apart(table.get(cell), read[cell]) else PHANTOM

    def chance_of(self, position: Roots, offence: Offence) -> float:
        cell = offence.shown_on
        odds = faces(self.sight.now.get(cell) or {})
        if offence.foul.reason == "changed":
            # A strand of hair across a tile looks like two more strokes, and a pad like none.
            crossed = [FACES[0], *(position.tiles[cell] | line for line in _LINES)]
            crossed = [] if cell in self._flipped else crossed
            return max((odds[face] for face in odds if face not in crossed), default=0.0)
        if offence.foul.reason == "turned":
            played = position.tiles[cell]
            return sum(odds.get(face, 0.0) for face in _turnings(played) - {played})
        if not offence.move or offence.foul.rule in BY_PLACE:
            return 1.0
        fouls = ((position.foul(Lay(cell, face)), odds[face]) for face in odds if face is not None)
        return 1 - sum(
            chance for foul, chance in fouls if not foul or foul.rule != offence.foul.rule
        )

    def hangs_on(self, position: Roots, offence: Offence) -> set[Cell]:
        """Its link to the rest may be covered; or, where one tile is half seen, not show at all."""
        if offence.foul.rule != "disconnected":
            return set()
        now, tiles = self.sight.now, position.tiles.keys()
        hidden = now.covered.intersection(beside(offence.shown_on))
        faint = now.holding(Tile, HALF_SEEN) - tiles - self.history.loose - {offence.shown_on}
        return faint | {cell for cell in hidden if not tiles.isdisjoint(beside(cell))}

    def excuse(self, offence: Offence) -> Revised | None:
        history = self.history
        setup, rule = history.position.setup, offence.foul.rule
        on_grid = setup.options.get("grid") == "fixed" and history.steps
        if rule == "off-board" and on_grid and self.sight.board.grid is None:
            # Tiles that no longer keep to the printed grid are not held to its edge.
            return Revised((Learnt(setup.with_options(grid="slipped")),), afresh=True)
        position = cast(Roots, history.position)
        if rule == "mismatch" and isinstance(offence.move, Lay):
            return self._reread(position, offence.foul.cells[1], offence.move)
        if rule == "game-over" and _hands_are_a_guess(history):
            return _played_on(position, offence.move) if isinstance(offence.move, Lay) else None
        return self._other_joker(position) if rule == "joker-spent" else None

    def _reread(self, position: Roots, cell: Cell, lay: Lay) -> Revised | None:
        """The tile that it does not match now reads as one that it does."""
        tile = self.sight.now.top(cell)
        if not isinstance(tile, Tile) or tile.strokes == position.tiles[cell]:
            return None
        facts = {cell_name(cell): tile.strokes.letters or "joker"}
        if replace(position, tiles={**position.tiles, cell: tile.strokes}).foul(lay):
            return None
        return Revised((Corrected(facts, (cell,)),), afresh=True)

    def _other_joker(self, position: Roots) -> Revised | None:
        """A Joker that no arm was seen to lay may have been the next player's, after a draw."""
        player, following = position.to_move, position.to_move % position.setup.players + 1
        theirs = [m for m in self.history.moves if m.player == player and m.deed.kind == "joker"]
        if [move.bearing for move in theirs] != [None] or following not in position.jokers:
            return None
        facts = {f"joker {player}": "held", f"joker {following}": "spent"}
        return Revised((Corrected(facts),), afresh=True)
