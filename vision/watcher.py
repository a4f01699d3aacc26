"""Waits out hands, and gives a board each time that the table has settled."""

from dataclasses import replace
from functools import cache

from calibration.grid import Grid
from calibration.lens import Lens
from referee.pieces import Arm, Board, Cell, extent_of
from vision.frames import Frame, Picture
from vision.lesson.model import Lesson
from vision.motion.arms import Reaches
from vision.motion.gate import (
    GRIP_SECONDS,
    IDLE_SECONDS,
    QUIET_SECONDS,
    STILL_HAND_SECONDS,
    MotionGate,
    Zone,
)
from vision.motion.thumbnail import Thumbnail
from vision.still import board_of
from vision.tiles.cell_reader import in_view, middle_of
from vision.tiles.cell_reading import SURE
from vision.tiles.relocate import Look
from vision.tiles.tracker import Tracker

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
        self._gate: MotionGate | None = None
        self._second_looks = MOST_SECOND_LOOKS
        self._long_covered: set[Cell] = set()

    @property
    def grid(self) -> Grid | None:
        return self._tracker.grid

    def see(self, frame: Frame) -> Board | None:
        gate, now = self._gate, frame.seconds
        if gate and gate.passes_over(now):
            return None
        thumbnail = Thumbnail(frame.picture, self._lens)
        if gate is None or thumbnail.shape != gate.latest.shape or now < gate.glanced_at:
            gate = self._gate = MotionGate(thumbnail, now)
        moving = gate.advance(thumbnail, now)
        if moving is not None and gate.moved_at == now:
            self._reaches.follow(thumbnail.intruding_on(gate.settled), moving, now)
        if now - gate.moved_at < QUIET_SECONDS:
            self.busy, self._second_looks = True, MOST_SECOND_LOOKS
        if gate.due is None or now < gate.due:
            return None
        if gate.mid_move(now):
            self._reaches.wait(now)
            return None
        picture = self._lens.straighten(frame.picture) if self._lens else frame.picture
        return self._look(picture, gate, now)

    def _look(self, picture: Picture, gate: MotionGate, now: float) -> Board | None:
        thumbnail, tracker = gate.latest, self._tracker
        settled = gate.settled
        changes, new_view = thumbnail.changed_from(settled), gate.new_view(settled)
        stirred = ~thumbnail.blank() if new_view else gate.stirred
        arrivals = cache(gate.arrivals)  # Asked for at each scale of a search, or not at all.
        look = Look(
            picture,
            touched=lambda grid, cells: thumbnail.cells_under(stirred, grid, cells, TOUCHED),
            changed=lambda grid, cells: thumbnail.cells_under(changes, grid, cells, CHANGED),
            fresh=lambda pixels, pitch: thumbnail.shares(arrivals(), pixels, pitch) > FRESH,
            new_surroundings=gate.new_surroundings(settled),
            new_view=new_view,
        )
        lens_covered = (
            look.new_surroundings and bool(tracker.memory.board) and thumbnail.featureless
        )
        if thumbnail.dark or lens_covered or not tracker.look(look):
            self.blind, self.busy, gate.due = True, False, now + IDLE_SECONDS
            gate.searched = thumbnail
            return None
        memory = tracker.memory
        covered = memory.covered & memory.board
        if covered - self._long_covered and now - gate.moved_at < STILL_HAND_SECONDS:
            # It may also be the smear that a hand leaves in compressed video, which soon clears.
            self._reaches.wait(now)
            gate.due = now + GRIP_SECONDS
            return None
        self._long_covered = covered
        self.busy = False
        self.blind = len(covered) > BLINDING_COVER * len(memory.board)
        self._second_looks -= 1
        look_again = self._second_looks >= 0 and bool(memory.unsettled)
        gate.settle(now, self._zone(thumbnail), not covered, look_again)
        return self._board(picture, thumbnail)

    def _zone(self, thumbnail: Thumbnail) -> Zone | None:
        memory, grid = self._tracker.memory, self.grid
        if not (grid and memory.board):
            return None
        area = extent_of(memory.playing_area)
        cell_pixels = (grid.pitch(middle_of(area)) * thumbnail.scale) ** 2
        return Zone(
            thumbnail.area_of(grid, area, 0),
            thumbnail.area_of(grid, area, REACH_CELLS),
            cell_pixels,
        )

    def _board(self, picture: Picture, thumbnail: Thumbnail) -> Board:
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
            (reach.bearing, thumbnail.cells_under(reach.swept, grid, visible, SWEPT))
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
