"""The ways of seeing that the loop can be given."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from calibration.grid import Grid
from gemji.config.calibration import load_corners, load_lens
from gemji.config.damage import unless_damaged
from gemji.config.lesson import load_lesson
from gemji.errors import warn
from models.inference import WEIGHTS, load_network
from referee.pieces import Board
from vision.frames import Frame, Picture
from vision.gemmea.watcher import KitWatcher, shows_kit
from vision.watcher import Watcher


class BoardWatcher(Protocol):
    """What the loop needs of `vision.watcher.Watcher`, or of a game's own way of seeing."""

    def see(self, frame: Frame) -> Board | None: ...
    @property
    def grid(self) -> Grid | None: ...
    @property
    def busy(self) -> bool: ...
    @property
    def blind(self) -> bool: ...


@runtime_checkable
class ChoosesBoard(Protocol):
    """A watcher that must tell the board from the other tiles on the table."""

    @property
    def tiles_laid(self) -> int: ...
    def look_afresh(self) -> None: ...


OpenWatcher = Callable[[Picture, Grid | None], BoardWatcher]
"""Given the first picture, and the grid of a game that is being resumed."""


def plain_watcher(picture: Picture, grid: Grid | None) -> BoardWatcher:
    """For a film that has nothing to do with the owner's camera or tiles."""
    return Watcher(grid)


def calibrated_watcher(
    picture: Picture, grid: Grid | None, folder: Path | None = None
) -> BoardWatcher:
    """With whatever the owner has calibrated and taught, or else what `folder` holds."""
    lens = unless_damaged(lambda: load_lens(folder))
    corners = unless_damaged(lambda: load_corners(folder))
    lesson = unless_damaged(lambda: load_lesson(folder))
    pinned = corners.grid(picture, lens) if corners else None
    if (lens and not lens.fits(picture)) or (corners and not pinned):
        warn(
            "The saved calibration is for a picture of another shape, and is not used. "
            "Calibrate again, or run `gemji calibrate reset`."
        )
    return Watcher(pinned or grid, lens, lesson, pinned=pinned is not None)


@dataclass(frozen=True)
class OwnWatcher:
    """For a game that is not played with GEMJI tiles."""

    recognises: Callable[[Picture], bool]
    open: Callable[[Grid | None], BoardWatcher]
    unhurried: bool = False
    """The few frames that a still table gets are enough for it in play too."""


OWN_WATCHERS: Mapping[str, OwnWatcher] = {
    "gemmea": OwnWatcher(shows_kit, KitWatcher, unhurried=True)
}
BLIND_GLIMPSE_SECONDS = 2.0


def load_networks(expected: Collection[str]) -> None:
    """All at once: loading each amid a look leaves megabytes of holes in the heap."""
    if not OWN_WATCHERS.keys() >= set(expected):
        for file in sorted(WEIGHTS.glob("*.onnx"), key=lambda file: -file.stat().st_size):
            load_network(file)


class AutoWatcher:
    """The watcher that fits the game on the table, opened on the first picture.

    `expected` gives the games that can be there now: only one while it is under way, or if the
    players named it. Otherwise each settled frame is checked for the games with their own watcher.
    Layouts are numbered on from one watcher to the next, since each may name the cells otherwise.
    """

    def __init__(self, open_watcher: OpenWatcher, expected: Callable[[], Collection[str]]) -> None:
        self._open_watcher, self._expected = open_watcher, expected
        self._game: str | None = None
        """Whose own watcher is open. None for the one that reads tiles."""
        self._watcher: BoardWatcher | None = None
        self._last_grid: Grid | None = None
        self._first_layout, self._layout = 0, -1
        self._glimpsed_at = -math.inf

    @property
    def is_open(self) -> bool:
        return self._watcher is not None

    @property
    def grid(self) -> Grid | None:
        return self._watcher.grid if self._watcher else None

    @property
    def busy(self) -> bool:
        return bool(self._watcher and self._watcher.busy)

    @property
    def blind(self) -> bool:
        return bool(self._watcher and self._watcher.blind)

    @property
    def unhurried(self) -> bool:
        return self._game is not None and OWN_WATCHERS[self._game].unhurried

    @property
    def tiles_laid(self) -> int:
        """As in play."""
        watcher = self._watcher
        laid = watcher.tiles_laid if isinstance(watcher, ChoosesBoard) else 0
        return laid - (watcher.tiles_set_out if isinstance(watcher, Watcher) else 0)

    def look_afresh(self) -> None:
        if isinstance(self._watcher, ChoosesBoard):
            self._watcher.look_afresh()

    def reopen(self) -> None:
        """With the next frame, for a calibration or a lesson that has changed."""
        self._last_grid, self._watcher = self.grid or self._last_grid, None

    def see(self, frame: Frame) -> Board | None:
        expected, watcher = self._expected(), self._watcher
        only_own = next(iter(expected)) if OWN_WATCHERS.keys() >= set(expected) else None
        if watcher is None:
            # A search for tiles where there are none is the dearest thing that the referee does.
            game = only_own or self._recognised(expected, frame.picture)
            watcher = self._open(game, frame.picture, self._last_grid if game == only_own else None)
        elif self._game not in expected and (self._game or only_own):
            watcher = self._open(only_own, frame.picture, None)
        board = watcher.see(frame)
        if len(expected) > 1 and (board or self._lost_for_a_while(frame.seconds)):
            game = self._recognised(expected, frame.picture)
            if game != self._game:
                self._open(game, frame.picture, None)
                return None
        if board is None:
            return None
        self._layout = self._first_layout + board.layout
        return replace(board, layout=self._layout)

    def _recognised(self, expected: Collection[str], picture: Picture) -> str | None:
        own = (game for game in expected if game in OWN_WATCHERS)
        return next((game for game in own if self._is_there(game, picture)), None)

    def _is_there(self, game: str, picture: Picture) -> bool:
        if game == self._game and self.is_open:
            return self.grid is not None
        return OWN_WATCHERS[game].recognises(picture)

    def _lost_for_a_while(self, seconds: float) -> bool:
        """A watcher that looks for a board that has gone gives no settled frames."""
        if not self.blind or 0 <= seconds - self._glimpsed_at < BLIND_GLIMPSE_SECONDS:
            return False
        self._glimpsed_at = seconds
        return True

    def _open(self, game: str | None, picture: Picture, grid: Grid | None) -> BoardWatcher:
        self._game, self._first_layout = game, self._layout + 1
        load_networks([game] if game else self._expected())
        self._watcher = OWN_WATCHERS[game].open(grid) if game else self._open_watcher(picture, grid)
        return self._watcher
