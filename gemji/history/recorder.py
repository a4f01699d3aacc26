"""Turns verdicts into the log's events: adds the times, and where the grid lies in the picture."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from calibration.grid import Grid
from gemji.config import files
from gemji.config.settings import Settings
from gemji.history import log_format, step_pictures
from gemji.history.log_format import LoggedGame
from gemji.history.log_writer import LogWriter
from referee.events import Event, to_event
from referee.following import Choices
from referee.verdicts import Corrected, Finished, Moved, Notice, Started, TookBack, Verdict
from vision.frames import Frame, Picture

if TYPE_CHECKING:
    from gemji.history.film_keeper import FilmKeeper

MOVED_PITCHES = 0.1
"""A grid that has moved less than this is not logged again."""
_PROBES = np.array([(-3.0, -3.0), (-3.0, 3.0), (3.0, 3.0), (3.0, -3.0)])


class Recorder:
    def __init__(
        self, log_writer: LogWriter, evidence_bytes: int, resumed: LoggedGame | None = None
    ) -> None:
        self.log_writer = log_writer
        self._evidence_bytes = evidence_bytes
        self._pictures = step_pictures.PictureKeeper()
        self._picture: Picture | None = None
        self._grid: Grid | None = None
        self._layout = 0
        self._logged_grid: Grid | None = None
        self._placed_layout = 0
        self._film: FilmKeeper | None = None
        self._game_seconds = resumed.events[0].get("t", 0.0) if resumed else None
        """The `t` of the opening line of the game in hand."""

    def retune(self, settings: Settings) -> None:
        self._evidence_bytes = settings.evidence_megabytes * files.MEGABYTE
        cap_bytes = settings.film_megabytes * files.MEGABYTE if settings.keep_film else 0
        if self._film and cap_bytes:
            self._film.cap_bytes = cap_bytes
        elif cap_bytes:
            from gemji.history.film_keeper import FilmKeeper  # Late, as PyAV takes 25 MB.

            self._film = FilmKeeper(self.log_writer.named, self.log_writer.folder, cap_bytes)
            if self.log_writer.path and self._game_seconds is not None:
                self._film.carry_on(self.log_writer.path, self._game_seconds)
        else:
            self.close()

    def close(self) -> None:
        film, self._film = self._film, None
        if film:
            film.close()

    def look(self, frame: Frame) -> None:
        self._picture = frame.picture
        if self._film:
            self._film.look(frame)

    def follow_grid(self, seconds: float, grid: Grid | None, layout: int) -> None:
        self._grid, self._layout = grid, layout
        # A new layout has other cell names. It is logged on the line that places the game on it.
        if grid and layout == self._placed_layout and _has_moved(self._logged_grid, grid):
            self.note(seconds, "grid", **self._camera())

    def write(self, seconds: float, verdicts: Sequence[Verdict]) -> None:
        self.log_writer.write([self._completed(seconds, to_event(each)) for each in verdicts])

    def note(self, seconds: float, kind: str, **fields: object) -> None:
        self.log_writer.write([{"type": kind, "t": round(seconds, 3), **fields}])

    def keep_evidence(self, seconds: float, verdicts: Sequence[Verdict]) -> None:
        path = self.log_writer.path
        steps = [verdict for verdict in verdicts if isinstance(verdict, step_pictures.PICTURED)]
        if self._picture is not None and path and steps:
            routine = all(isinstance(step, Moved) and not step.forced for step in steps)
            self._pictures.keep(
                self._picture, path, round(seconds, 3), self._evidence_bytes, routine
            )

    def cut_film(self, seconds: float, verdicts: Sequence[Verdict], choices: Choices) -> None:
        """Gives each game its own, from its setting up until just after its result."""
        film, log = self._film, self.log_writer.path
        for verdict in verdicts:
            if isinstance(verdict, Started):
                self._game_seconds = round(seconds, 3)
            if film is None or log is None or self._game_seconds is None:
                continue
            match verdict:
                case Started():
                    film.begin_game(log, self._game_seconds, choices)
                case Finished():
                    film.end_soon(seconds)
                case Notice(news) if news.kind in ("cleared", "new-game", "setting-up"):
                    film.await_game()
                case TookBack() | Corrected():
                    film.carry_on(log, self._game_seconds)

    def _completed(self, seconds: float, event: Event) -> Event:
        head = {"type": event["type"], "t": round(seconds, 3)}
        if event["type"] == "game":
            started = datetime.now().astimezone().isoformat(timespec="seconds")
            head = {"type": "game", "format": log_format.FORMAT, "started": started} | head
        if event["type"] == "game" or "placement" in event:
            self._placed_layout = self._layout
            return head | event | self._camera()
        return head | event

    def _camera(self) -> Event:
        self._logged_grid = self._grid
        if self._grid is None or self._picture is None:
            return {}
        height, width = self._picture.shape[:2]
        return {"camera": {"size": [width, height], "grid": self._grid.numbers}}


def logged_grid(events: Sequence[Event], picture: Picture) -> Grid | None:
    """Where the cells last lay, if that was in a picture of this size."""
    camera = next((event["camera"] for event in reversed(events) if "camera" in event), None)
    if not isinstance(camera, dict) or camera.get("size") != [picture.shape[1], picture.shape[0]]:
        return None
    try:
        return Grid.from_numbers(camera["grid"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None  # The watcher finds the grid afresh.


def _has_moved(before: Grid | None, now: Grid) -> bool:
    if before is None:
        return True
    return now.farthest_from(before, _PROBES) > MOVED_PITCHES
