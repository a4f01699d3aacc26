"""Reading what a request asks for, within limits."""

import json
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from gemji.errors import BadInput

LARGEST_BODY_BYTES = 4096
T = TypeVar("T")


async def body_of(request: Request) -> dict[str, Any]:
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
        raise BadInput("That is not a JSON object. Reload the page.")
    return body


def field(body: dict[str, Any], name: str, kind: type[T]) -> T:
    value = body.get(name)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise BadInput(f"The request has no valid {name}. Reload the page.")
    return value
