"""Runs the page's server in a thread of its own."""

import ipaddress
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from gemji.config.settings import PageAccess
from gemji.errors import cause_of, warn
from gemji.page.app import page_app
from gemji.page.guard import machine_name
from gemji.page.secret import load_secret
from gemji.page.shared_state import Controls, SharedState
from gemji.threads import JOIN_SECONDS, in_background
from gemji.wording.announcements import Invitation

MOST_CONNECTIONS = 100
LARGEST_HEAD_BYTES = 16_384
ADDRESSES = {PageAccess.LOCAL: "127.0.0.1", PageAccess.NETWORK: "0.0.0.0"}
_MADE_UP_ADAPTERS = ("docker", "br-", "veth", "virbr", "tun", "wg")


@contextmanager
def serving(table: SharedState, controls: Controls) -> Iterator[Callable[[], Invitation | None]]:
    """Gives a way to get the invitation, if there is one. A game goes on without its page."""
    settings = controls.settings()
    try:
        listener = socket.create_server((ADDRESSES[settings.page], settings.page_port))
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno else cause_of(error)
        warn(f"No page on port {settings.page_port}: {cause}. Choose another with --port.")
        yield lambda: None
        return
    port = listener.getsockname()[1]
    secret = load_secret() if settings.page is PageAccess.NETWORK else None

    def invite() -> Invitation | None:
        # Looked up each time, since a Pi may join its network long after it starts.
        return Invitation(f"{_own_address()}:{port}", secret.code) if secret else None

    server = uvicorn.Server(_config(page_app(table, controls, secret, invite)))
    thread = in_background(lambda: server.run([listener]), "page")
    if invitation := invite():
        print(f"The page is at http://{invitation.address}, code {invitation.spaced_code}")
    print(f"On this computer, the page is at http://127.0.0.1:{port}", flush=True)
    try:
        yield invite
    finally:
        table.close()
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


def _own_address() -> str:
    """A number where there is one, as not every phone can look up a `.local` name."""
    with suppress(OSError):
        for adapter in ifaddr.get_adapters():
            numbers = (each.ip for each in adapter.ips if isinstance(each.ip, str))
            for address in map(ipaddress.ip_address, numbers):
                unreachable = address.is_loopback or address.is_link_local
                if not (unreachable or adapter.name.startswith(_MADE_UP_ADAPTERS)):
                    return str(address)
    return f"{machine_name()}.local"
