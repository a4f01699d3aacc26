"""The verdict on a Maze table, given the readings that might explain it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from referee.following.findings import (
    HESITATION,
    Agrees,
    Finding,
    FoulSeen,
    Gone,
    Lifted,
    Plays,
    Unclear,
    Unexplained,
    cannot_see,
)
from referee.following.maze import start
from referee.following.maze.hidden_fouls import heaped, swapped_tiles
from referee.following.maze.likelihood import Looks, Top, kind_in
from referee.following.maze.owners import misjudged
from referee.following.maze.search import FOUL, MOVE, MazeHypothesis, MazeSearch
from referee.following.observation import SURE, Observation, around
from referee.following.seats import Seats
from referee.games.maze.moves import Walk, Wall, map_text, parse_map
from referee.games.maze.paths import CELLS, MAP
from referee.games.maze.rules import CORNERS, Maze
from referee.history import GameHistory
from referee.pieces import Cell
from referee.rules import Foul, News
from referee.verdicts import Learnt, Moved

FOUR_CORNERS = {Cell(column, row) for column, _ in CORNERS for _, row in CORNERS}
MOST_WRONG = 7  # cells; three moves change six
MOST_DISTURBED = 2
BENEFIT_OF_DOUBT = 3.0  # by how much a legal reading may cost more than a foul
SURE_ENOUGH = 0.8  # that a pawn stands there, when one has clearly gone from elsewhere
CLOSE_CALL = 0.6
CARRYING = 2.0  # seconds


@dataclass(frozen=True)
class MazeComparison:
    ledger: GameHistory
    looks: Looks

    @property
    def position(self) -> Maze:
        return self.looks.position

    @property
    def sight(self) -> Observation:
        return self.looks.sight

    @cached_property
    def search(self) -> MazeSearch:
        return MazeSearch(self.looks, Seats.of(self.ledger))

    @cached_property
    def unmoved(self) -> MazeHypothesis:
        return self.search.costed(MazeHypothesis(self.position))

    @cached_property
    def legal(self) -> list[MazeHypothesis]:
        readings = self.search.readings(self.position)
        if not self._foul_stands():
            return readings
        # A foul that has been called is not explained away by moves that nobody saw.
        seen = (r for r in readings if not any(p.inferred and p.move.deed.cells for p in r.plays))
        return [reading for reading in seen if not (reading.plays and reading.wrong)]

    @cached_property
    def illegal(self) -> MazeHypothesis | None:
        fouls = self.search.fouls(self.position)
        called = (
            r for r in fouls if self.ledger.foul and str(r.plays[0].move) == self.ledger.foul.move
        )
        return next((r for r in called if not r.wrong), fouls[0] if fouls else None)

    @cached_property
    def swapped(self) -> list[Cell]:
        return swapped_tiles(self.ledger, self.looks)

    def _foul_stands(self) -> bool:
        return self.ledger.at_fault in self.unmoved.wrong

    def finding(self) -> Finding:
        empty = [cell for cell in CELLS if (self.sight.now.get(cell) or {}).get(None, 0.0) >= SURE]
        if 3 * len(empty) > len(CELLS) or self._set_up_again():
            return Gone()
        if not self.ledger.steps and not start.whites(self.sight.now) - self.ledger.loose:
            return self._before_play()
        if len(self.unmoved.wrong) > MOST_WRONG or len(self.swapped) > MOST_DISTURBED:
            return Unexplained(self.unmoved.wrong.union(self.swapped))
        if self._taken_back():
            return Lifted()
        if self.position.result:
            return Unexplained(self.unmoved.wrong)
        return self._verdict()

    def _set_up_again(self) -> bool:
        pawns = start.pawns_on(self.sight.now)
        bare = not start.whites(self.sight.now) - self.ledger.loose
        return bare and pawns == set(CORNERS) and len(self.position.walls) > MOST_DISTURBED

    def _before_play(self) -> Finding:
        """Until the first wall, the players may arrange things as they like."""
        strays = start.pawns_on(self.sight.now, SURE) - set(CORNERS)
        strays = {cell for cell in strays if cell in self.unmoved.wrong}
        stacks_stay = self.unmoved.wrong == strays and strays.isdisjoint(FOUR_CORNERS)
        if len(strays) == 1 and stacks_stay:
            return self._verdict()
        return Unclear(News("pawns-misplaced")) if strays else Agrees()

    def _taken_back(self) -> bool:
        real = [
            s
            for s in self.ledger.steps
            if not (isinstance(s.cause, Moved) and s.cause.move == "pass")
        ]
        if not real or not isinstance(move := real[-1].cause, Moved) or not self.unmoved.wrong:
            return False
        if move.deed.kind != "exit" and self.unmoved.wrong.isdisjoint(move.cells[-1:]):
            return False
        earlier = cast(Maze, real[-1].before)
        readings = self.search.readings(earlier)
        if move.deed.kind == "exit":  # it was in a hand all along
            readings += [] if self.position.result else self.search.fouls(earlier)
        else:
            kinds = (move.deed.kind == "wall") * ("wall",)
            readings = [
                r for r in readings if tuple(p.move.deed.kind for p in r.plays) in ((), kinds)
            ]
        own = (r for r in readings if not r.plays or self._redoes(move, r))
        best = min((reading.cost for reading in own if not reading.wrong), default=None)
        if best is None or self._by_the_other(move):
            return False
        rivals = [self.legal[0], *([self.illegal] if self.illegal else [])]
        return best + 2 * MOVE < min(rival.cost for rival in rivals)

    def _redoes(self, move: Moved, reading: MazeHypothesis) -> bool:
        again = reading.plays[0].move
        same_pawn = again.deed.cells[:1] == move.deed.cells[:1] and len(reading.plays) == 1
        return str(again) != move.move and (same_pawn or isinstance(again, Wall))

    def _by_the_other(self, move: Moved) -> bool:
        arm = self.search.seats.owner(self.sight.bearing_at(*move.deed.cells))
        return move.deed.kind == "pawn" and arm not in (None, move.player)

    def _verdict(self) -> Finding:
        best, foul = self.legal[0], self.illegal
        lifted = [cell for cell in sorted(self.unmoved.wrong) if self._wall_is_gone(cell)]
        if lifted and not any(isinstance(play.move, Walk) for play in best.plays):
            played_on = self.ledger.foul and len(self.unmoved.wrong) > MOST_DISTURBED
            return (
                Unexplained(self.unmoved.wrong) if played_on else self._disturbed(lifted[0], "wall")
            )
        excuses = (r for r in self.legal if r.plays and not r.wrong and not self._strays(r))
        excuse = next(excuses, None)
        if foul and (foul.cost < best.cost or (not best.plays and self._off_a_stack(foul))):
            if not excuse or excuse.cost > foul.cost + BENEFIT_OF_DOUBT:
                return self._foul(foul)
            best = excuse
        if len(best.wrong) > MOST_DISTURBED:
            return Unexplained(self.unmoved.wrong)
        if best.plays:
            return self._plays(best)
        if self.swapped:
            return self._disturbed(self.swapped[0], "map")
        return heaped(self.looks, self.unmoved.wrong) or self._nothing_played()

    def _strays(self, reading: MazeHypothesis) -> set[Cell]:
        """Where a pawn has probably turned up, that this reading says has left the maze."""
        if reading.plays[-1].move.deed.kind != "exit":
            return set()
        known = {*reading.position.owners, *self.position.owners, *CORNERS}
        return {c for c in self.sight.changed - known if self.looks.chance(c, Top.PAWN) > 0.5}

    def _wall_is_gone(self, cell: Cell) -> bool:
        gone = cell in self.position.walls and self.looks.chance(cell, Top.BARE) >= SURE
        return gone and self.sight.may_have_changed(cell)

    def _disturbed(self, cell: Cell, reason: str) -> FoulSeen:
        return FoulSeen(cell.name, Foul("disturbed", (cell,), reason), self.sight.bearing_at(cell))

    def _plays(self, best: MazeHypothesis) -> Finding:
        cells = [cell for play in best.plays for cell in play.move.deed.cells]
        close = [
            r for r in self.legal if r.position != best.position and r.cost < best.cost + CLOSE_CALL
        ]
        if (hidden := set(cells) - self.looks.kinds.keys()) and close:
            return cannot_see(hidden)
        if hidden := self._hiding_places(best) or self._strays(best):
            return cannot_see(hidden)
        unsure = any(
            max(self.looks.kinds.get(cell, {0: 0.0}).values()) < SURE for cell in cells[-1:]
        )
        # The same cells may be reached by other pawns, and then whose is whose is a guess.
        mixed = {
            c
            for r in close
            for c, p in r.position.owners.items()
            if best.position.owners.get(c, p) != p
        }
        then = (Learnt(unsure=self.ledger.unsure.union(mixed)),) if mixed else ()
        plays = best.plays
        if len(plays) > 1 and len(self.sight.arms) < len(plays):
            plays = tuple(replace(play, bearing=None) for play in plays)
        # A pawn on its way back from a foul looks like one that has left.
        lifted = self.ledger.foul is not None and plays[-1].move.deed.kind == "exit"
        wait = max(HESITATION * unsure, CARRYING * lifted)
        # Nobody plays on with a pawn in their hand: one that is missing is just hard to see.
        wrong = frozenset() if best.wrong.issubset(best.position.owners) else best.wrong
        unexplained = wrong.union(self.looks.fallen, self.looks.fallen.values())
        return Plays(plays, unexplained, wait, self._recounted(best), then)

    def _hiding_places(self, best: MazeHypothesis) -> set[Cell]:
        """A pawn that seems to have left may be under the hand."""
        last = best.plays[-1].move
        if not isinstance(last, Walk) or last.end or len(best.plays) > 1:
            return set()
        if self.looks.arrived(self.position.exit(self.position.to_move), Top.PAWN):
            return set()
        ends = {
            walk.end
            for walk in self.position.walks(self.position.to_move)
            if walk.start == last.start
        }
        lately = {cell for cell in self.sight.covered_lately if cell in MAP}
        return lately.union(cell for cell in self.sight.covered_this_turn if cell in ends)

    def _recounted(self, best: MazeHypothesis) -> tuple[Learnt, ...]:
        if not best.counts:
            return ()
        setup = self.position.setup
        counts = dict(zip(CELLS, parse_map(setup.options["map"]), strict=True)) | dict(best.counts)
        return (Learnt(setup.with_options(map=map_text(list(counts.values())))),)

    def _foul(self, reading: MazeHypothesis) -> Finding:
        move, bearing = cast(Wall | Walk, reading.plays[0].move), reading.plays[0].bearing
        if reading.wrong and (self.ledger.foul or len(reading.wrong) > 1):
            return Unexplained(self.unmoved.wrong)
        end, kind = move.deed.cells[-1], Top.WALL if isinstance(move, Wall) else Top.PAWN
        if isinstance(move, Walk) and move.end is None:
            end = self.position.exit(self.position.owners[move.start])
        foul = self.position.foul(move) or Foul("no-path", (end, *move.deed.cells[:1]))
        if (
            foul.rule == "turn"
            and isinstance(move, Walk)
            and (revised := misjudged(self.ledger, self.sight, move))
        ):
            return revised
        vanished = isinstance(move, Walk) and move.start in self.unmoved.wrong
        enough = SURE_ENOUGH if vanished or self._off_a_stack(reading) else SURE
        if self.looks.chance(end, kind) < enough or not self.sight.may_have_changed(end):
            return cannot_see([end])
        if hidden := self._excusing_covers(move, foul) or self._excusing_traces(move, foul):
            return cannot_see(hidden)
        return FoulSeen(str(move), foul, bearing)

    def _off_a_stack(self, foul: MazeHypothesis) -> bool:
        """Whether a stack shrank and a pawn turned up, too far off to be the stack leaning over."""
        move = foul.plays[0].move
        if foul.wrong or not isinstance(move, Walk) or move.end in (None, *around(move.start)):
            return False
        left = self.looks.clearly_left(move.start)
        return left and self.looks.chance(move.deed.cells[-1], Top.PAWN) >= SURE_ENOUGH

    @cached_property
    def _traces(self) -> list[Walk]:
        """Putting a foul right leaves the same traces as a move."""
        return [] if self.ledger.foul else self.search.traces

    def _excusing_traces(self, move: Wall | Walk, foul: Foul) -> set[Cell]:
        """Where the player whose turn it was may have put a pawn that does not show."""
        if foul.rule != "turn" or not isinstance(move, Walk):
            return set()
        return {walk.end for walk in self._traces if walk.end} - set(move.deed.cells)

    def _excusing_covers(self, move: Wall | Walk, foul: Foul) -> set[Cell]:
        """Covered cells under which the missing half of a legal story could lie."""
        covered = {cell for cell in CELLS if cell not in self.looks.kinds}
        hidden = set()
        if isinstance(move, Walk) and self.looks.chance(move.start, Top.BARE) < SURE:
            hidden = covered.intersection(self.position.owners)
            if self.position.pawns[self.position.owners[move.start] - 1].count(move.start) == 1:
                hidden.add(move.start)
        if foul.rule in ("turn", "no-wall-left", "walls-first"):
            hidden |= covered & self.sight.covered_this_turn
        return hidden

    def _nothing_played(self) -> Finding:
        wrong = self.unmoved.wrong
        if missing := tuple(sorted(wrong.intersection(self.position.owners))):
            held = len(wrong) == len(missing) <= MOST_DISTURBED
            return Unclear(News("pawn-missing", cells=missing)) if held else Unexplained(wrong)
        if wrong:
            return Unexplained(wrong) if wrong & self.sight.changed else cannot_see(wrong)
        if self.looks.fallen:
            return Unclear(News("pawn-fallen", cells=tuple(self.looks.fallen.values())))
        kinds, position = self.looks.kinds, self.position
        doubted = (c for c in kinds if 1 - SURE < kinds[c].get(kind_in(position, c), 0.0) < SURE)
        unsure = frozenset(doubted) & self.sight.changed
        maybe = (r for r in self.legal if r.plays and r.cost < self.unmoved.cost + FOUL)
        hanging = {
            cell for r in maybe for cell in r.plays[-1].move.deed.cells[-1:] if cell in unsure
        }
        if hanging and not self.ledger.foul:
            return cannot_see(hanging)
        return Agrees(unsure.union(*(walk.deed.cells for walk in self._traces)))
