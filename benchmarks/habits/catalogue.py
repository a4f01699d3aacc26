"""Every habit by name, and which of them go together."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from benchmarks.habits import cameras, laying, players
from benchmarks.habits.habit import Habit
from benchmarks.habits.spare_tiles import Hands, Stock
from models.synthetic import effects
from models.synthetic.paint import Rng

ROOTS, MAZE, BOTH = ("roots",), ("maze",), ("roots", "maze")


@dataclass(frozen=True)
class Listing:
    what: str
    make: Callable[[Rng], Habit]
    games: tuple[str, ...]
    settles: str
    """Words for what it decides. Two habits that share one cannot be in one game."""


HABITS = {
    "plain": Listing("No habit at all", Habit, BOTH, ""),
    "racks": Listing("Hands stand on edge", partial(Hands, standing=True), ROOTS, "rows"),
    "rows": Listing("Hands or walls lie in rows", partial(Hands, standing=False), BOTH, "rows"),
    "stock": Listing("A neat block of stock", Stock, BOTH, "sides"),
    "heap": Listing("A tipped-out pouch", partial(Stock, heap=True), BOTH, "sides"),
    "latestock": Listing("The stock comes in mid-game", partial(Stock, late=True), BOTH, "sides"),
    "lateheap": Listing("A heap, in mid-game", partial(Stock, heap=True, late=True), BOTH, "sides"),
    "cloth": Listing("A checked cloth", laying.Cloth, BOTH, "grid"),
    "paper": Listing("White Jokers on white paper", laying.WhitePaper, ROOTS, "grid"),
    "dark": Listing("Dark pawns on the dark map", laying.DarkPawns, MAZE, "edges"),
    "map": Listing("The 10 by 7 map", laying.LargeMap, ROOTS, "grid zoom"),
    "roomy": Listing("Tiles lie anyhow in large cells", laying.Roomy, ROOTS, "grid zoom"),
    "snap": Listing("Tiles snap together across the lines", laying.Snapped, ROOTS, "grid zoom"),
    "crooked": Listing("A crooked first tile", laying.CrookedFirst, ROOTS, "grid"),
    "magnets": Listing("Each tile drags the others", laying.Magnets, ROOTS, "grid"),
    "sway": Listing(
        "Sway after a touch", partial(cameras.Unsteady, how=effects.sway), BOTH, "mount"
    ),
    "tremble": Listing("A tremble", partial(cameras.Unsteady, how=effects.tremble), BOTH, "mount"),
    "low": Listing("A phone on a stand beside the table", cameras.LowCamera, BOTH, "zoom"),
    "far": Listing("Under 30 pixels to a tile", cameras.FarCamera, ROOTS, "zoom"),
    "sun": Listing("A creeping patch of sun", cameras.Sun, BOTH, "light"),
    "shade": Listing("Blanks in a hard shadow", cameras.HardShadow, BOTH, "light"),
    "dim": Listing("One warm lamp and a cheap webcam", cameras.Dim, BOTH, "light"),
    "heads": Listing("Heads lean in", players.Heads, BOTH, "pace"),
    "rushed": Listing("Hands never leave the picture", players.Rushed, BOTH, "pace rows"),
    "tries": Listing("A tile is tried in other places", players.Tries, ROOTS, "pace"),
    "count": Listing("Pawns are tapped along their way", players.Counting, MAZE, "pace"),
    "topple": Listing("Pawns fall over", players.Toppling, MAZE, "pace"),
    "lay": Listing("The map is laid in view", players.MapLaid, MAZE, "start"),
    "three": Listing(
        "Three players", partial(players.MorePlayers, count=3), ROOTS, "seats rows sides"
    ),
    "four": Listing(
        "Four players", partial(players.MorePlayers, count=4), ROOTS, "seats rows sides"
    ),
    "corner": Listing(
        "A shared corner", partial(players.CloseSeats, degrees=(195, 255)), ROOTS, "seats rows"
    ),
    "side": Listing(
        "Side by side", partial(players.CloseSeats, degrees=(248, 292)), ROOTS, "seats rows"
    ),
    "parent": Listing("A parent lays a child's piece", players.Helping, BOTH, "seats"),
    "rematch": Listing(
        "The other player opens a rematch", players.Rematch, ROOTS, "grid seats rows"
    ),
}

SCENES = (
    *(name for name, entry in HABITS.items() if "roots" in entry.games),
    *(f"{name}-maze" for name in ("plain", "sway", "tremble", "low", "dark", "parent")),
    *(f"{name}-maze" for name in ("rows", "lateheap", "sun", "heads", "count", "topple")),
    "lay+heap-maze",
    "lay+rows-maze",
    "racks+stock",
)
"""Habits joined by `+`, and the game unless it is Roots."""


def parse_scene(name: str) -> tuple[str, list[str]]:
    """The game and the habits."""
    habits, _, game = name.partition("-")
    return game or "roots", habits.split("+")


def made(rng: Rng, names: Iterable[str]) -> list[Habit]:
    return [HABITS[name].make(rng) for name in names]


def mixed(rng: Rng, game: str, count: int) -> list[str]:
    """So many habits of a game that go together."""
    chosen, settled = list[str](), set[str]()
    for name in rng.permutation(list(HABITS)).tolist():
        settles = set(HABITS[name].settles.split())
        if game in HABITS[name].games and settles and not settles & settled:
            chosen.append(name)
            settled |= settles
    return chosen[:count]
