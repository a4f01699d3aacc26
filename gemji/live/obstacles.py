"""Notices, as time goes by, what keeps the referee from following a game."""

from collections.abc import Collection

import cv2
import numpy as np

from calibration.grid import Grid
from gemji.wording.obstacles import Obstacle
from referee.pieces import Board, Cell
from vision import aiming
from vision.aiming import Problem
from vision.frames import Frame
from vision.motion.freezing import FreezeDetector
from vision.motion.thumbnail import Thumbnail

LASTING_SECONDS = 4.0
"""Anything shorter, such as someone leaning over the table, is not worth a word."""
LAID_IN_VAIN = 4
"""So many times, each of them one tile or two, with no game found."""
MOST_AT_ONCE = 2
MISSES_IN_A_ROW = 4
"""Tiles that are too small are often missed even by a close look."""


class ObstacleFinder:
    """Give it every sight, and `examine` each settled board; then read its `obstacle`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = self._seen_at = self._frame_at = self._view_since = seconds
        self._sight: Problem | None = None
        self._view: Problem | None = None
        self._freezing = FreezeDetector()
        self._board = Board()
        self._tiles_laid: int | None = None
        self._laid_in_vain, self._clearing_up = 0, False
        self._thumbnail: Thumbnail | None = None
        self._misses = MISSES_IN_A_ROW

    @property
    def obstacle(self) -> Obstacle | None:
        lasting = self._seconds - self._view_since >= LASTING_SECONDS
        problem = self._sight or (self._view if lasting else None)
        return Obstacle(problem) if problem else None

    @property
    def misleads(self) -> bool:
        """Whether what is read from this picture must start no game."""
        return self._view is Problem.MIRRORED

    def stall(self, seconds: float, lasted: float) -> None:
        self._seconds, self._freezing = seconds, FreezeDetector()
        if max(lasted, seconds - self._frame_at) >= LASTING_SECONDS:
            self._sight = Problem.NO_CAMERA

    def see(self, frame: Frame, blind: bool) -> None:
        self._seconds = self._frame_at = frame.seconds
        frozen = self._freezing.see(frame)
        if not blind:
            self._seen_at = frame.seconds
        if frame.seconds - self._seen_at < LASTING_SECONDS:
            self._sight = Problem.FROZEN if frozen else None
        elif self._sight not in (Problem.DARK, Problem.BLIND):
            self._sight = Problem.DARK if aiming.is_dark(frame.picture) else Problem.BLIND

    def examine(
        self, frame: Frame, board: Board, grid: Grid | None, needed: Collection[Cell] | None
    ) -> None:
        """`needed` are the cells that the game under way must see, or None while none is found."""
        self._note_clearing_up(board)
        if needed is not None:
            problem = aiming.hinders_play(frame.picture, board, grid, needed)
        elif self._clearing_up and board.pieces:
            problem = self._view if self._view in (Problem.FAR, Problem.MIRRORED) else None
        else:
            grown = len(board.pieces) > len(self._board.pieces) > 0
            problem = aiming.hinders_start(
                frame.picture, board, grid, grown or self._view is Problem.CUT_OFF
            )
            if problem is None and grid is None and self._is_too_far(frame):
                problem = Problem.FAR
        if problem is None and self._laid_in_vain >= LAID_IN_VAIN:
            problem = Problem.NO_GAME
        if problem != self._view:
            self._view, self._view_since = problem, frame.seconds
        self._board = board
        if grid:
            self._misses = MISSES_IN_A_ROW

    def _note_clearing_up(self, board: Board) -> None:
        """From when a handful is taken until more are laid. What is left then starts no game."""
        now, before = (each.pieces.keys() | each.unknown for each in (board, self._board))
        if board.layout != self._board.layout or len(board.pieces.keys() - before) > MOST_AT_ONCE:
            self._clearing_up = False
        elif board.arms and len(self._board.pieces.keys() - now) > MOST_AT_ONCE:
            self._clearing_up = True

    def _is_too_far(self, frame: Frame) -> bool:
        """With nothing found, it looks closely where the table last changed."""
        before, self._thumbnail = self._thumbnail, (now := Thumbnail(frame.picture))
        height, width = frame.picture.shape[:2]
        column, row = width / 2, height / 2
        if before and before.shape == now.shape:
            if (changed := cv2.findNonZero(now.changed_from(before))) is None:
                return self._misses < MISSES_IN_A_ROW
            column, row = np.median(np.reshape(changed, (-1, 2)), axis=0) / now.scale
        self._misses = (
            0 if aiming.has_tiny_tiles(frame.picture, (column, row)) else self._misses + 1
        )
        return self._misses < MISSES_IN_A_ROW

    def count_laid(self, tiles_laid: int, board: Board, seeking: bool) -> None:
        """Before `examine`. Dealing by the handful, and laying out a map, are not play."""
        laid = 0 if self._tiles_laid is None else tiles_laid - self._tiles_laid
        self._tiles_laid = tiles_laid
        if not seeking:
            self._laid_in_vain = 0
        elif 0 < laid <= MOST_AT_ONCE and not aiming.is_being_set_out(self._board, board):
            self._laid_in_vain += 1

    def forget_view(self) -> None:
        """For when the players have asked for a fresh look."""
        self._view = self._view if self.misleads else None
        self.forget_laid()

    def forget_laid(self) -> None:
        """For when a game has been found."""
        self._laid_in_vain = 0
        if self._view is Problem.NO_GAME:
            self._view = None
