"""Waits out hands over the kit, and gives a board each time that the table has settled."""

from dataclasses import replace

from calibration.grid import Grid
from referee.pieces import Arm, Board, Cell, Extent
from vision.frames import Frame, Picture
from vision.gemmea import marker_ids
from vision.gemmea.markers import GLIMPSE_PIXELS, find_board, grey_of
from vision.gemmea.memory import KitMemory
from vision.gemmea.reading import KitReading, read_kit
from vision.gemmea.rectify import CELLS
from vision.motion.arms import Reaches
from vision.motion.gate import IDLE_SECONDS, QUIET_SECONDS, STILL_HAND_SECONDS, MotionGate, Zone
from vision.motion.thumbnail import Thumbnail

MOST_SECOND_LOOKS = 2
GONE_SECONDS = 15.0
"""A board that is out of sight for this long, in good light, has been put away."""
HAND_CELLS = 4
"""So many that are newly hidden are under a hand."""
SWEPT_SHARE = 0.25
_ARMS = (Extent(Cell(8, 0), 3, marker_ids.SIZE), Extent(Cell(0, 8), marker_ids.SIZE, 3))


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
        self._memory, self._reaches = KitMemory(), Reaches()
        self._gate: MotionGate | None = None
        self._second_looks = MOST_SECOND_LOOKS
        self._unread: frozenset[Cell] = frozenset()
        self._hidden_at: dict[Cell, float] = {}
        self._seen_at: float | None = None

    def see(self, frame: Frame) -> Board | None:
        gate, now = self._gate, frame.seconds
        if gate and gate.passes_over(now):
            return None
        thumbnail = Thumbnail(frame.picture)
        if gate is None or thumbnail.shape != gate.latest.shape or now < gate.glanced_at:
            gate = self._gate = MotionGate(thumbnail, now)
            self._seen_at = now if self.grid else None
        moving = gate.advance(thumbnail, now)
        if moving is not None:
            self._reaches.follow(thumbnail.intruding_on(gate.settled), moving, now)
        if now - gate.moved_at < QUIET_SECONDS:
            self.busy, self._second_looks = True, MOST_SECOND_LOOKS
        if gate.due is None or now < gate.due:
            return None
        reading = None if thumbnail.dark else read_kit(grey_of(frame.picture), self.grid)
        return self._settle(reading, gate, now) if reading else self._miss(gate, now)

    def _miss(self, gate: MotionGate, now: float) -> Board | None:
        thumbnail, self.busy = gate.latest, False
        if self._seen_at is None:
            self.blind = thumbnail.dark
        else:
            lately = now - self._seen_at < GONE_SECONDS or not self.blind
            self._seen_at = self._seen_at if self.blind else now
            self.blind = lately or thumbnail.dark or thumbnail.featureless
        if self.blind:
            gate.due = now + IDLE_SECONDS
            return None
        self.grid, self._seen_at, self._memory = None, None, KitMemory()
        self._reaches.take()
        gate.settle(now, None, True, False)
        return Board()

    def _settle(self, reading: KitReading, gate: MotionGate, now: float) -> Board | None:
        grid, thumbnail, unread = reading.grid, gate.latest, reading.unread
        self.grid, self.blind, self._seen_at = grid, False, now
        # A cross in full view has no hand over it, whatever a change of lamp may look like.
        self._hidden_at = {cell: self._hidden_at.get(cell, now) for cell in unread}
        lately = (cell for cell in unread if now - self._hidden_at[cell] < STILL_HAND_SECONDS)
        hidden = len(set(lately) - self._unread)
        hand = hidden >= HAND_CELLS or (hidden and gate.mid_move(now))
        if hand and now < gate.moved_at + STILL_HAND_SECONDS:
            self._reaches.wait(now)
            gate.due = gate.moved_at + STILL_HAND_SECONDS
            return None
        self.busy, self._unread = False, unread
        self._second_looks -= 1
        look_again = self._second_looks >= 0 and bool(unread)
        gate.settle(now, _zone(thumbnail, grid), not unread, look_again)
        arms = (
            Arm(
                reach.bearing,
                frozenset(thumbnail.cells_under(reach.swept, grid, CELLS, SWEPT_SHARE)),
            )
            for reach in self._reaches.take()
        )
        return replace(
            self._memory.board(reading),
            arms=tuple(arm for arm in arms if arm.cells),
            north=grid.north((marker_ids.MIDDLE, marker_ids.MIDDLE)),
        )


def _zone(thumbnail: Thumbnail, grid: Grid) -> Zone:
    cross, reach = (
        thumbnail.area_of(grid, _ARMS[0], margin) | thumbnail.area_of(grid, _ARMS[1], margin)
        for margin in (0, 1)
    )
    return Zone(
        cross, reach, (grid.pitch((marker_ids.MIDDLE, marker_ids.MIDDLE)) * thumbnail.scale) ** 2
    )
