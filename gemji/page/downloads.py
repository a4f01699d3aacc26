"""Files that are made when a phone asks for them."""

import re
import threading

from starlette.responses import Response

ONE_AT_A_TIME = threading.Lock()
"""Heavy work for viewers gets one core at most, and the referee keeps the rest."""


def attachment(content: bytes, name: str, media: str) -> Response:
    return Response(content, headers=attachment_headers(name), media_type=media)


def attachment_headers(name: str) -> dict[str, str]:
    name = re.sub(r"[^A-Za-z0-9.-]", "_", name)
    return {"Content-Disposition": f'attachment; filename="{name}"'}
