"""The page's requests about the game in hand."""

import io
import re
import wave
from functools import cached_property, lru_cache

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from calibration.lens import Lens
from gemji.config import calibration
from gemji.controls import requests
from gemji.controls.keyboard import LONGEST_ORDER
from gemji.errors import BadInput, warn
from gemji.history.log_format import tidy_names
from gemji.live.snapshot import Snapshot
from gemji.page import pictures
from gemji.page.request_body import body_of, field
from gemji.page.shared_state import Controls, SharedState
from gemji.page.sse import Updates
from gemji.page.state import cell_shape, games_shape
from gemji.page.to_json import Json
from gemji.wording.announcements import Announcement
from referee.commands import Name, NewGame
from referee.following import Choices, Follower
from referee.games import find_game
from referee.notation import CELL, parse_cell

FULL_VOLUME = 100


class GameRoutes:
    def __init__(self, table: SharedState, controls: Controls) -> None:
        self._table, self._controls = table, controls
        self._camera = pictures.Shared(pictures.PICTURE_SECONDS)

    @cached_property
    def lens(self) -> Lens | None:
        return calibration.load_lens() if self._controls.calibrated else None

    def routes(self) -> list[Route]:
        return [
            Route("/events", Updates(self._table), methods=["GET"]),
            Route("/rules", lambda request: JSONResponse(games_shape())),
            Route("/camera", self._camera_view),
            Route("/foul", self._foul_view),
            Route("/cells/{name}", self._cell),
            Route("/voice/{serial:int}", self._voice),
            Route("/order", self._order, methods=["POST"]),
            Route("/new-game", self._new_game, methods=["POST"]),
        ]

    def _camera_view(self, request: Request) -> Response:
        return JSONResponse(self._camera.get(lambda: self._picture(self._table.snapshot)))

    def _foul_view(self, request: Request) -> Response:
        foul = self._table.now.foul
        return JSONResponse(self._picture(foul[1]) if foul else {})

    def _picture(self, snapshot: Snapshot) -> Json:
        now = self._table.now
        view = now.moment.view if now.game else None
        cells = list(dict.fromkeys([*view.squares, *now.moment.screen.cells])) if view else []
        return pictures.picture_shape(snapshot, cells, self.lens)

    def _cell(self, request: Request) -> Response:
        name, game = request.path_params["name"], self._table.now.game
        if not (game and re.fullmatch(CELL, name)):
            raise HTTPException(404, "There is no such cell in play.")
        return JSONResponse(cell_shape(game.position, parse_cell(name)))

    def _voice(self, request: Request) -> Response:
        told = self._table.now.speeches.get(request.path_params["serial"])
        if told is None:
            raise HTTPException(404, "That was said too long ago.")
        return Response(_recording(told), media_type="audio/wav")

    async def _order(self, request: Request) -> Response:
        order = requests.parse_request(field(await body_of(request), "typed", str)[:LONGEST_ORDER])
        if order in (requests.Action.QUIT, requests.Action.SHUT_DOWN):
            raise BadInput("The page cannot stop the referee. Use its keyboard or buttons.")
        self._controls.send(order)
        return JSONResponse({})

    async def _new_game(self, request: Request) -> Response:
        body = await body_of(request)
        game, players = find_game(field(body, "game", str)).name, field(body, "players", int)
        rules = frozenset(map(str, field(body, "rules", list)))
        Follower(Choices(game, players, rules))  # Refuses a game that cannot be set up so.
        self._controls.send(NewGame(game, players, rules))
        self._controls.send(Name(tidy_names(body.get("names"))))
        return JSONResponse({})


@lru_cache(maxsize=4)
def _recording(told: Announcement) -> bytes:
    from gemji.speech.sound import BYTES_PER_SAMPLE, RATE_HZ, to_pcm
    from gemji.speech.voice import Voice

    content = io.BytesIO()
    with wave.open(content, "wb") as recording:
        recording.setnchannels(1)
        recording.setsampwidth(BYTES_PER_SAMPLE)
        recording.setframerate(RATE_HZ)
        recording.writeframes(to_pcm(Voice(warn).sound_of(told), FULL_VOLUME))
    return content.getvalue()
