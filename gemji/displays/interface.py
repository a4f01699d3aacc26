"""What a panel provides. The page lists the panels, and so this loads no Pillow."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from PIL import Image

Size = tuple[int, int]


class PanelError(Exception):
    """Its message names the cause and the cure."""


class Panel(Protocol):
    """Anything that shows a picture. The names are luma's, so that its devices fit as they are."""

    size: Size
    mode: str
    """`1` or `RGB`."""

    def display(self, image: Image.Image) -> None: ...

    def cleanup(self) -> None: ...
