"""The page's routes, put together behind the guard."""

from collections.abc import Callable, Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import PurePath

from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from gemji.page import refusals, routes_learn
from gemji.page.guard import Guard
from gemji.page.routes_box import BoxRoutes
from gemji.page.routes_camera import CameraRoutes
from gemji.page.routes_game import GameRoutes
from gemji.page.routes_history import HistoryRoutes
from gemji.page.routes_setup import SetUpRoutes
from gemji.page.secret import Secret
from gemji.page.shared_state import Controls, SharedState
from gemji.page.sse import Updates
from gemji.page.state import state_json
from gemji.wording.announcements import Invitation

STATIC = resources.files("gemji.page") / "static"
MEDIA = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def page_app(
    table: SharedState,
    controls: Controls,
    secret: Secret | None = None,
    invite: Callable[[], Invitation | None] = lambda: None,
) -> ASGIApp:
    routes = [
        file_route("/", STATIC / "index.html", "text/html"),
        *static_routes(),
        *Updates(table, state_json).routes(),
        *GameRoutes(table, controls).routes(),
        *CameraRoutes(table, controls).routes(),
        *SetUpRoutes(table, controls, invite).routes(),
        *BoxRoutes(table, controls).routes(),
        *HistoryRoutes(table, controls).routes(),
        *routes_learn.routes(),
    ]
    handlers = dict.fromkeys(refusals.EXPECTED_ERRORS, refusals.explain)
    return Guard(Starlette(routes=routes, exception_handlers=handlers), secret)


def file_route(path: str, file: Traversable, media: str) -> Route:
    async def serve(_: object) -> Response:
        return Response(file.read_bytes(), media_type=media)

    return Route(path, serve)


def static_routes(folder: Traversable = STATIC, path: str = "") -> Iterator[Route]:
    """Each file has its own route, so that no request is ever turned into a path."""
    for file in folder.iterdir():
        if file.is_dir():
            yield from static_routes(file, f"{path}/{file.name}")
        elif media := MEDIA.get(PurePath(file.name).suffix):
            yield file_route(f"{path}/{file.name}", file, media)
