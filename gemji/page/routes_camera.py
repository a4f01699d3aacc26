"""The page's requests for the camera's view. Nothing is encoded or read until a viewer asks."""

import threading
import time
from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gemji.live.snapshot import Snapshot
from gemji.page import pictures
from gemji.page.refusals import plain_words
from gemji.page.shared_state import Controls, SharedState
from gemji.page.to_json import Json
from gemji.setup import aiming

PICTURE_SECONDS, ADVICE_SECONDS = 0.2, 1.5
"""However many ask, each is made no more often than this."""


class CameraRoutes:
    def __init__(self, table: SharedState, controls: Controls) -> None:
        self._table, self._controls = table, controls

    def routes(self) -> list[Route]:
        return [
            self.live_route(lambda: True),
            Route("/foul", self._foul),
            _shared("/set-up/camera", self._bent_shot, PICTURE_SECONDS),
            _shared("/set-up/advice", self._advice, ADVICE_SECONDS),
        ]

    def live_route(self, is_allowed: Callable[[], bool]) -> Route:
        def shot() -> Json:
            return self._shot(self._table.snapshot) if is_allowed() else {}

        return _shared("/camera", shot, PICTURE_SECONDS)

    def _foul(self, request: Request) -> Response:
        foul = self._table.now.foul
        return JSONResponse(self._shot(foul[1]) if foul else {})

    def _shot(self, snapshot: Snapshot) -> Json:
        picture, grid, view = snapshot.picture, snapshot.grid, snapshot.view
        if picture is None:
            return {}
        lens = self._controls.lens
        shot = pictures.picture_json(lens.straighten(picture) if lens else picture)
        if view:
            cells = list(dict.fromkeys([*view.squares, *view.marked]))
            shot |= pictures.cells_json(cells, grid, snapshot.placement)
        elif grid:
            shot["watched"] = [grid.outline(at).round(1).tolist() for at in snapshot.watched_cells]
        return shot

    def _bent_shot(self) -> Json:
        """Not straightened, since corners are kept in the camera's own pixels."""
        picture = self._table.snapshot.picture
        return {} if picture is None else pictures.picture_json(picture)

    def _advice(self) -> Json:
        if (picture := self._table.snapshot.picture) is None:
            return {"summary": "No picture.", "advice": ["Check the camera's cable."]}
        summary, advice = aiming.guidance(picture, self._controls.lens)
        return {"summary": summary, "advice": list(map(plain_words, advice))}


def _shared(path: str, make: Callable[[], Json], fresh_seconds: float) -> Route:
    """All viewers get one answer while it is fresh."""
    lock, answer, until = threading.Lock(), Json(), 0.0

    def serve(request: Request) -> Response:
        nonlocal answer, until
        with lock:
            if time.monotonic() >= until:
                answer = make()
                until = time.monotonic() + fresh_seconds
            return JSONResponse(answer)

    return Route(path, serve)
