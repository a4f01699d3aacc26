"""How a position of Maze looks: walls and pawns on a map whose counts are learnt apart."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import cast

from referee.following.findings import Revised
from referee.following.maze.looks import (
    FAINT_PAWN,
    ODD,
    SECOND_WALL,
    STANDING,
    WALL,
    WAY_OUT,
    WHITE,
    MapLooks,
)
from referee.following.maze.owners import misjudged
from referee.following.maze.recounting import CONCEIVABLE, LIKELIEST, first_tile, recounted
from referee.following.maze.tiles import (
    counts_if_bare,
    counts_of,
)
from referee.following.observation import (
    SURE,
    around,
    beside,
    distance,
    likeliest,
)
from referee.following.tracking.appearance import (
    MISSED,
    PHANTOM,
    UNNOTICED,
    Appearance,
    Attempt,
    Look,
    Offence,
    Table,
)
from referee.games.maze.moves import Pass, Walk, Wall
from referee.games.maze.paths import CELLS, INDEX, MOST_STEPS, UNREAD
from referee.games.maze.rules import NESTS, PAWNS, Maze
from referee.pieces import Cell, Standing, Tile
from referee.rules import DISTURBED, Foul, Move, News
from referee.verdicts import Asked, Learnt, Moved, Question, Verdict

NEARLY_SURE, HALF_READ, TRACE = 0.9, 0.85, 0.1
ALL_BUT_THE_LAST = 3  # walls in hand, when one more must be laid before the pawns move
# Costs are minus the logarithm of a probability.
EXIT = 0.5  # since a pawn that is hard to see looks much the same
STAYS_IN, STAYS_UNSEEN = 0.7, 2.2  # a pawn that could leave goes elsewhere
PASS = 0.5
UNSEEN_WALL = 2.0  # beyond being missed, as white on black hardly ever is
SLIGHT = 0.7  # a wall's strokes are misread
DISPLACED = 0.9  # a pawn that is missed is read on the next cell
HALF_SEEN = 1.2  # less, for one that is half read on a wall
LEANING = 5.0  # ...or on both
MISCOUNTED = 0.4  # pawns that stand together
THINNED_STACK = 2.0
FALLEN = 0.3
PAWN_UNNOTICED = 2.0  # on a stack, or dark on the dark map
UNSTIRRED = 2.0  # beyond that, for a stack that a pawn has left: hardly one in a thousand
TOO_FAR = 1.0  # nobody miscounts by so much
STEP = 0.02  # for each step of a foul, so that the nearer pawn is blamed


class MazeAppearance(Appearance[Maze]):
    rests_on_turns = frozenset({"turn", "walls-first", "no-wall-left"})
    has_faces = False

    @cached_property
    def _said(self) -> Maze:
        return cast(Maze, self.history.position)

    @cached_property
    def _told(self) -> Table:
        return self.table(self._said)

    @cached_property
    def _walks(self) -> dict[Hashable, list[Walk]]:
        return {}

    def _walks_of(self, position: Maze, player: int) -> list[Walk]:
        if (key := (position.pawns, position.walls, player)) not in self._walks:
            self._walks[key] = [*position.walks(player)]
        return self._walks[key]

    def odds(self) -> Mapping[Cell, Mapping[Look, float]]:
        return self._odds

    @cached_property
    def _odds(self) -> dict[Cell, Mapping[Look, float]]:
        return self._looks.odds()

    @cached_property
    def _looks(self) -> MapLooks:
        return MapLooks(self.history, self.sight)

    def table(self, position: Maze) -> Table:
        table: dict[Cell, Look] = dict.fromkeys(position.walls, WALL)
        for player, cells in enumerate(position.pawns, 1):
            if len(cells) < PAWNS:
                table.setdefault(position.exit(player), WAY_OUT)
            table |= {cell: cells.count(cell) for cell in cells}
        return table

    def state(self, position: Maze) -> Hashable:
        return position.pawns, position.walls_left

    def current(self, position: Maze) -> Maze:
        said = self._said
        if position.homes != said.homes:  # they are swapped only before any pawn moves
            position = replace(position, homes=said.homes, pawns=position.pawns[::-1])
        same = position.setup is said.setup and position.counts == self._counts
        return position if same else replace(position, setup=said.setup, counts=self._counts)

    @cached_property
    def _counts(self) -> tuple[int, ...]:
        return self._likely_counts(NEARLY_SURE)

    def _likely_counts(self, chance: float) -> tuple[int, ...]:
        """With the likely count of each tile that has never been read for sure."""

        def likely(cell: Cell) -> int:
            seen = counts_of(self.sight.now.get(cell))
            return next((count for count in seen if seen[count] >= chance), UNREAD)

        return tuple(n or likely(cell) for cell, n in zip(CELLS, self._said.counts, strict=True))

    def moves(self, position: Maze, cells: Collection[Cell]) -> Iterator[Attempt]:
        if position.result:
            return
        if position.walls_left[position.to_move - 1]:
            free = (c for c in cells if c in INDEX and c not in position.walls)
            for cell in sorted(free):
                bare = cell in self._odds and self._odds[cell].keys().isdisjoint((WALL, WHITE))
                yield Attempt(Wall(cell), {cell: WALL}, UNSEEN_WALL * bare)
        if position.laying_walls:
            return
        way_out, walks = position.exit(position.to_move), self._walks_of(position, position.to_move)
        leavers = {walk.start for walk in walks if walk.end is None}
        tops = {cell: likeliest(self._odds[cell]) for cell in cells if cell in self._odds}
        landed = [c for c, top in tops.items() if top in STANDING and c not in position.owners]
        # One that leans can be read on the next cell alone.
        ends = set(cells).union(*map(beside, landed))
        # A pawn that has gone has come down somewhere, though it may not show there.
        left = (c for c, top in tops.items() if top not in STANDING or self._has_thinned(c))
        gone = set() if landed else set(left)
        for walk in walks:
            shows = walk.end in ends if walk.end else walk.start in cells or way_out in cells
            shows = shows or walk.start in gone
            if shows and not self._miscounted(position, walk):
                cost = self._staying(walk.end) * (walk.start in leavers) if walk.end else EXIT
                cost += UNSTIRRED * bool(self._unstirred(position, walk.start))
                yield Attempt(walk, _changes(position, walk), cost)

    def _unstirred(self, position: Maze, cell: Cell) -> int:
        """How many pawns are read in a stack that does not look changed."""
        read = likeliest(self._odds[cell]) if cell in self._odds else None
        stack = _pawns_on(position, cell) > 1 and cell not in self.sight.changed
        return read if stack and isinstance(read, int) else 0

    def _has_thinned(self, cell: Cell) -> bool:
        """A stack is often miscounted, but seldom anew and for sure just as an arm has left it."""
        if cell not in self.sight.changed or not self.sight.arms_over(cell):
            return False
        was, now = self.sight.earlier(cell) or {}, self.sight.now.get(cell) or {}
        fewer = (
            min(was.get(Standing(n + 1), 0.0), now.get(Standing(n), 0.0)) >= SURE for n in STANDING
        )
        told = any(cell in move.cells for move in self.history.moves[-2:])
        return any(fewer) and not told

    def _staying(self, end: Cell) -> float:
        """The watcher makes much of a slight sign, as it does not know that a pawn may leave."""
        slight = end in self._odds and likeliest(self._odds[end]) not in STANDING
        return STAYS_UNSEEN if slight else STAYS_IN

    def _miscounted(self, position: Maze, walk: Walk) -> Foul | None:
        """A tile that was never read for sure is given any count that it may have, but no other."""
        firsts = (c for c in beside(walk.start) if c in INDEX and not position.counts[INDEX[c]])
        seen = {cell: counts_if_bare(first_tile(self.sight, walk, cell)) for cell in firsts}
        seen = {cell: odds for cell, odds in seen.items() if odds}
        foul = None
        for count in range(1, MOST_STEPS + 1) if seen else ():
            counts = list(position.counts)
            for cell, odds in seen.items():
                likely = max(range(1, MOST_STEPS + 1), key=lambda n: odds.get(n, 0.0))
                counts[INDEX[cell]] = count if odds.get(count, 0.0) > CONCEIVABLE else likely
            if (foul := replace(position, counts=tuple(counts)).foul(walk)) is None:
                return None
        return foul and Foul(foul.rule, foul.cells[:2])

    def unseen(self, position: Maze) -> Attempt | None:
        if position.foul(Pass()):
            return None
        # Or a history in which the passes need no thought would gain on it at every turn.
        again = [move.move for move in self.history.moves[-2:]].count(str(Pass()))
        return Attempt(Pass(), {}, 0.0 if again else PASS)

    def may_redo(self, move: Move) -> bool:
        return not (isinstance(move, Walk) and move.end)

    def is_a_piece(self, look: Look) -> bool:
        return look == WALL or look in STANDING

    def is_upright(self, look: Look) -> bool:
        return look in STANDING

    def picked_up(self, position: Maze, cells: Collection[Cell]) -> Mapping[Cell, Look]:
        """One that can leave is taken to have left, until it comes down again."""
        pawns = () if position.result else sorted(position.owners.keys() & cells)
        return {
            cell: _pawns_on(position, cell) - 1 or None
            for cell in pawns
            if Walk(cell, None) not in self._walks_of(position, position.owners[cell])
        }

    def hints(self) -> Table:
        return self._hints

    @cached_property
    def _hints(self) -> Table:
        changed = {cell: self._odds[cell] for cell in self.sight.changed & self._odds.keys()}
        bare = (cell for cell, odds in changed.items() if likeliest(odds) is None)
        return {cell: 1 for cell in sorted(bare) if changed[cell].get(1, 0.0) > FAINT_PAWN}

    def fouls(self, position: Maze, read: Mapping[Cell, Look]) -> Iterator[Offence]:
        for cell, look in () if position.result else read.items():
            if look in STANDING:
                yield from self._walks_to(position, cell, look)
                # A low camera sees a wall's edge, which is much like a pawn's.
                if cell not in position.walls and self._odds.get(cell, {}).get(WALL, 0) > TRACE:
                    yield from _walled(position, cell, WALL)
            elif look in (WALL, SECOND_WALL) or (look == WHITE and cell not in position.walls):
                yield from _walled(position, cell, WALL if look == WHITE else look)
            elif look is None and cell in position.walls and self.sight.now.top(cell):
                # With the tile beneath it gone too, the map is being taken up.
                yield Offence(cell.name, Foul(DISTURBED, (cell,), "wall"), {cell: None})
            elif look == ODD and cell not in position.owners and not self._looks.by_a_pawn(cell):
                yield Offence(cell.name, Foul(DISTURBED, (cell,), "map"), {cell: ODD})

    def _walks_to(self, position: Maze, end: Cell, look: Look) -> Iterator[Offence]:
        there = _pawns_on(position, end)
        if there and look != there + 1:
            return
        for start, owner in position.owners.items():
            leaves = end == position.exit(owner) and "step-off" not in position.setup.rules
            walk = Walk(start, None if leaves else end)
            here = _pawns_on(position, start)
            # One that shows on two cells side by side may lean, or have fallen across them.
            carried = end in self.sight.changed and self.sight.arms_over(start, end)
            enough = (FAINT_PAWN if carried else TRACE) if start in beside(end) else SURE
            stays = here == 1 and self._odds.get(start, {}).get(1, 0.0) >= enough
            if start == end or stays:
                continue
            if foul := position.foul(walk) or self._miscounted(position, walk):
                steps = distance(start, end)
                cost = STEP * steps + TOO_FAR * (steps > MOST_STEPS + 1)
                # A stack that is plain enough to be counted within one would show the loss.
                whole = self._unstirred(position, start) >= max(here - 1, 1)
                cost += UNSTIRRED * (steps > 1 and whole)
                changes = _changes(position, Walk(start, None)) | {end: there + 1}
                yield Offence(str(walk), foul, changes, walk, cost, self._changed_mind(walk))

    def _changed_mind(self, walk: Walk) -> Asked | None:
        """A pawn that is moved again, to where its first move could have gone."""
        step = self.history.steps[-1] if self.history.steps else None
        if not step or not isinstance(step.cause, Moved) or step.cells[1:] != (walk.start,):
            return None
        if step.before.foul(Walk(step.cells[0], walk.end)):
            return None
        return Asked(News(Question.CHANGED_MIND, step.cause.player, cells=walk.deed.cells[-1:]))

    def hangs_on(self, position: Maze, offence: Offence) -> set[Cell]:
        """No history has a wall that was hidden before the first that was seen."""
        if offence.foul.rule != "walls-first" or sum(position.walls_left) > ALL_BUT_THE_LAST:
            return set()
        long_covered = self.sight.now.covered - self.sight.covered_this_turn
        return set(long_covered.intersection(CELLS) - NESTS - position.walls)

    def misreading(self, cell: Cell, table: Table, read: Table) -> float:
        there, seen = table.get(cell), read.get(cell)
        if there == WAY_OUT and seen != WALL:
            return 0.0 if seen is None or seen in STANDING else FALLEN
        if there == self._told.get(cell) != seen and self._has_thinned(cell):
            return THINNED_STACK
        if there in STANDING:
            left = self._said.owners.keys() & self.sight.changed
            lost = any(read.get(other) not in STANDING for other in left)
            if seen == WALL and lost:  # a low camera sees its face
                return 3 * SLIGHT
            standing = max(self._odds.get(cell, {}).get(count, 0.0) for count in STANDING)
            faint = math.log(self._odds[cell][seen] / standing) if standing else math.inf
            missed = _pawn_misread(cell, seen, table, read) - HALF_SEEN * self._leans(cell, table)
            return min(faint + MISCOUNTED, missed)
        if there == WALL and seen not in STANDING:
            return SLIGHT if seen == WHITE else MISSED + SLIGHT
        pawns = [other for other in around(cell) if table.get(other) in STANDING]
        missing = [other for other in pawns if read.get(other) not in STANDING]
        # What leans over a cell or shades it comes with its pawn, and not later.
        changed = self.sight.changed
        by_a_pawn = pawns and (cell not in changed or changed.intersection(pawns))
        if seen in STANDING:
            shifted = [self._displaced(other, read) for other in beside(cell) if other in missing]
            brought = not by_a_pawn and all(self.sight.arms_over(cell, pawn) for pawn in pawns)
            brought = brought and bool(pawns or self._may_be_fetched(cell, read))
            # A bar of shadow can seem to be the pawn that stood in it.
            lingers = self.sight.before and self.sight.before.chance(cell, Standing) >= SURE
            return min(shifted, default=PHANTOM if brought and not lingers else LEANING)
        if seen in (WHITE, ODD) and missing and by_a_pawn:
            return FALLEN
        if seen == WHITE and by_a_pawn:
            return 2 * SLIGHT
        return MISSED + SLIGHT if seen in (ODD, None) else PHANTOM

    def _may_be_fetched(self, cell: Cell, read: Table) -> bool:
        """A pawn comes from somewhere. What has come from nowhere is a toy, or a crumb."""
        sight, pawns = self.sight, self._said.owners
        counts = ((read.get(each), self._told[each]) for each in pawns)
        hardly_shows = any(seen != there and seen not in STANDING[1:] for seen, there in counts)
        stirred = pawns.keys() & (sight.changed | sight.now.covered)
        return hardly_shows or not sight.arms or any(sight.arms_at(cell, at) for at in stirred)

    def _leans(self, cell: Cell, table: Table) -> bool:
        """A dark pawn shows better against the wall next door than where it stands."""
        walls = (other for other in beside(cell) if table.get(other) == WALL)
        chances = (self.sight.now.chance(wall, Standing) for wall in walls)
        return self.sight.now.chance(cell, Tile) > 0.5 and any(
            0.5 < each < HALF_READ for each in chances
        )

    def _displaced(self, stands_on: Cell, read: Table) -> float:
        """Whatever is saved by a doubt about the pawn's own cell is spent on the one next door."""
        if stands_on in read:
            return LEANING
        odds = self._odds.get(stands_on, {})
        chance = sum(odds.get(count, 0.0) for count in STANDING)
        return DISPLACED + (max(MISSED - math.log(odds[None] / chance), 0.0) if chance else 0.0)

    def unnoticed(self, was: Look, now: Look) -> float:
        if {was, now} == {None, WAY_OUT}:
            return 0.0
        return PAWN_UNNOTICED if now in STANDING else UNNOTICED

    def excuse(self, offence: Offence) -> Revised | None:
        walk, rule, said = offence.move, offence.foul.rule, self.current(self._said)
        if rule in ("turn", "no-wall-left") and (shut_in := self._shutting_in(said, offence)):
            return Revised(shut_in, afresh=True)
        if not isinstance(walk, Walk):
            return None
        if rule == "turn":
            return misjudged(self.history, self.sight, walk)
        guessed = said if said.foul(walk) else replace(said, counts=self._likely_counts(LIKELIEST))
        miscounted = rule == "no-path" and guessed.foul(walk)
        learnt = miscounted and recounted(guessed, self.sight, walk, played_on=False)
        return Revised(learnt, afresh=True) if learnt else None

    def _shutting_in(self, said: Maze, offence: Offence) -> tuple[Learnt] | None:
        """A count by which the player on turn had to pass, and the other was free to do this."""
        move, passed = offence.move, said.play_unchecked(Pass())
        foul = passed.foul(move) if isinstance(move, Walk | Wall) else None
        if not said.foul(Pass()) or (foul and foul.rule == offence.foul.rule):
            return None
        return recounted(said, self.sight, Pass(), played_on=False, walked=self.history.steps)

    def excuse_ignored(self, move: Move) -> tuple[Verdict, ...] | None:
        if not isinstance(move, Walk):
            return None
        said = self.current(self._said)
        if (foul := said.foul(move)) is None:  # but for a tile that is unread
            return ()
        return recounted(said, self.sight, move, played_on=True) if foul.rule == "no-path" else None

    def remark(self, cells: Collection[Cell]) -> News | None:
        tops = {cell: likeliest(odds) for cell, odds in self._odds.items()}
        down = (cell for cell in cells if self.sight.now.chance(cell, Standing) < FAINT_PAWN)
        if not (missing := tuple(sorted(self._said.owners.keys() & down))):
            return None
        near = (other for cell in missing for other in (cell, *around(cell)))
        fallen = any(tops.get(other) in (WHITE, ODD) for other in near)
        return News("pawn-fallen" if fallen else "pawn-missing", cells=missing)


def _pawn_misread(cell: Cell, seen: Look, table: Table, read: Table) -> float:
    if seen in STANDING:
        return MISCOUNTED
    if seen in (WHITE, ODD):
        return SLIGHT + FALLEN
    if any(read.get(other) in (WHITE, ODD) and other not in table for other in around(cell)):
        return FALLEN
    return MISSED + SLIGHT * (seen == WALL)


def _walled(position: Maze, cell: Cell, look: Look) -> Iterator[Offence]:
    if foul := position.foul(wall := Wall(cell)):
        yield Offence(str(wall), foul, {cell: look}, wall)


def _pawns_on(position: Maze, cell: Cell) -> int:
    return sum(cells.count(cell) for cells in position.pawns)


def _changes(position: Maze, walk: Walk) -> dict[Cell, Look]:
    left = _pawns_on(position, walk.start) - 1
    return {walk.start: left or None, **({walk.end: 1} if walk.end else {})}
