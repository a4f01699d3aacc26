"""Server-sent events. A viewer is sent only the newest state, so a slow one piles nothing up."""

import asyncio
import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from gemji.page.refusals import refusal
from gemji.page.request_body import body_of, field_of
from gemji.page.to_json import Json

MOST_VIEWERS = 12
HEARTBEAT_SECONDS = 10.0
STALLED_SECONDS = 20.0
"""A viewer that shows no sign of reading for this long gives up its place to whoever asks."""

State = TypeVar("State")
State_co = TypeVar("State_co", covariant=True)


class Feed(Protocol[State_co]):
    closed: bool
    viewers: set[Callable[[], None]]
    """It calls each of these on a change, from any thread."""

    @property
    def now(self) -> State_co:
        """A new object for each change."""


@dataclass
class _Place:
    read_at: float
    given_up: asyncio.Event = field(default_factory=asyncio.Event)


class Updates(Generic[State]):
    """The network's buffers take hours of heartbeats, so only a receipt shows that one is read."""

    def __init__(
        self,
        feed: Feed[State],
        as_json: Callable[[State], Json],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._feed, self._as_json, self._clock = feed, as_json, clock
        self._places: dict[str, _Place] = {}
        self._run = secrets.token_hex(4)
        """Tells a page that outlives a restart that the serials have begun again."""
        self._latest: tuple[State, bytes] | None = None

    def routes(self) -> list[Route]:
        return [
            Route("/events", self, methods=["GET"]),
            Route("/events/receipt", self._receipt, methods=["POST"]),
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        viewer = QueryParams(scope["query_string"]).get("viewer") or secrets.token_hex(8)
        if (place := self._place_for(viewer)) is None:
            full = refusal(503, f"The page has {MOST_VIEWERS} viewers already. Close one.")
            await full(scope, receive, send)
            return
        changed, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(changed.set)

        self._feed.viewers.add(wake)
        ends = (self._push(send, changed), _until_gone(receive), place.given_up.wait())
        jobs = [loop.create_task(end) for end in ends]
        try:
            done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            with suppress(TimeoutError, OSError):
                done.pop().result()
        finally:
            self._feed.viewers.discard(wake)
            if self._places.get(viewer) is place:
                del self._places[viewer]
            for job in jobs:
                job.cancel()

    def _place_for(self, viewer: str) -> _Place | None:
        places, now = self._places, self._clock()
        if viewer in places:
            places.pop(viewer).given_up.set()
        elif len(places) >= MOST_VIEWERS:
            quietest = min(places, key=lambda each: places[each].read_at)
            if now - places[quietest].read_at < STALLED_SECONDS:
                return None
            places.pop(quietest).given_up.set()
        return places.setdefault(viewer, _Place(now))

    async def _receipt(self, request: Request) -> Response:
        if place := self._places.get(field_of(await body_of(request), "viewer", str)):
            place.read_at = self._clock()
        return JSONResponse({})

    async def _push(self, send: Send, changed: asyncio.Event) -> None:
        headers = [(b"content-type", b"text/event-stream")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        sent, more = None, True
        while more:
            changed.clear()
            more, now = not self._feed.closed, self._feed.now
            event = b"event: beat\ndata: 1\n\n" if now is sent else self._event(now)
            sent = now
            async with asyncio.timeout(STALLED_SECONDS):
                await send({"type": "http.response.body", "body": event, "more_body": more})
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), HEARTBEAT_SECONDS if more else 0)

    def _event(self, now: State) -> bytes:
        if self._latest is None or self._latest[0] is not now:
            state = json.dumps({"run": self._run, **self._as_json(now)})
            self._latest = now, f"data: {state}\n\n".encode()
        return self._latest[1]


async def _until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
