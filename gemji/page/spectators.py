"""What those who only watch are given: the view for a television."""

from collections.abc import Callable
from dataclasses import replace

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from gemji.config import paths
from gemji.page import routes_standings, standing
from gemji.page.routes_camera import CameraRoutes
from gemji.page.routes_setup import invitation_json
from gemji.page.secret import Secret
from gemji.page.shared_state import Controls, Now, SharedState
from gemji.page.sse import Updates
from gemji.page.state import state_json
from gemji.page.static_files import STATIC, file_route
from gemji.page.to_json import Json, plain
from gemji.wording.announcements import Invitation

SHOWN = ("view", "names", "entries", "cells")
"""Nothing that was said aloud, since a box says its owner's code."""


def television_routes(table: SharedState, controls: Controls) -> list[BaseRoute]:
    """With places of their own, so that no crowd can shut the players out."""
    camera = CameraRoutes(table, controls)
    inner = [
        *Updates(table, _television_json).routes(),
        camera.live_route(lambda: controls.settings().spectators_see_camera),
        routes_standings.reading_route(paths.data_folder()),
    ]
    return [file_route("/tv", STATIC / "tv.html", "text/html"), Mount("/tv", routes=inner)]


def invitation_route(secret: Secret | None, invite: Callable[[], Invitation | None]) -> Route:
    def serve(_: Request) -> Response:
        theirs = None
        if secret and (owners := invite()):
            theirs = replace(owners, code=secret.for_spectators().code)
        return JSONResponse({"invitation": invitation_json(theirs)})

    return Route("/spectators", serve)


def _television_json(now: Now) -> Json:
    state, note = state_json(now), replace(standing.notes(now)[0], buttons=())
    return {name: state[name] for name in SHOWN} | {"note": plain(note)}
