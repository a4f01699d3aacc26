"""Waits out hands over the kit, and gives a board each time that the table has settled."""

from dataclasses import replace

from calibration.grid import Grid
from referee.pieces import Arm, Board, Cell, Extent
from vision.arms import Reaches
from vision.frames import Frame, Picture
from vision.gemmea import marks
from vision.gemmea.markers import GLIMPSE_PIXELS, find_board, grey_of
from vision.gemmea.memory import Memory
from vision.gemmea.plan import CELLS
from vision.gemmea.reading import Reading, read_kit
from vision.glance import Glance
from vision.stirring import IDLE_SECONDS, QUIET_SECONDS, STILL_HAND_SECONDS, Stirring, Zone

MOST_SECOND_LOOKS = 2
GONE_SECONDS = 15.0
"""A board that is out of sight for this long, in good light, has been put away."""
HAND_CELLS = 4
"""So many that are newly hidden are under a hand."""
SWEPT_SHARE = 0.25
_ARMS = (Extent(Cell(8, 0), 3, marks.SIZE), Extent(Cell(0, 8), marks.SIZE, 3))


def shows_kit(picture: Picture) -> bool:
    """Cheap where it does not."""
    grey = grey_of(picture)
    grid = find_board(grey, GLIMPSE_PIXELS)
    return grid is not None and read_kit(grey, grid) is not None


class KitWatcher:
    """The board names its own cells, so no knock or slide ever changes them."""

    def __init__(self, grid: Grid | None = None) -> None:
        self.grid = grid
        self.busy = False
        self.blind = False
        self._memory, self._reaches = Memory(), Reaches()
        self._stirring: Stirring | None = None
        self._second_looks = MOST_SECOND_LOOKS
        self._unread: frozenset[Cell] = frozenset()
        self._hidden_at: dict[Cell, float] = {}
        self._seen_at: float | None = None

    def see(self, frame: Frame) -> Board | None:
        stirring, now = self._stirring, frame.seconds
        if stirring and stirring.passes_over(now):
            return None
        glance = Glance(frame.picture)
        if stirring is None or glance.shape != stirring.latest.shape or now < stirring.glanced_at:
            stirring = self._stirring = Stirring(glance, now)
            self._seen_at = now if self.grid else None
        moving = stirring.advance(glance, now)
        if moving is not None:
            self._reaches.follow(glance.intruding_on(stirring.settled), moving, now)
        if now - stirring.moved_at < QUIET_SECONDS:
            self.busy, self._second_looks = True, MOST_SECOND_LOOKS
        if stirring.due is None or now < stirring.due:
            return None
        reading = None if glance.dark else read_kit(grey_of(frame.picture), self.grid)
        return self._settle(reading, stirring, now) if reading else self._miss(stirring, now)

    def _miss(self, stirring: Stirring, now: float) -> Board | None:
        glance, self.busy = stirring.latest, False
        if self._seen_at is None:
            self.blind = glance.dark
        else:
            lately = now - self._seen_at < GONE_SECONDS or not self.blind
            self._seen_at = self._seen_at if self.blind else now
            self.blind = lately or glance.dark or glance.featureless
        if self.blind:
            stirring.due = now + IDLE_SECONDS
            return None
        self.grid, self._seen_at, self._memory = None, None, Memory()
        self._reaches.take()
        stirring.settle(now, None, True, False)
        return Board()

    def _settle(self, reading: Reading, stirring: Stirring, now: float) -> Board | None:
        grid, glance, unread = reading.grid, stirring.latest, reading.unread
        self.grid, self.blind, self._seen_at = grid, False, now
        # A cross in full view has no hand over it, whatever a change of lamp may look like.
        self._hidden_at = {cell: self._hidden_at.get(cell, now) for cell in unread}
        lately = (cell for cell in unread if now - self._hidden_at[cell] < STILL_HAND_SECONDS)
        hidden = len(set(lately) - self._unread)
        hand = hidden >= HAND_CELLS or (hidden and stirring.mid_move(now))
        if hand and now < stirring.moved_at + STILL_HAND_SECONDS:
            self._reaches.wait(now)
            stirring.due = stirring.moved_at + STILL_HAND_SECONDS
            return None
        self.busy, self._unread = False, unread
        self._second_looks -= 1
        look_again = self._second_looks >= 0 and bool(unread)
        stirring.settle(now, _zone(glance, grid), not unread, look_again)
        arms = (
            Arm(reach.bearing, frozenset(glance.cells_under(reach.swept, grid, CELLS, SWEPT_SHARE)))
            for reach in self._reaches.take()
        )
        return replace(
            self._memory.board(reading),
            arms=tuple(arm for arm in arms if arm.cells),
            north=grid.north((marks.MIDDLE, marks.MIDDLE)),
        )


def _zone(glance: Glance, grid: Grid) -> Zone:
    cross, reach = (
        glance.area_of(grid, _ARMS[0], margin) | glance.area_of(grid, _ARMS[1], margin)
        for margin in (0, 1)
    )
    return Zone(cross, reach, (grid.pitch((marks.MIDDLE, marks.MIDDLE)) * glance.scale) ** 2)
