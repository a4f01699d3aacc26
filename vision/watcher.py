"""Waits out hands, and gives a board each time that the table has settled."""

from dataclasses import replace
from functools import cache

from calibration.grid import Grid
from calibration.lens import Lens
from referee.pieces import Arm, Board, Cell, extent_of
from vision.arms import Reaches
from vision.frames import Frame, Picture
from vision.glance import Glance
from vision.lesson import Lesson
from vision.locating import Look
from vision.reading import in_view, middle_of
from vision.sightings import SURE
from vision.still import board_of
from vision.stirring import (
    GRIP_SECONDS,
    IDLE_SECONDS,
    QUIET_SECONDS,
    STILL_HAND_SECONDS,
    Stirring,
    Zone,
)
from vision.tracker import Tracker

MOST_SECOND_LOOKS = 2
REACH_CELLS = 0.4
"""Movement this far beyond the playing area holds up a look."""
# Shares of a cell.
TOUCHED, CHANGED, FRESH, SWEPT = 0.1, 0.06, 0.15, 0.25
BLINDING_COVER = 0.8


class Watcher:
    """`grid` keeps the cell names of an earlier run; `pinned` says never to look for another."""

    def __init__(
        self,
        grid: Grid | None = None,
        lens: Lens | None = None,
        lesson: Lesson | None = None,
        pinned: bool = False,
    ) -> None:
        self.busy = False
        """Whether a hand is in the middle of something over the board."""
        self.blind = False
        """Whether it is dark, the lens is covered or the board is out of sight."""
        self._lens, self._tracker, self._reaches = lens, Tracker(grid, lesson, pinned), Reaches()
        self._stirring: Stirring | None = None
        self._second_looks = MOST_SECOND_LOOKS
        self._long_covered: set[Cell] = set()

    @property
    def grid(self) -> Grid | None:
        return self._tracker.grid

    def see(self, frame: Frame) -> Board | None:
        stirring, now = self._stirring, frame.seconds
        if stirring and stirring.passes_over(now):
            return None
        glance = Glance(frame.picture, self._lens)
        if stirring is None or glance.shape != stirring.latest.shape or now < stirring.glanced_at:
            stirring = self._stirring = Stirring(glance, now)
        moving = stirring.advance(glance, now)
        if moving is not None and stirring.moved_at == now:
            self._reaches.follow(glance.intruding_on(stirring.settled), moving, now)
        if now - stirring.moved_at < QUIET_SECONDS:
            self.busy, self._second_looks = True, MOST_SECOND_LOOKS
        if stirring.due is None or now < stirring.due:
            return None
        if stirring.mid_move(now):
            self._reaches.wait(now)
            return None
        picture = self._lens.straighten(frame.picture) if self._lens else frame.picture
        return self._look(picture, stirring, now)

    def _look(self, picture: Picture, stirring: Stirring, now: float) -> Board | None:
        glance, tracker = stirring.latest, self._tracker
        settled = stirring.settled
        changes, new_view = glance.changed_from(settled), stirring.new_view(settled)
        stirred = ~glance.blank() if new_view else stirring.stirred
        arrivals = cache(stirring.arrivals)  # Asked for at each scale of a search, or not at all.
        look = Look(
            picture,
            touched=lambda grid, cells: glance.cells_under(stirred, grid, cells, TOUCHED),
            changed=lambda grid, cells: glance.cells_under(changes, grid, cells, CHANGED),
            fresh=lambda pixels, pitch: glance.shares(arrivals(), pixels, pitch) > FRESH,
            new_surroundings=stirring.new_surroundings(settled),
            new_view=new_view,
        )
        lens_covered = look.new_surroundings and bool(tracker.memory.board) and glance.featureless
        if glance.dark or lens_covered or not tracker.look(look):
            self.blind, self.busy, stirring.due = True, False, now + IDLE_SECONDS
            stirring.searched = glance
            return None
        memory = tracker.memory
        covered = memory.covered & memory.board
        if covered - self._long_covered and now - stirring.moved_at < STILL_HAND_SECONDS:
            # It may also be the smear that a hand leaves in compressed video, which soon clears.
            self._reaches.wait(now)
            stirring.due = now + GRIP_SECONDS
            return None
        self._long_covered = covered
        self.busy = False
        self.blind = len(covered) > BLINDING_COVER * len(memory.board)
        self._second_looks -= 1
        look_again = self._second_looks >= 0 and bool(memory.unsettled)
        stirring.settle(now, self._zone(glance), not covered, look_again)
        return self._board(picture, glance)

    def _zone(self, glance: Glance) -> Zone | None:
        memory, grid = self._tracker.memory, self.grid
        if not (grid and memory.board):
            return None
        area = extent_of(memory.playing_area)
        cell_pixels = (grid.pitch(middle_of(area)) * glance.scale) ** 2
        return Zone(
            glance.area_of(grid, area, 0), glance.area_of(grid, area, REACH_CELLS), cell_pixels
        )

    def _board(self, picture: Picture, glance: Glance) -> Board:
        tracker, memory, grid = self._tracker, self._tracker.memory, self.grid
        reaches, changed, tracker.changed = self._reaches.take(), tracker.changed, set()
        if grid is None or not memory.beliefs:
            return Board(layout=tracker.layout)
        extent = extent_of(memory.board or memory.beliefs, ring=1)
        visible = in_view(picture, grid, extent)
        hidden, area = memory.hidden | (memory.board - set(visible)), memory.playing_area
        known = {
            c: seen
            for c, seen in memory.beliefs.items()
            if c not in hidden and (c in area or seen.piece)
        }
        swept = (
            (reach.bearing, glance.cells_under(reach.swept, grid, visible, SWEPT))
            for reach in reaches
        )
        return replace(
            board_of(known, SURE),
            covered=frozenset(hidden),
            grid=memory.printed,
            arms=tuple(
                Arm(bearing, frozenset(cells))
                for bearing, cells in swept
                if cells & (memory.board | changed & area)
            ),
            changed=frozenset(changed),
            north=grid.north(middle_of(extent)),
            layout=tracker.layout,
        )
