"""The page's requests for saved games. A request names a game in the list, and never a path."""

import tempfile
from functools import lru_cache
from pathlib import Path

from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from gemji.config import files, paths
from gemji.errors import BadInput
from gemji.history import bug_report, deleted_games, exports, log_format, saved_games
from gemji.page.downloads import ONE_AT_A_TIME, attachment, attachment_headers
from gemji.page.past_game import PastGame, is_ours
from gemji.page.request_body import posted
from gemji.page.shared_state import Controls, SharedState
from gemji.page.to_json import Json

REMEMBERED_SUMMARIES = 20_000
MEDIA = {
    "txt": "text/plain",
    "gif": "image/gif",
    "html": "text/html",
    "jsonl": "text/plain",
    "zip": "application/zip",
}


class HistoryRoutes:
    def __init__(self, table: SharedState, controls: Controls) -> None:
        self._table, self._controls = table, controls
        deleted_games.empty_bin()

    def routes(self) -> list[Route]:
        return [
            Route("/games", _list),
            Route("/games.csv", _spreadsheet),
            Route("/games/{game}", lambda request: JSONResponse(_game(request).as_json())),
            Route("/games/{game}/turning-points", _turning_points),
            Route("/games/{game}/as/{kind}", self._download),
            Route("/games/{game}/pictures/{entry:index}", _picture),
            Route("/games/{game}/shots/{entry:index}", self._shot),
            posted("/games/{game}/delete", self._delete),
            posted("/games/{game}/restore", lambda _, game: deleted_games.restore(game)),
        ]

    def _download(self, request: Request) -> Response:
        path, kind = _named(request.path_params["game"]), request.path_params["kind"]
        if kind not in MEDIA:
            raise HTTPException(404, f"A game comes as {', '.join(MEDIA)}.")
        name = f"{path.stem}.{kind}"
        if kind == "jsonl":
            return attachment(files.read_bytes(path, log_format.LIMIT_BYTES), name, MEDIA[kind])
        with ONE_AT_A_TIME:
            if kind == "zip":
                return self._report(_game(request), f"{path.stem}-report.zip")
            return attachment(exports.KINDS[kind](_game(request).timeline), name, MEDIA[kind])

    def _report(self, game: PastGame, name: str) -> Response:
        """By way of the disk, as one with a film may not fit in memory."""
        folder = tempfile.TemporaryDirectory()
        report = Path(folder.name) / "report.zip"
        bug_report.pack(game.logged, self._controls.settings(), report)
        tidy = BackgroundTask(folder.cleanup)
        return FileResponse(report, 200, attachment_headers(name), MEDIA["zip"], tidy)

    def _shot(self, request: Request) -> Response:
        return JSONResponse(_game(request).shot(request.path_params["entry"], self._controls.lens))

    def _delete(self, _: Json, game: str) -> None:
        path, in_hand = _named(game), self._table.now.game
        if in_hand and not in_hand.position.result and path == _saved()[-1]:
            raise BadInput("That game is still being played. End it, or start a new one, first.")
        deleted_games.delete(path)


def _list(request: Request) -> Response:
    # One that cannot be read is listed, so that it is not lost without a word.
    worth_listing = (each for each in reversed(_summaries()) if each.moves or not each.game)
    return JSONResponse([_encodable(each.fields) for each in worth_listing])


def _spreadsheet(request: Request) -> Response:
    # Without the mark, Excel reads names in a code page.
    content = saved_games.as_csv(_summaries()).encode("utf-8-sig", "replace")
    return attachment(content, "games.csv", "text/csv")


def _turning_points(request: Request) -> Response:
    with ONE_AT_A_TIME:
        return JSONResponse(_reviewed(*_versioned(_named(request.path_params["game"]))))


def _picture(request: Request) -> Response:
    if file := _game(request).picture_file(request.path_params["entry"]):
        return Response(files.read_bytes(file), media_type="image/jpeg")
    raise HTTPException(404, "No picture of that was kept.")


def _saved() -> list[Path]:
    saved = log_format.saved_games(paths.games_folder())
    return [path for path in saved if (is_ours(path) if path.is_symlink() else path.is_file())]


def _named(name: str) -> Path:
    for path in _saved():
        if path.name == name:
            return path
    raise HTTPException(404, "There is no such saved game.")


def _game(request: Request) -> PastGame:
    return _opened(*_versioned(_named(request.path_params["game"])))


def _summaries() -> list[saved_games.Summary]:
    return [_summary(*_versioned(path)) for path in _saved()]


def _versioned(path: Path) -> tuple[Path, int, int]:
    """A key for the caches below, which changes with the file."""
    state = path.stat()
    return path, state.st_mtime_ns, state.st_size


@lru_cache(maxsize=2)
def _opened(path: Path, *version: int) -> PastGame:
    return PastGame(path)


@lru_cache(maxsize=32)
def _reviewed(path: Path, *version: int) -> list[Json]:
    return _opened(path, *version).turning_points()


@lru_cache(maxsize=REMEMBERED_SUMMARIES)
def _summary(path: Path, *version: int) -> saved_games.Summary:
    return saved_games.summary(path)


def _encodable(fields: dict[str, object]) -> dict[str, object]:
    """A file's name need not be valid Unicode."""
    return {
        name: value.encode(errors="replace").decode() if isinstance(value, str) else value
        for name, value in fields.items()
    }
