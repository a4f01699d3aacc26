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
from vision.motion.gate import STILL_HAND_SECONDS, MotionGate, Zone
from vision.motion.look import SWEPT
from vision.motion.thumbnail import Thumbnail

GONE_SECONDS = 15.0
"""A board that is out of sight for this long, in good light, has been put away."""
HAND_CELLS = 4
"""So many that are newly hidden are under a hand."""
WHOLE_READING_EVERY = 10
"""Looks. The others read only what has changed, and so would keep a misreading for good."""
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
        self.blind = False
        self._memory = KitMemory()
        self._gate: MotionGate | None = None
        self._unread: frozenset[Cell] = frozenset()
        self._hidden_at: dict[Cell, float] = {}
        self._seen_at: float | None = None
        self._reading: KitReading | None = None
        self._looks = 0

    @property
    def busy(self) -> bool:
        return self._gate is not None and self._gate.busy

    def see(self, frame: Frame) -> Board | None:
        gate, now = self._gate, frame.seconds
        if gate is None or not gate.carries_on_with(frame):
            gate = self._gate = MotionGate(frame)
            self._seen_at = now if self.grid else None
        if not gate.wants_a_look(frame):
            return None
        reading = None if gate.dark else self._read(frame.picture)
        return self._settle(reading, gate, now) if reading else self._miss(gate, now)

    def _read(self, picture: Picture) -> KitReading | None:
        self._looks += 1
        earlier = self._reading if self._looks % WHOLE_READING_EVERY else None
        self._reading = read_kit(grey_of(picture), self.grid, earlier)
        return self._reading

    def _miss(self, gate: MotionGate, now: float) -> Board | None:
        if self._seen_at is None:
            self.blind = gate.dark
        else:
            lately = now - self._seen_at < GONE_SECONDS or not self.blind
            self._seen_at = self._seen_at if self.blind else now
            self.blind = lately or gate.dark or gate.latest.featureless
        if self.blind:
            gate.miss()
            return None
        self.grid, self._seen_at, self._memory = None, None, KitMemory()
        gate.reaches.take()
        gate.settle(None, clear=True, in_doubt=False)
        return Board()

    def _settle(self, reading: KitReading, gate: MotionGate, now: float) -> Board | None:
        grid, thumbnail, unread = reading.grid, gate.latest, reading.unread
        self.grid, self.blind, self._seen_at = grid, False, now
        # A cross in full view has no hand over it, whatever a change of lamp may look like.
        self._hidden_at = {cell: self._hidden_at.get(cell, now) for cell in unread}
        lately = (cell for cell in unread if now - self._hidden_at[cell] < STILL_HAND_SECONDS)
        hidden = len(set(lately) - self._unread)
        hand = hidden >= HAND_CELLS or (hidden and gate.mid_move())
        if hand and now < gate.moved_at + STILL_HAND_SECONDS:
            gate.hold(until=gate.moved_at + STILL_HAND_SECONDS)
            return None
        self._unread, steady = unread, gate.steadier.as_steadied(grid)
        gate.settle(_zone(thumbnail, steady), clear=not unread, in_doubt=bool(unread))
        arms = (
            Arm(reach.bearing, frozenset(thumbnail.cells_under(reach.swept, steady, CELLS, SWEPT)))
            for reach in gate.reaches.take()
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
