"""Things to print, each at its true size."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gemji.errors import BadInput
from gemji.kits import chessboard, gemmea, roots, rule_sheet, tiles
from gemji.kits.sheets import MAKER, PAPERS, Sheets
from gemji.wording.games import WORDINGS
from referee.games import GAMES

__all__ = ["KITS", "PAPERS", "is_kit", "kits_for", "make_pdf"]


@dataclass(frozen=True)
class Printable:
    label: str
    draw: Callable[[Sheets], None]
    games: tuple[str, ...] = ()
    draw_for_tiles: Callable[[Sheets, float], None] | None = None
    """Where it can be sized for the owner's tiles, given their side in millimetres."""


_TILE_GAMES = tuple(name for name, game in GAMES.items() if not game.printed_board)

KITS: dict[str, Printable] = {
    "tiles": Printable("Stand-in tiles", tiles.draw, _TILE_GAMES),
    "roots": Printable("Grid of five by five", roots.draw, ("roots",), roots.draw),
    "gemmea": Printable("Board and pieces", gemmea.draw, ("gemmea",)),
    "chessboard": Printable("Lens pattern", chessboard.draw),
    **{
        f"{game}-rules": Printable("Rule sheet", partial(rule_sheet.draw, words.rulebook), (game,))
        for game, words in WORDINGS.items()
    },
}


def kits_for(game: str) -> list[tuple[str, str]]:
    """The label and the name of each."""
    return [(kit.label, name) for name, kit in KITS.items() if game in kit.games]


def make_pdf(name: str, paper: str, tile_mm: float | None = None) -> bytes:
    """Raises BadInput for a size of tile that the kit cannot take."""
    file, kit = io.BytesIO(), KITS[name]
    sheets = Sheets(file, paper, f"GEMJI referee kit: {name}")
    if tile_mm is None:
        kit.draw(sheets)
    elif kit.draw_for_tiles:
        kit.draw_for_tiles(sheets, tile_mm)
    else:
        raise BadInput(f"The {name} kit comes in one size. Leave out --tile-mm.")
    sheets.canvas.save()
    return file.getvalue()


def is_kit(content: bytes) -> bool:
    return content.startswith(b"%PDF") and f"/Creator ({MAKER})".encode() in content
