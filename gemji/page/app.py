"""The page's routes, put together behind the guard."""

from collections.abc import Callable, Sequence

from starlette.applications import Starlette
from starlette.routing import BaseRoute
from starlette.types import ASGIApp

from gemji.config import paths
from gemji.page import refusals, routes_learn, routes_standings, spectators
from gemji.page.guard import Guard, Spectators
from gemji.page.routes_box import BoxRoutes
from gemji.page.routes_camera import CameraRoutes
from gemji.page.routes_game import GameRoutes
from gemji.page.routes_history import HistoryRoutes
from gemji.page.routes_setup import SetUpRoutes
from gemji.page.secret import Secret
from gemji.page.shared_state import Controls, SharedState
from gemji.page.sse import Updates
from gemji.page.state import state_json
from gemji.page.static_files import STATIC, file_route, static_routes
from gemji.wording.announcements import Invitation


def page_app(
    table: SharedState,
    controls: Controls,
    secret: Secret | None = None,
    invite: Callable[[], Invitation | None] = lambda: None,
) -> ASGIApp:
    television = spectators.television_routes(table, controls)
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
        *routes_standings.routes(paths.data_folder()),
        *television,
        spectators.invitation_route(secret, invite),
    ]
    watching = [file_route("/", STATIC / "tv.html", "text/html"), *static_routes(), *television]
    return guarded(routes, watching, secret)


def guarded(
    routes: Sequence[BaseRoute], watching: Sequence[BaseRoute], secret: Secret | None
) -> ASGIApp:
    """The spectators' code reaches only the routes in `watching`."""
    handlers = dict.fromkeys(refusals.EXPECTED_ERRORS, refusals.explain)
    app, onlookers = (
        Starlette(routes=each, exception_handlers=handlers) for each in (routes, watching)
    )
    second = Spectators(onlookers, secret.for_spectators()) if secret else None
    return Guard(app, secret, spectators=second)
