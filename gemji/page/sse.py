"""Server-sent events. A viewer is sent only the newest state, so a slow one piles nothing up."""

import asyncio
import json
import secrets
from contextlib import suppress

from starlette.types import Receive, Scope, Send

from gemji.page.guard import refusal
from gemji.page.shared_state import Now, SharedState
from gemji.page.state import state_shape

MOST_VIEWERS = 12
HEARTBEAT_SECONDS = 10.0
STALLED_SECONDS = 20.0
"""A viewer that takes nothing for this long gives up its place."""


class Updates:
    def __init__(self, table: SharedState) -> None:
        self._table = table
        self._run = secrets.token_hex(4)
        """Tells a page that outlives a restart that the serials have begun again."""
        self._latest = -1, b""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if len(self._table.viewers) >= MOST_VIEWERS:
            full = refusal(503, f"The page has {MOST_VIEWERS} viewers already. Close one.")
            await full(scope, receive, send)
            return
        changed, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(changed.set)

        self._table.viewers.add(wake)
        jobs = [loop.create_task(job) for job in (self._push(send, changed), _until_gone(receive))]
        try:
            done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
            with suppress(TimeoutError, OSError):
                done.pop().result()
        finally:
            self._table.viewers.discard(wake)
            for job in jobs:
                job.cancel()

    async def _push(self, send: Send, changed: asyncio.Event) -> None:
        headers = [(b"content-type", b"text/event-stream")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        sent, more = None, True
        while more:
            changed.clear()
            more, now = not self._table.closed, self._table.now
            event = b"event: beat\ndata: 1\n\n" if now.serial == sent else self._event(now)
            sent = now.serial
            async with asyncio.timeout(STALLED_SECONDS):
                await send({"type": "http.response.body", "body": event, "more_body": more})
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), HEARTBEAT_SECONDS if more else 0)

    def _event(self, now: Now) -> bytes:
        if self._latest[0] != now.serial:
            state = json.dumps({"run": self._run, **state_shape(now)})
            self._latest = now.serial, f"data: {state}\n\n".encode()
        return self._latest[1]


async def _until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
