"""Keeps the frames that were looked at, so that a game can be refereed afresh."""

import math
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av

from gemji.config import files
from gemji.errors import BadInput, warn
from gemji.history import kept_film
from gemji.history.kept_film import NEXT_GAME, film_folder, parts_of, stamp
from gemji.history.log_format import saved_games
from referee.following import Choices
from vision.frames import GLANCE_SECONDS, Frame
from vision.motion.thumbnail import Thumbnail

PART_SECONDS = 30.0
"""A power cut loses no more than one part."""
SET_UP_PARTS = 4
SETTLING_SECONDS = 2.0
"""After so long with nothing moving, frames are all alike, and few are kept."""
STILL_GAP_SECONDS = 3.0
AFTER_RESULT_SECONDS = 5.0
TICKS_A_SECOND = 1000
HEADER_BYTES, FRAMING_BYTES = 2000, 16
_ENCODING = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20", "threads": "1"}


class _Part:
    def __init__(self, path: Path, first: Frame) -> None:
        self.start, self.size_bytes = first.seconds, HEADER_BYTES
        # The encoder takes only even sides.
        self._height, self._width = (side // 2 * 2 for side in first.picture.shape[:2])
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("wb")
        self._container = av.open(self._file, "w", format="matroska")
        self._video = self._container.add_stream("libx264", 10, _ENCODING)
        encoder = self._video.codec_context
        encoder.width, encoder.height = self._width, self._height
        encoder.time_base = Fraction(1, TICKS_A_SECOND)

    def add(self, frame: Frame) -> None:
        picture = frame.picture[: self._height, : self._width]
        coded = av.VideoFrame.from_ndarray(picture, format="bgr24")
        coded.pts = round((frame.seconds - self.start) * TICKS_A_SECOND)
        for packet in self._video.encode(coded):
            self.size_bytes += packet.size + FRAMING_BYTES
            self._container.mux(packet)

    def close(self) -> None:
        with self._file, self._container:
            self._container.mux(self._video.encode())


class FilmKeeper:
    """A failure ends the film with one line, and never the game."""

    def __init__(self, log: Path | None, games_folder: Path, cap_bytes: int) -> None:
        """`log` is the one that the user named, which has a cap of its own."""
        self.cap_bytes = cap_bytes
        self._named, self._games_folder = log, games_folder
        self._set_up_folder = film_folder(log or games_folder / NEXT_GAME)
        self._folder, self._game = self._set_up_folder, NEXT_GAME
        self._part: _Part | None = None
        self._room_bytes = 0
        self._kept: Thumbnail | None = None
        self._looked_at = self._kept_at = self._moved_at = -math.inf
        self._ends_at = math.inf
        self._has_stopped = False
        self.await_game()

    def look(self, frame: Frame) -> None:
        now = frame.seconds
        if now >= self._ends_at:
            self.await_game()
        if self._has_stopped or now - self._looked_at < GLANCE_SECONDS:
            return
        self._looked_at, thumbnail = now, Thumbnail(frame.picture)
        if self._kept is None or thumbnail.moved_from(self._kept) is not None:
            self._moved_at = now
        if now - self._moved_at < SETTLING_SECONDS or now - self._kept_at >= STILL_GAP_SECONDS:
            self._kept, self._kept_at = thumbnail, now
            try:
                self._keep(frame)
            except (OSError, av.FFmpegError) as error:
                self._stop(f"Cannot keep the film: {error.strerror or error}.")

    def begin_game(self, log: Path, seconds: float, choices: Choices) -> None:
        path = kept_film.choices_path(log, stamp(seconds))
        try:
            files.save_json(path, kept_film.FORMAT, kept_film.choices_fields(choices))
        except BadInput as error:
            self._stop(str(error))
        self.carry_on(log, seconds)

    def carry_on(self, log: Path, game_seconds: float) -> None:
        """What was kept while no game was in hand becomes part of this one."""
        self.close()
        self._folder, self._game, self._ends_at = film_folder(log), stamp(game_seconds), math.inf
        with suppress(OSError):
            for part in parts_of(self._set_up_folder, NEXT_GAME):
                part.rename(self._folder / part.name.replace(NEXT_GAME, self._game))

    def end_soon(self, seconds: float) -> None:
        self._ends_at = seconds + AFTER_RESULT_SECONDS

    def await_game(self) -> None:
        """What the table held until now is no part of the next game."""
        self.close()
        self._folder, self._game, self._ends_at = self._set_up_folder, NEXT_GAME, math.inf
        self._has_stopped, self._kept = False, None
        with suppress(OSError):
            for part in parts_of(self._set_up_folder, NEXT_GAME):
                part.unlink()

    def close(self) -> None:
        part, self._part = self._part, None
        if part:
            with suppress(OSError, av.FFmpegError):
                part.close()

    def _keep(self, frame: Frame) -> None:
        if self._part and frame.seconds - self._part.start >= PART_SECONDS:
            self.close()
        if self._part is None:
            self._room_bytes = self._make_room()
            self._part = _Part(self._folder / f"{self._game}-{stamp(frame.seconds)}.mkv", frame)
        self._part.add(frame)
        if self._part.size_bytes >= self._room_bytes:
            self.close()
            if self._make_room() <= 0:
                self._stop("This game's film has filled film_megabytes, and stops here.")

    def _make_room(self) -> int:
        """Deletes the oldest parts until a tenth of the cap is free. Gives the bytes that are."""
        logs = [self._named] if self._named else saved_games(self._games_folder)
        folders = dict.fromkeys([*map(film_folder, logs), self._set_up_folder])
        in_use = parts_of(self._folder, self._game)
        if self._game == NEXT_GAME:
            for stale in in_use[:-SET_UP_PARTS]:
                stale.unlink()
            in_use = []
        parts = [part for folder in folders for part in parts_of(folder)]
        room = self.cap_bytes - sum(part.stat().st_size for part in parts)
        for part in parts:
            if room < self.cap_bytes / 10 and part not in in_use:
                room += part.stat().st_size
                part.unlink()
        return room

    def _stop(self, why: str) -> None:
        self.close()
        self._has_stopped = True
        warn(f"{why} Play goes on.")
