"""The verdict on a Roots table: how it differs from the game, and what that means."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from referee.following.findings import (
    HESITATION,
    PATIENCE,
    Agrees,
    Finding,
    FoulSeen,
    Gone,
    Lifted,
    Plays,
    Revised,
    Unexplained,
    cannot_see,
)
from referee.following.observation import POSSIBLE, SURE, Observation, beside, likeliest
from referee.following.roots.search import MOST_TILES, Faces, RootsHypothesis, RootsSearch, faces
from referee.following.seats import Seats
from referee.games.roots.rules import SIZE, Lay, Roots
from referee.history import GameHistory
from referee.notation import cell_name
from referee.pieces import BLANK, Cell, Colour, Sides, Tile
from referee.rules import Foul, News
from referee.verdicts import Corrected, Moved

LIKELY = 0.3
CLOSE_CALL = 0.7  # between the costs of two readings
MOST_DISTURBED = 2
PROVEN = 4  # legal tiles, after which black tiles on a bare table are no Maze map


@dataclass(frozen=True)
class RootsComparison:
    ledger: GameHistory
    position: Roots
    sight: Observation

    @cached_property
    def new(self) -> dict[Cell, Faces]:
        cells = (
            self.sight.now.holding(Tile, LIKELY) - self.position.tiles.keys() - self.ledger.loose
        )
        return {
            cell: faces(self.sight.now.listed[cell])
            for cell in cells
            if self.sight.may_have_changed(cell) or self.sight.now.chance(cell, Tile) >= SURE
        }

    @cached_property
    def certain(self) -> frozenset[Cell]:
        sure = self.sight.now.holding(Tile, SURE) & self.new.keys()
        return frozenset(filter(self.sight.may_have_changed, sure))

    @cached_property
    def differing(self) -> dict[Cell, Sides | None]:
        """What played cells clearly show, where it is not their tile."""
        shown = {cell: faces(self.sight.now.get(cell) or {}) for cell in self.position.tiles}
        return {
            cell: likeliest(odds)
            for cell, odds in shown.items()
            if odds and odds.get(self.position.tiles[cell], 0.0) <= 1 - SURE
        }

    @cached_property
    def disturbed(self) -> dict[Cell, Sides | None]:
        return {cell: face for cell, face in self.differing.items() if self._handled(cell, face)}

    def _handled(self, cell: Cell, face: Sides | None) -> bool:
        """One stroke more or fewer, and nothing else, is how a misreading looks."""
        if self._called(cell):
            return True
        was, now = self.sight.before and self.sight.before.top(cell), self.sight.now.top(cell)
        if self.sight.earlier(cell) and (cell not in self.sight.changed or was == now):
            return False
        if face is None or len(face ^ self.position.tiles[cell]) > 1:
            return True
        return isinstance(was, Tile) and isinstance(now, Tile) and was.colour != now.colour

    def _called(self, cell: Cell) -> bool:
        return cell == self.ledger.at_fault

    def may_be_a_map(self) -> bool:
        tiles = map(self.sight.now.top, (*self.position.tiles, *self.certain))
        black = all(isinstance(t, Tile) and t.colour == Colour.BLACK and t.strokes for t in tiles)
        return black and len(self.position.tiles) < PROVEN and self.position.free

    def outgrown(self) -> bool:
        """Whether more black tiles lie together than any game holds, however it began."""
        tops = map(self.sight.now.top, {*self.position.tiles, *self.certain})
        black = sum(isinstance(top, Tile) and top.colour == Colour.BLACK for top in tops)
        return black > SIZE * SIZE and not self.position.result

    def finding(self) -> Finding:
        gone = [cell for cell, face in self.differing.items() if face is None]
        swept = len(self.differing) > MOST_DISTURBED and 2 * len(gone) > len(self.position.tiles)
        if swept:
            return Gone()
        if self.position.result:
            return self._after_the_end()
        if len(self.disturbed) > MOST_DISTURBED or len(self.new) > MOST_TILES + 1:
            return Unexplained(frozenset(self.disturbed) | self.certain)
        if lifted := self._lifted():
            return lifted
        if (cell := self.ledger.at_fault) and (cell in self.certain or cell in self.disturbed):
            return self._with_foul_standing(cell)
        if None in self.disturbed.values():
            return self._disturbance()
        return self._moves() or self._disturbance_or_foul()

    def _after_the_end(self) -> Finding:
        if self._lifted() and len(self.disturbed) == 1 and not self.certain:
            return Lifted(PATIENCE)  # it may only be the first tile to be cleared away
        if len(self.certain) == 1 and not self.differing:
            return self._foul(*self.certain)
        return (
            Unexplained(frozenset(self.differing) | self.certain)
            if self.differing
            else Agrees(self.certain)
        )

    def _lifted(self) -> Lifted | None:
        step = self.ledger.steps[-1] if self.ledger.steps else None
        if not step or not isinstance(step.cause, Moved) or not step.cause.deed.cells:
            return None
        cell = step.cause.deed.cells[0]
        if cell not in self.disturbed or self._called(cell):
            return None
        if (face := self.disturbed[cell]) is None:
            return Lifted()
        # The same player turned it, or swapped it, for another legal move.
        arm = Seats.of(self.ledger).owner(self.sight.bearing_at(cell))
        again = arm in (None, step.cause.player) and not step.before.foul(Lay(cell, face))
        return Lifted() if again and not self.certain else None

    def _with_foul_standing(self, cell: Cell) -> Finding:
        moves = None if self.disturbed else self._moves()
        if isinstance(moves, Revised) or (isinstance(moves, Plays) and not moves.unexplained):
            return moves
        found = self._disturbance() if cell in self.disturbed else self._foul(cell)
        concerned = found.foul.cells if isinstance(found, FoulSeen) else (cell,)
        extra = self.certain.union(self.disturbed).difference(concerned)
        played_on = extra & self.certain or (extra and cell in self.certain)
        return Unexplained(extra | {cell}) if played_on else found

    def _search(self, position: Roots) -> list[RootsHypothesis]:
        called = self.ledger.foul.move if self.ledger.foul else None
        search = RootsSearch(self.sight, Seats.of(self.ledger), self.new, self.certain, called)
        return search.readings(position)

    def _moves(self) -> Finding | None:
        best, *others = self._search(self.position)
        if best.left & self.certain and (revised := self._reread(best)):
            return revised
        if not best.plays:
            return None
        if best.plays[0].inferred and len(self.certain) == 1 and (hidden := self._hidden_moves()):
            return cannot_see(hidden)
        laid = {play.move for play in best.plays}
        rivals = (r for r in others if {p.move for p in r.plays} != laid)
        close = any(rival.cost < best.cost + CLOSE_CALL for rival in rivals)
        unsure = close or not self.certain.issuperset(self.new.keys() - best.left)
        return Plays(best.plays, best.left.union(self.disturbed), HESITATION * unsure)

    def _reread(self, best: RootsHypothesis) -> Revised | None:
        """A tile that nobody touched may have been misread when it was laid."""
        for cell in sorted({other for new in best.left for other in beside(new)}):
            if cell not in self.position.tiles or cell in self.disturbed:
                continue
            played, shown = self.position.tiles[cell], faces(self.sight.now.get(cell) or {})
            # Where the face that was played is little more than a guess, so may its rival be.
            enough = max(POSSIBLE, min(LIKELY, shown.get(played, 0.0) / 2))
            for face in sorted(shown, key=shown.__getitem__, reverse=True):
                if face is None or face == played or shown[face] < enough:
                    continue
                reread = replace(self.position, tiles={**self.position.tiles, cell: face})
                if not self._search(reread)[0].left & self.certain:
                    return Revised(Corrected({cell.name: face.letters or "joker"}, (cell,)))
        return None

    def _hidden_moves(self) -> set[Cell]:
        """Where a hand may be lying on a tile that it has just laid."""
        covered = self.sight.covered_this_turn - self.position.tiles.keys()
        room = (cell for cell in covered if cell in self.position.room)
        return {cell for cell in room if not self.position.tiles.keys().isdisjoint(beside(cell))}

    def _disturbance_or_foul(self) -> Finding:
        if self.disturbed:
            return self._disturbance()
        if len(self.certain) > MOST_DISTURBED:
            return Unexplained(self.certain)
        if self.certain:
            return self._foul(min(self.certain, key=self._blame))
        if seen := [cell for cell, odds in self.new.items() if likeliest(odds) is not None]:
            return cannot_see(seen)
        return Agrees(frozenset(self.new))

    def _blame(self, cell: Cell) -> tuple[bool, int, Cell]:
        """First the tiles that no draw could excuse, then the earliest."""
        foul = self.position.foul(Lay(cell, likeliest(self.new[cell]) or BLANK))
        arms = map(self.sight.arms.index, self.sight.arms_over(cell))
        return foul is None or foul.rule in ("parity", "joker-spent"), min(arms, default=0), cell

    def _disturbance(self) -> Finding:
        cell = min(self.disturbed, key=lambda cell: (not self._called(cell), cell))
        face, played = self.disturbed[cell], self.position.tiles[cell]
        turnings = [played.turned(turns) for turns in range(4)]
        cells: tuple[Cell, ...] = (cell,)
        if face is not None:
            reason = "turned" if face in turnings else "changed"
        elif self.sight.now.chance(cell, Tile) > 1 - SURE:
            return cannot_see(cells)
        else:
            shown = {new: likeliest(self.new[new]) for new in sorted(self.certain)}
            cells += tuple(c for c, f in shown.items() if f in turnings)[:1]
            reason = "moved" if cells[1:] else "gone"
        return FoulSeen(
            cell_name(cell), Foul("disturbed", cells, reason), self.sight.bearing_at(cell)
        )

    def _foul(self, cell: Cell) -> Finding:
        odds = {face: chance for face, chance in self.new[cell].items() if face is not None}
        fouls = {face: self.position.foul(Lay(cell, face)) for face in odds}
        lay = Lay(cell, likeliest(odds))
        if (foul := fouls[lay.strokes]) is None:
            return cannot_see([cell])
        if sum(odds[face] for face, f in fouls.items() if f) < SURE:
            return cannot_see([cell])
        if foul.rule == "disconnected" and (hidden := self._hidden_moves() & set(beside(cell))):
            return cannot_see(hidden)
        if foul.rule == "joker-spent" and (revised := self._other_joker()):
            return revised
        offer = News("offer-extra-jokers") if foul.rule == "joker-spent" else None
        return FoulSeen(str(lay), foul, self.sight.bearing_at(cell), offer=offer)

    def _other_joker(self) -> Revised | None:
        """A Joker that no arm was seen to lay may have been the next player's, after a draw."""
        player, players = self.position.to_move, self.position.setup.players
        theirs = [m for m in self.ledger.moves if m.player == player and m.deed.kind == "joker"]
        following = player % players + 1
        if (
            len(theirs) != 1
            or theirs[0].bearing is not None
            or following not in self.position.jokers
        ):
            return None
        return Revised(Corrected({f"joker {player}": "held", f"joker {following}": "spent"}))
