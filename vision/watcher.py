"""Waits out hands, and gives a board each time that the table has settled."""

from dataclasses import replace

from calibration.grid import Grid
from calibration.lens import Lens
from models.channels import Kind
from referee.pieces import Arm, Board, Cell, Odds, extent_of
from vision.cells import around
from vision.frames import Frame
from vision.lesson.model import Lesson
from vision.motion.compass import Compass
from vision.motion.gate import GRIP_SECONDS, STILL_HAND_SECONDS, MotionGate, Zone
from vision.motion.look import SWEPT, Look
from vision.motion.thumbnail import Thumbnail
from vision.still import board_of
from vision.tiles.beliefs import Beliefs
from vision.tiles.board_choice import BoardChoice
from vision.tiles.cell_reader import Sightings, in_view, middle_of
from vision.tiles.cell_reading import FACES, SURE
from vision.tiles.leaning import allowing_for_pawns

REACH_CELLS = 0.4
"""Movement this far beyond the playing area holds up a look."""
BLINDING_COVER = 0.8
NO_DOUBT_LEFT = 0.995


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
        self._lens, self._choice = lens, BoardChoice(grid, lesson, pinned)
        self._gate: MotionGate | None = None
        self._long_covered: set[Cell] = set()
        self._compass = Compass()

    @property
    def grid(self) -> Grid | None:
        grid = self._choice.grid
        return self._gate.steadier.as_filmed(grid) if grid and self._gate else grid

    @property
    def tiles_laid(self) -> int:
        """How many were seen to be put down, anywhere but on a board that play has proven."""
        return self._choice.tiles_laid

    @property
    def tiles_set_out(self) -> int:
        """How many of those were no answer to another person's tile, as when hands are dealt."""
        return self._choice.tiles_set_out

    def look_afresh(self) -> None:
        """Forgets why this board was chosen, so that any other may be."""
        self._choice.forget_claims()
        if self._gate:
            self._gate.look_soon()

    def see(self, frame: Frame) -> Board | None:
        gate, board = self._gate, None
        if gate is None or not gate.carries_on_with(frame):
            gate = self._gate = MotionGate(frame, self._lens)
        if gate.wants_a_look(frame):
            if gate.mid_move():
                gate.hold(until=frame.seconds)
            else:
                board = self._look(gate, frame.seconds)
        self.busy = gate.busy
        return board

    @property
    def _memory(self) -> Beliefs:
        return self._choice.tracker.memory if self._choice.tracker else Beliefs()

    def _look(self, gate: MotionGate, now: float) -> Board | None:
        look = gate.look()
        thumbnail = look.thumbnail
        lens_covered = bool(self._memory.board) and look.new_surroundings and thumbnail.featureless
        if gate.dark or lens_covered or not self._choice.look(look):
            self.blind = True
            self._choice.lose_sight()
            self._compass.lose_sight()
            gate.miss()
            return None
        memory = self._memory
        covered = memory.covered & memory.board
        at_work = now - gate.moved_at < STILL_HAND_SECONDS and not gate.starved
        toys = self._choice.tracker.things if self._choice.tracker else set()
        if covered - self._long_covered - toys and at_work:
            # It may also be the smear that a hand leaves in compressed video, which soon clears.
            gate.hold(until=now + GRIP_SECONDS)
            return None
        self._long_covered = covered
        self.blind = len(covered) > BLINDING_COVER * len(memory.board)
        gate.settle(self._zone(thumbnail), clear=not covered, in_doubt=bool(memory.unsettled))
        gate.reaches.take()
        return self._board(look)

    def _zone(self, thumbnail: Thumbnail) -> Zone | None:
        memory, grid = self._memory, self._choice.grid
        if not (grid and memory.board and self._choice.may_be_a_game):
            return None
        area = extent_of(memory.contested)
        cell_pixels = (grid.pitch(middle_of(area)) * thumbnail.scale) ** 2
        return Zone(
            thumbnail.area_of(grid, area, 0),
            thumbnail.area_of(grid, area, REACH_CELLS),
            cell_pixels,
        )

    def _board(self, look: Look) -> Board:
        choice, tracker, thumbnail = self._choice, self._choice.tracker, look.thumbnail
        reaches, choice.earlier_reaches = (*choice.earlier_reaches, *look.reaches), []
        if tracker is None or not tracker.memory.beliefs:
            return Board(layout=choice.layout)
        memory, grid, changed, tracker.changed = (
            tracker.memory,
            tracker.grid,
            tracker.changed,
            set(),
        )
        extent = extent_of(memory.board or memory.beliefs, ring=1)
        visible, middle = in_view(look.picture, grid, extent), middle_of(extent)
        hidden, area = memory.hidden | (memory.board - set(visible)), memory.playing_area
        beliefs = memory.beliefs.items()
        known = {c: seen for c, seen in beliefs if c not in hidden and (c in area or seen.piece)}
        known = allowing_for_pawns(known, grid, look.picture.shape)
        x, y = grid.to_picture(middle) * thumbnail.scale
        north, pitch = grid.north(middle), grid.pitch(middle) * thumbnail.scale
        all_moved = not look.reaches and look.new_surroundings
        self._compass.note(choice.layout, north, all_moved)
        swept = [thumbnail.cells_under(reach.swept, grid, visible, SWEPT) for reach in reaches]
        if len(swept) == 1 and not memory.is_floor:
            # Pale fingers on white paper may not show as far as the tile that they brought.
            swept[0] |= around(swept[0]) & changed & memory.occupied
            swept[0] -= choice.lay_there
        arms = (
            Arm(self._compass.in_the_room(reach.bearing_from((x, y), pitch)), frozenset(cells))
            for reach, cells in zip(reaches, swept, strict=True)
        )
        return replace(
            board_of(known, SURE),
            covered=frozenset(hidden),
            grid=memory.printed,
            arms=tuple(arm for arm in arms if arm.cells & (memory.board | changed & area)),
            changed=frozenset(changed),
            north=self._compass.in_the_room(north),
            layout=choice.layout,
            slight_doubts=_slight_doubts(known) if memory.is_floor else {},
            spare=choice.holds_spares,
        )


def _slight_doubts(known: Sightings) -> dict[Cell, Odds]:
    """If the players ignore a call, even these may be its likeliest cause."""
    return {
        cell: {piece: chance for piece, chance in seen.odds.items() if piece in FACES[Kind.BLACK]}
        for cell, seen in known.items()
        if seen.kind is Kind.BLACK and SURE <= seen.confidence < NO_DOUBT_LEFT
    }
