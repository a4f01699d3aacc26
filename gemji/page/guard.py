"""Stands before every request, since this is a camera in someone's home."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from importlib import resources

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gemji.box import pairing
from gemji.page.refusals import refusal
from gemji.page.secret import Guesses, Secret

COOKIE = "gemji"
COOKIE_SECONDS = 365 * 24 * 3600
HOME_DOMAINS = ("local", "lan", "home", "home.arpa", "fritz.box", "localdomain", "internal")
"""What home routers put after a machine's name. No stranger can own a name in these."""
_POLICY = "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
HEADERS = {
    "Content-Security-Policy": f"default-src 'self'; img-src 'self' data:; {_POLICY}",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::\d{1,5})?")
_FORWARDED = ("forwarded", "x-forwarded-for", "x-real-ip")


@dataclass(frozen=True)
class Spectators:
    """Those who give this code reach only this app."""

    app: ASGIApp
    secret: Secret


class Guard:
    """With no `secret`, the page is for this computer alone."""

    def __init__(
        self,
        app: ASGIApp,
        secret: Secret | None,
        guesses: Guesses | None = None,
        spectators: Spectators | None = None,
    ) -> None:
        self._spectators = spectators
        self._app, self._secret, self._guesses = app, secret, guesses or Guesses()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "http":
            await (self._answer(Request(scope)) or self._app)(scope, receive, send_guarded)

    def _answer(self, request: Request) -> ASGIApp | None:
        """None lets the request through."""
        if not _is_our_host(request):
            return refusal(403, "That is not this referee's address. Use the one that it shows.")
        if _is_from_another_site(request):
            return refusal(403, "Another site may not use this page.")
        path = request.scope["path"]
        code = path[3:] if path.lower().startswith("/c/") else request.query_params.get("code")
        secret = self._secret
        let_in = None if code is None else RedirectResponse("/", 303)
        if _is_local(request):
            return let_in
        if secret is None:
            return refusal(403, 'The page is not open to the network. Set page = "network".')
        if secret.is_token(request.cookies.get(COOKIE, "")):
            if path == "/":
                _note_paired(request, secret)
            return let_in
        if code is not None:
            return self._try_code(code, secret, request)
        if self._spectators and self._spectators.secret.is_token(request.cookies.get(COOKIE, "")):
            return self._spectators.app
        return _gate(401, "") if path in ("/", "/tv") else refusal(401, "Give the code first.")

    def _try_code(self, code: str, secret: Secret, request: Request) -> Response:
        address = request.client.host if request.client else ""
        if not self._guesses.allow(address):
            return _gate(429, "Too many wrong codes. Try again in a minute.")
        if secret.is_code(code):
            _note_paired(request, secret)
        elif self._spectators and self._spectators.secret.is_code(code):
            secret = self._spectators.secret
        else:
            self._guesses.note_wrong(address)
            return _gate(401, "That is not the code.")
        welcome = RedirectResponse("/", 303)
        welcome.set_cookie(COOKIE, secret.token, COOKIE_SECONDS, httponly=True, samesite="lax")
        return welcome


def machine_name() -> str:
    return socket.gethostname().lower().partition(".")[0]


def _note_paired(request: Request, secret: Secret) -> None:
    if reached := request.scope.get("server"):
        pairing.note_paired(reached[0], secret.code)


def _gate(status: int, trouble: str) -> Response:
    """Whole in itself, as a stranger is given no other file."""
    page = resources.files("gemji.page").joinpath("static", "gate.html").read_text("utf-8")
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; {_POLICY}"
    headers = {"Content-Security-Policy": policy}
    return HTMLResponse(page.replace("@@trouble@@", trouble), status, headers)


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


def _is_local(request: Request) -> bool:
    """A proxy on this computer speaks for someone else."""
    forwarded = any(name in request.headers for name in _FORWARDED)
    return request.client is not None and _is_loopback(request.client.host) and not forwarded


def _is_our_host(request: Request) -> bool:
    """Else a foreign site could point its own name at this machine, and read the page."""
    found = _HOST.fullmatch(request.headers.get("host", "").lower())
    if not found:
        return False
    host, reached = found["six"] or found["name"], request.scope.get("server") or ("",)
    name, _, domain = host.partition(".")
    # A second machine of the same name is given a number.
    is_own_name = re.fullmatch(rf"{re.escape(machine_name())}(-\d+)?", name)
    if is_own_name and domain in ("", *HOME_DOMAINS):
        return True
    return host in ("localhost", reached[0]) or _is_loopback(host)


def _is_from_another_site(request: Request) -> bool:
    headers = request.headers
    if "origin" in headers:
        return headers["origin"].lower().partition("://")[2] != headers["host"].lower()
    is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
