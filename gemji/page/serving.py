"""Runs the page's server in a thread of its own."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from gemji.box import address
from gemji.config.settings import PageAccess
from gemji.errors import BadInput, cause_of, show, warn
from gemji.page.app import page_app
from gemji.page.secret import Secret, load_secret
from gemji.page.shared_state import Controls, SharedState
from gemji.threads import JOIN_SECONDS, in_background
from gemji.wording.announcements import Invitation

MOST_CONNECTIONS = 100
LARGEST_HEAD_BYTES = 16_384
ADDRESSES = {PageAccess.LOCAL: "127.0.0.1", PageAccess.NETWORK: "0.0.0.0"}

Invite = Callable[[], Invitation | None]


@contextmanager
def serving(table: SharedState, controls: Controls) -> Iterator[Invite]:
    """Gives a way to get the invitation, if there is one. A game goes on without its page."""
    settings = controls.settings()
    try:
        listener = listen(settings.page, settings.page_port)
    except BadInput as error:
        warn(str(error))
        yield lambda: None
        return
    with serve_on(listener, settings.page, partial(page_app, table, controls)) as invite:
        try:
            yield invite
        finally:
            table.close()


def listen(access: PageAccess, port: int) -> socket.socket:
    try:
        return socket.create_server((ADDRESSES[access], port))
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno else cause_of(error)
        raise BadInput(f"No page on port {port}: {cause}. Choose another with --port.") from error


@contextmanager
def serve_on(
    listener: socket.socket, access: PageAccess, app_for: Callable[[Secret | None, Invite], ASGIApp]
) -> Iterator[Invite]:
    port = listener.getsockname()[1]
    secret = load_secret() if access is PageAccess.NETWORK else None

    def invite() -> Invitation | None:
        # Looked up each time, since a Pi may join its network long after it starts.
        return address.invitation(port, secret.code) if secret else None

    server = uvicorn.Server(_config(app_for(secret, invite)))
    thread = in_background(lambda: server.run([listener]), "page")
    if invitation := invite():
        show(f"The page is at http://{invitation.address}, code {invitation.spaced_code}")
    show(f"On this computer, the page is at http://127.0.0.1:{port}")
    try:
        yield invite
    finally:
        server.should_exit = True
        thread.join(JOIN_SECONDS)
        listener.close()


def _config(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        loop="asyncio",
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error" if os.environ.get("GEMJI_DEBUG") else "critical",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        limit_concurrency=MOST_CONNECTIONS,
        h11_max_incomplete_event_size=LARGEST_HEAD_BYTES,
        timeout_graceful_shutdown=1,
    )
