"""The club's routes, behind the same guard as a table's."""

import re
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from gemji.club.service import Club
from gemji.page import routes_standings, spectators
from gemji.page.app import guarded
from gemji.page.request_body import field_of, posted
from gemji.page.secret import Secret
from gemji.page.serving import Invite
from gemji.page.static_files import STATIC, file_route, static_routes


def club_app(club: Club, folder: Path, secret: Secret | None, invite: Invite) -> ASGIApp:
    def screen_route(is_owner: bool) -> Route:
        def serve(request: Request) -> Response:
            run, since = (request.query_params.get(name, "") for name in ("run", "since"))
            shown = club.screen(run, int(since) if re.fullmatch("[0-9]{1,12}", since) else -1)
            return JSONResponse(shown | club.scores() | {"is_owner": is_owner})

        return Route("/screen", serve)

    for_all = [
        file_route("/", STATIC / "club.html", "text/html"),
        *static_routes(),
        Route("/tables", lambda _: JSONResponse(club.summaries())),
    ]
    for_owner = [
        screen_route(is_owner=True),
        *routes_standings.routes(folder),
        posted("/round-robin", lambda body: club.pair(field_of(body, "players", list))),
        spectators.invitation_route(secret, invite),
    ]
    watching = [screen_route(is_owner=False), routes_standings.reading_route(folder)]
    return guarded([*for_all, *for_owner], [*for_all, *watching], secret)
