"""Reading what a request asks for, within limits."""

import json
from collections.abc import Awaitable, Callable
from enum import StrEnum
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gemji.errors import BadInput
from gemji.page.to_json import Json

LARGEST_BODY_BYTES = 4096
T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)


class _Index(IntegerConvertor):
    """For `{name:index}` in a path. Python refuses to read a number of thousands of digits."""

    regex = "[0-9]{1,12}"


register_url_convertor("index", _Index())


async def body_of(request: Request) -> Json:
    # A form on another site cannot send this type without the browser asking us first.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "Send JSON, as application/json.")
    content = b""
    async for chunk in request.stream():
        content += chunk
        if len(content) > LARGEST_BODY_BYTES:
            raise HTTPException(413, f"A request may hold {LARGEST_BODY_BYTES} bytes at most.")
    try:
        body = json.loads(content)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise BadInput("The referee did not understand that. Reload the page.")
    return body


def field_of(body: Json, name: str, kind: type[T]) -> T:
    value = body.get(name)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise BadInput(f"The request has no valid {name}. Reload the page.")
    return value


def choice_of(body: Json, name: str, choices: type[Choice]) -> Choice:
    if (value := body.get(name)) not in list(choices):
        raise BadInput(f"The request has no valid {name}. Reload the page.")
    return choices(str(value))


def posted(path: str, act: Callable[..., object]) -> Route:
    """`act` is given the body and the path's parameters, in a thread where it may wait."""
    return Route(path, _answering(act), methods=["POST"])


def _answering(act: Callable[..., object]) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        outcome = await run_in_threadpool(act, await body_of(request), **request.path_params)
        return JSONResponse({} if outcome is None else outcome)

    return answer
