"""The page's requests for saved games. A request names a game in the list, and never a path."""

import re
import threading
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gemji.config import files, paths
from gemji.errors import BadInput
from gemji.history import exports, log_format, saved_games, step_pictures
from gemji.history.timeline import Timeline
from gemji.opponent import worker
from gemji.page.to_json import Json, timeline_json, view_json

REMEMBERED_SUMMARIES = 20_000
MEDIA = {"txt": "text/plain", "gif": "image/gif", "html": "text/html", "jsonl": "text/plain"}
_ONE_AT_A_TIME = threading.Lock()
"""Heavy work for viewers gets one core at most, and the referee keeps the rest."""


def routes() -> list[Route]:
    return [
        Route("/games", _list),
        Route("/games.csv", _spreadsheet),
        Route("/games/{game}", _replay),
        Route("/games/{game}/turning-points", _turning_points),
        Route("/games/{game}/as/{kind}", _download),
        Route("/games/{game}/pictures/{entry:int}", _picture),
    ]


def _list(request: Request) -> Response:
    return JSONResponse([_encodable(each.fields) for each in reversed(_summaries())])


def _spreadsheet(request: Request) -> Response:
    # Without the mark, Excel reads names in a code page.
    content = saved_games.as_csv(_summaries()).encode("utf-8-sig", "replace")
    return _attachment(content, "games.csv", "text/csv")


def _replay(request: Request) -> Response:
    path = _named(request)
    story = _story(path)
    shape = timeline_json(story)
    for entry, told in zip(story.entries, shape["entries"], strict=True):
        told["pictured"] = _is_ours(step_pictures.picture_path(path, entry.seconds))
    return JSONResponse(shape)


def _turning_points(request: Request) -> Response:
    path = _named(request)
    with _ONE_AT_A_TIME:
        return JSONResponse(_reviewed(path, path.stat().st_mtime_ns))


@lru_cache(maxsize=32)
def _reviewed(path: Path, *version: int) -> list[Json]:
    story = _story(path)
    steps, places = story.ledger.steps, {id(e.verdict): n for n, e in enumerate(story.entries)}
    return [
        {
            "entry": places[id(steps[point.step].cause)],
            "player": point.player,
            "played": point.played,
            "better": point.better,
            "view": view_json(replace(steps[point.step].before.view(), path=point.path)),
        }
        for point in worker.turning_points(steps)
    ]


def _download(request: Request) -> Response:
    path, kind = _named(request), request.path_params["kind"]
    if kind not in MEDIA:
        raise HTTPException(404, f"A game comes as {', '.join(MEDIA)}.")
    if kind == "jsonl":
        content = files.read_bytes(path, log_format.LIMIT_BYTES)
    else:
        with _ONE_AT_A_TIME:
            content = exports.KINDS[kind](_story(path))
    return _attachment(content, f"{path.stem}.{kind}", MEDIA[kind])


def _picture(request: Request) -> Response:
    path, index = _named(request), request.path_params["entry"]
    for entry in _story(path).entries[index : index + 1]:
        if _is_ours(picture := step_pictures.picture_path(path, entry.seconds)):
            return Response(files.read_bytes(picture), media_type="image/jpeg")
    raise HTTPException(404, "No picture of that was kept.")


def _is_ours(path: Path) -> bool:
    """A link that leads out of the games folder is not followed."""
    return path.is_file() and path.resolve().is_relative_to(paths.games_folder().resolve())


def _saved() -> list[Path]:
    saved = log_format.saved_games(paths.games_folder())
    return [path for path in saved if (_is_ours(path) if path.is_symlink() else path.is_file())]


def _named(request: Request) -> Path:
    for path in _saved():
        if path.name == request.path_params["game"]:
            return path
    raise HTTPException(404, "There is no such saved game.")


def _story(path: Path) -> Timeline:
    games = log_format.read_games(path)
    if not games:
        raise BadInput("That game's log is empty.")
    return Timeline.of(games[0])


def _summaries() -> list[saved_games.Summary]:
    states = ((path, path.stat()) for path in _saved())
    return [_summary(path, state.st_mtime_ns, state.st_size) for path, state in states]


@lru_cache(maxsize=REMEMBERED_SUMMARIES)
def _summary(path: Path, *version: int) -> saved_games.Summary:
    return saved_games.summary(path)


def _encodable(fields: dict[str, object]) -> dict[str, object]:
    """A file's name need not be valid Unicode."""
    return {
        name: value.encode(errors="replace").decode() if isinstance(value, str) else value
        for name, value in fields.items()
    }


def _attachment(content: bytes, name: str, media: str) -> Response:
    name = re.sub(r"[^A-Za-z0-9.-]", "_", name)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=media)
