"""The page's requests for the standings of one folder, a table's or a club's."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gemji.page.downloads import ONE_AT_A_TIME
from gemji.page.request_body import field_of, posted
from gemji.page.to_json import Json

if TYPE_CHECKING:
    from gemji.standings.saved import Standings


def routes(folder: Path) -> list[Route]:
    def merge(body: Json) -> None:
        _standings(folder).merge(field_of(body, "name", str), field_of(body, "into", str))

    def split(body: Json) -> None:
        _standings(folder).split(field_of(body, "name", str))

    changes = posted("/standings/merge", merge), posted("/standings/split", split)
    return [reading_route(folder), *changes]


def reading_route(folder: Path) -> Route:
    def serve(_: Request) -> Response:
        standings = _standings(folder)
        with ONE_AT_A_TIME:
            rows = standings.ranking().rows()
        return JSONResponse({"players": rows, "merged": [*standings.merges().counted_as.items()]})

    return Route("/standings", serve)


@cache
def _standings(folder: Path) -> "Standings":
    from gemji.standings.saved import Standings  # Late, to spare most runs OpenSkill.

    return Standings(folder)
