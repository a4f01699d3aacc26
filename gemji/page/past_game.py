"""One saved game, as the page replays it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from calibration.grid import Grid
from calibration.lens import Lens
from gemji.config import files, paths
from gemji.errors import BadInput
from gemji.history import log_format, step_pictures
from gemji.history.timeline import Timeline
from gemji.opponent import worker
from gemji.page import pictures
from gemji.page.to_json import Json, timeline_json, view_json
from referee.events import from_event
from referee.verdicts import Learnt, Started


def is_ours(path: Path) -> bool:
    """A link that leads out of the games folder is not followed."""
    return path.is_file() and path.resolve().is_relative_to(paths.games_folder().resolve())


class PastGame:
    def __init__(self, path: Path) -> None:
        """Raises BadInput."""
        if not (games := log_format.read_games(path)):
            raise BadInput("That game's log is empty.")
        self.logged = games[0]
        self.timeline = Timeline.of(self.logged)

    def as_json(self) -> Json:
        game = timeline_json(self.timeline)
        for index, entry in enumerate(game["entries"]):
            entry["pictured"] = self.picture_file(index) is not None
        return game

    def picture_file(self, index: int) -> Path | None:
        """Steps that were judged together have one picture, which shows the last of them."""
        entries = self.timeline.entries[index:]
        if not entries:
            return None
        seconds, squares = entries[0].seconds, entries[0].view.squares
        if any(each.seconds == seconds and each.view.squares != squares for each in entries):
            return None
        path = step_pictures.picture_path(self.logged.path, seconds)
        return path if is_ours(path) else None

    def shot(self, index: int, lens: Lens | None) -> Json:
        if (file := self.picture_file(index)) is None:
            return {}
        content = np.frombuffer(files.read_bytes(file), np.uint8)
        # A power cut can leave a picture empty or torn.
        if not content.size or (decoded := cv2.imdecode(content, cv2.IMREAD_COLOR)) is None:
            return {}
        picture = np.asarray(decoded, np.uint8)
        straight = lens.straighten(picture) if lens else picture
        return pictures.picture_json(straight) | self._cells_in_picture(index)

    def _cells_in_picture(self, index: int) -> Json:
        entry, camera, placement = self.timeline.entries[index], Json(), None
        for event in self.logged.events:
            if event.get("t", 0) > entry.seconds:
                break
            camera = event.get("camera", camera)
            if isinstance(verdict := from_event(event), Started | Learnt):
                placement = verdict.placement or placement
        cells = list(dict.fromkeys([*entry.view.squares, *entry.view.marked]))
        # A log that has lost its grid still has its pictures.
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            grid, (width, height) = Grid.from_numbers(camera["grid"]), map(int, camera["size"])
            return {"size": [width, height], **pictures.cells_json(cells, grid, placement)}
        return {}

    def turning_points(self) -> list[Json]:
        steps = self.timeline.history.steps
        places = {id(entry.verdict): index for index, entry in enumerate(self.timeline.entries)}
        points = []
        for point in worker.turning_points(steps):
            step = steps[point.step]
            before = places[id(steps[point.step - 1].cause)] if point.step else 0
            points.append(
                {
                    "entry": places[id(step.cause)],
                    "player": point.player,
                    "played": point.played,
                    "better": point.better,
                    "view": view_json(replace(step.before.view(), path=point.path)),
                    "pictured_at": before if self.picture_file(before) else None,
                }
            )
        return points
