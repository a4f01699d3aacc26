"""The page's requests about the game in hand: commands, corrections, and the voice."""

import io
import re
import threading
import wave
from functools import lru_cache
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gemji.controls.keyboard import LONGEST_ORDER
from gemji.controls.requests import Action, PlayerRequest, Solo, parse_request
from gemji.errors import BadInput, warn
from gemji.history.log_format import tidy_names
from gemji.page.cells import cell_json
from gemji.page.request_body import choice_of, field_of, posted
from gemji.page.shared_state import Controls, SharedState
from gemji.page.to_json import Json
from gemji.wording.announcements import Announcement
from referee.commands import Answer, Correct, Name, NewGame, Reply
from referee.games import find_game
from referee.notation import CELL, parse_cell, tidy
from referee.pieces import Cell
from referee.rules import Position, Setup
from referee.verdicts import Level

FULL_VOLUME = 100


class GameRoutes:
    def __init__(self, table: SharedState, controls: Controls) -> None:
        self._table, self._controls = table, controls
        self._one_tap_at_a_time = threading.Lock()

    def routes(self) -> list[Route]:
        return [
            Route("/cells/{name}", self._cell),
            Route("/voice/{serial:index}", self._voice),
            posted("/order", self._order),
            posted("/answer", self._answer),
            posted("/correct", self._correct),
            posted("/piece", self._move_piece),
            posted("/names", self._name),
            posted("/new-game", self._new_game),
        ]

    def _cell(self, request: Request) -> Response:
        name, game = request.path_params["name"], self._table.now.game
        if not (game and re.fullmatch(CELL, name)):
            raise HTTPException(404, "There is no such cell in play.")
        return JSONResponse(cell_json(game.position, parse_cell(name)))

    def _voice(self, request: Request) -> Response:
        told = self._table.now.speeches.get(request.path_params["serial"])
        if told is None:
            raise HTTPException(404, "That was said too long ago.")
        return Response(_recording(told), media_type="audio/wav")

    def _order(self, body: Json) -> None:
        request = parse_request(field_of(body, "typed", str)[:LONGEST_ORDER])
        if request in (Action.QUIT, Action.SHUT_DOWN):
            raise BadInput("The page cannot stop the referee. Use its keyboard or buttons.")
        self._carry_out(body, request)

    def _answer(self, body: Json) -> None:
        self._carry_out(body, Answer(choice_of(body, "reply", Reply)))

    def _correct(self, body: Json) -> None:
        name, value = (tidy(field_of(body, each, str)) for each in ("name", "value"))
        self._carry_out(body, Correct(name, value))

    def _move_piece(self, body: Json) -> None:
        start, end = (_cell_or_none(body, each) for each in ("from", "to"))
        amendment = self._position().piece_moved(field_of(body, "player", int), start, end)
        if start != end:
            self._carry_out(body, Correct(*amendment))

    def _name(self, body: Json) -> None:
        self._carry_out(body, Name(tidy_names(field_of(body, "names", list))))

    def _new_game(self, body: Json) -> None:
        game, players = find_game(field_of(body, "game", str)), field_of(body, "players", int)
        rules = frozenset(map(str, field_of(body, "rules", list)))
        game.check(Setup(game.name, players, rules))
        requests: list[PlayerRequest] = [NewGame(game.name, players, rules)]
        if "names" in body:
            requests.append(Name(tidy_names(body["names"])))
        seated = self._table.snapshot.solo
        if body.get("solo"):
            requests.append(Solo(choice_of(body, "solo", Level)))
        elif "solo" in body and seated and seated.player:
            requests.append(Action.NO_SOLO)
        self._carry_out(body, *requests)

    def _carry_out(self, body: Json, *requests: PlayerRequest) -> None:
        """Of two taps on one stage of the game, from one phone or two, only the first acts."""
        with self._one_tap_at_a_time:
            stage = self._table.now.stage
            if body.get("stage", stage) != stage:
                raise HTTPException(409, "The game has just moved on, so that tap did nothing.")
            self._controls.carry_out(*requests)

    def _position(self) -> Position[Any]:
        if (game := self._table.now.game) is None:
            raise BadInput("No game has begun yet.")
        return game.position


def _cell_or_none(body: Json, name: str) -> Cell | None:
    if body.get(name) is None:
        return None
    if not re.fullmatch(CELL, field_of(body, name, str)):
        raise BadInput("There is no such cell in play.")
    return parse_cell(body[name])


@lru_cache(maxsize=4)
def _recording(told: Announcement) -> bytes:
    # Late, as a page that never speaks is spared their libraries.
    from gemji.speech.sound import BYTES_PER_SAMPLE, RATE_HZ, to_pcm
    from gemji.speech.voice import Voice

    content = io.BytesIO()
    with wave.open(content, "wb") as recording:
        recording.setnchannels(1)
        recording.setsampwidth(BYTES_PER_SAMPLE)
        recording.setframerate(RATE_HZ)
        recording.writeframes(to_pcm(Voice(warn).sound_of(told), FULL_VOLUME))
    return content.getvalue()
