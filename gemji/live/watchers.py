"""The ways of seeing that the loop can be given."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from calibration.grid import Grid
from gemji.errors import warn
from referee.pieces import Board
from vision.frames import Frame, Picture


class BoardWatcher(Protocol):
    """What the loop needs of `vision.watcher.Watcher`, or of a game's own way of seeing."""

    def see(self, frame: Frame) -> Board | None: ...
    @property
    def grid(self) -> Grid | None: ...
    @property
    def busy(self) -> bool: ...
    @property
    def blind(self) -> bool: ...


OpenWatcher = Callable[[Picture, Grid | None], BoardWatcher]
"""Given the first picture, and the grid of a game that is being resumed."""


def plain_watcher(picture: Picture, grid: Grid | None) -> BoardWatcher:
    """For a film that has nothing to do with the owner's camera or tiles."""
    from vision.watcher import Watcher

    return Watcher(grid)


def calibrated_watcher(picture: Picture, grid: Grid | None) -> BoardWatcher:
    """With whatever the owner has calibrated and taught."""
    from gemji.config.calibration import load_corners, load_lens
    from gemji.config.lesson import load_lesson
    from vision.watcher import Watcher

    lens, corners = load_lens(), load_corners()
    pinned = corners.grid(picture, lens) if corners else None
    if (lens and not lens.fits(picture)) or (corners and not pinned):
        warn(
            "The saved calibration is for a picture of another shape, and is not used. "
            "Calibrate again, or run `gemji calibrate reset`."
        )
    return Watcher(pinned or grid, lens, load_lesson(), pinned=pinned is not None)


@dataclass(frozen=True)
class OwnWatcher:
    """For a game that is not played with GEMJI tiles."""

    recognises: Callable[[Picture], bool]
    open: Callable[[Grid | None], BoardWatcher]


def _shows_gemmea(picture: Picture) -> bool:
    from vision.gemmea.watcher import shows_kit

    return shows_kit(picture)


def _gemmea_watcher(grid: Grid | None) -> BoardWatcher:
    from vision.gemmea.watcher import KitWatcher

    return KitWatcher(grid)


OWN_WATCHERS: Mapping[str, OwnWatcher] = {"gemmea": OwnWatcher(_shows_gemmea, _gemmea_watcher)}
BLIND_GLIMPSE_SECONDS = 2.0


class AutoWatcher:
    """The eyes that fit the game on the table.

    `expected` gives the games that can be there now: only one while it is under way, or if the
    players named it. Otherwise each settled frame is checked for the games with their own eyes.
    """

    def __init__(
        self,
        open_watcher: OpenWatcher,
        picture: Picture,
        grid: Grid | None,
        expected: Callable[[], Collection[str]],
    ) -> None:
        self._open_watcher, self._expected = open_watcher, expected
        self._game = next(iter(expected())) if self._tiles_ruled_out() else None
        """Whose own eyes are open. None for those that read tiles."""
        self._watcher = self._open(picture, grid)
        self._first_layout = self._layout = 0
        self._glimpsed_at = -math.inf

    @property
    def grid(self) -> Grid | None:
        return self._watcher.grid

    @property
    def busy(self) -> bool:
        return self._watcher.busy

    @property
    def blind(self) -> bool:
        return self._watcher.blind

    def see(self, frame: Frame) -> Board | None:
        expected = self._expected()
        if self._game not in expected and (self._game or self._tiles_ruled_out()):
            self._change_to(next(iter(expected)) if self._tiles_ruled_out() else None, frame)
        board = self._watcher.see(frame)
        if len(expected) > 1 and (board or self._lost_for_a_while(frame.seconds)):
            own = (game for game in expected if game in OWN_WATCHERS)
            game = next((each for each in own if self._is_there(each, frame.picture)), None)
            if game != self._game:
                self._change_to(game, frame)
                return None
        if board is None:
            return None
        self._layout = self._first_layout + board.layout
        return replace(board, layout=self._layout)

    def _is_there(self, game: str, picture: Picture) -> bool:
        if game == self._game:
            return self._watcher.grid is not None
        return OWN_WATCHERS[game].recognises(picture)

    def _tiles_ruled_out(self) -> bool:
        return OWN_WATCHERS.keys() >= set(self._expected())

    def _lost_for_a_while(self, seconds: float) -> bool:
        """Eyes that look for a board that has gone give no settled frames."""
        if not self.blind or 0 <= seconds - self._glimpsed_at < BLIND_GLIMPSE_SECONDS:
            return False
        self._glimpsed_at = seconds
        return True

    def _change_to(self, game: str | None, frame: Frame) -> None:
        self._game, self._first_layout = game, self._layout + 1
        self._watcher = self._open(frame.picture, None)

    def _open(self, picture: Picture, grid: Grid | None) -> BoardWatcher:
        return (
            OWN_WATCHERS[self._game].open(grid) if self._game else self._open_watcher(picture, grid)
        )
