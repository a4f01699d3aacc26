"""The page's own files: its scripts, styles and icon."""

from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import PurePath

from starlette.responses import Response
from starlette.routing import Route

STATIC = resources.files("gemji.page") / "static"
MEDIA = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def file_route(path: str, file: Traversable, media: str) -> Route:
    async def serve(_: object) -> Response:
        return Response(file.read_bytes(), media_type=media)

    return Route(path, serve)


def static_routes(folder: Traversable = STATIC, path: str = "") -> Iterator[Route]:
    """Each file has its own route, so that no request is ever turned into a path."""
    for file in folder.iterdir():
        if file.is_dir():
            yield from static_routes(file, f"{path}/{file.name}")
        elif media := MEDIA.get(PurePath(file.name).suffix):
            yield file_route(f"{path}/{file.name}", file, media)
