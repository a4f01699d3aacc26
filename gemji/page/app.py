"""The page's routes, put together behind the guard."""

from collections.abc import Callable
from importlib import resources
from pathlib import PurePath

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from gemji.errors import BadInput, cause_of, one_line
from gemji.page import routes_history
from gemji.page.guard import Guard, refusal
from gemji.page.routes_game import GameRoutes
from gemji.page.routes_setup import SettingUp
from gemji.page.secret import Secret
from gemji.page.shared_state import Controls, SharedState
from gemji.wording.announcements import Invitation
from referee.rules import RefereeError

MEDIA = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def page_app(
    table: SharedState,
    controls: Controls,
    secret: Secret | None = None,
    invite: Callable[[], Invitation | None] = lambda: None,
) -> ASGIApp:
    live = GameRoutes(table, controls)
    setting_up = SettingUp(table, controls, lambda: live.lens, invite)
    routes = [*_files(), *live.routes(), *setting_up.routes(), *routes_history.routes()]
    troubles = dict.fromkeys((HTTPException, BadInput, RefereeError, OSError), _explain)
    return Guard(Starlette(routes=routes, exception_handlers=troubles), secret)


def _files() -> list[Route]:
    """Each has its own route, so that no request is ever turned into a path."""
    folder = resources.files("gemji.page").joinpath("static")

    def route(path: str, name: str, media: str) -> Route:
        return Route(path, lambda _: Response((folder / name).read_bytes(), media_type=media))

    kinds = {file.name: PurePath(file.name).suffix for file in folder.iterdir()}
    return [
        route("/", "index.html", "text/html"),
        *(route(f"/{name}", name, MEDIA[kind]) for name, kind in kinds.items() if kind in MEDIA),
    ]


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, OSError):
        return refusal(500, f"The referee's disk failed: {cause_of(error)}.")
    words = one_line(str(error))
    return refusal(400, words if isinstance(error, BadInput) else f"Cannot do that: {words}.")
