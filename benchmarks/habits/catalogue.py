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
class Entry:
    what: str
    make: Callable[[Rng], Habit]
    games: tuple[str, ...]
    settles: str
    """Words for what it decides. Two habits that share one cannot be in one game."""


HABITS = {
    "plain": Entry("No habit at all", Habit, BOTH, ""),
    "racks": Entry("Hands stand on edge", partial(Hands, standing=True), ROOTS, "rows"),
    "rows": Entry("Hands or walls lie in rows", partial(Hands, standing=False), BOTH, "rows"),
    "stock": Entry("A neat block of stock", Stock, BOTH, "sides"),
    "heap": Entry("A tipped-out pouch", partial(Stock, heap=True), BOTH, "sides"),
    "latestock": Entry("The stock comes in mid-game", partial(Stock, late=True), BOTH, "sides"),
    "lateheap": Entry("A heap, in mid-game", partial(Stock, heap=True, late=True), BOTH, "sides"),
    "cloth": Entry("A checked cloth", laying.Cloth, BOTH, "grid"),
    "paper": Entry("White Jokers on white paper", laying.WhitePaper, ROOTS, "grid"),
    "dark": Entry("Dark pawns on the dark map", laying.DarkPawns, MAZE, "edges"),
    "map": Entry("The 10 by 7 map", laying.LargeMap, ROOTS, "grid zoom"),
    "roomy": Entry("Tiles lie anyhow in large cells", laying.Roomy, ROOTS, "grid zoom"),
    "snap": Entry("Tiles snap together across the lines", laying.Snapped, ROOTS, "grid zoom"),
    "crooked": Entry("A crooked first tile", laying.CrookedFirst, ROOTS, "grid"),
    "magnets": Entry("Each tile drags the others", laying.Magnets, ROOTS, "grid"),
    "sway": Entry("Sway after a touch", partial(cameras.Unsteady, how=effects.sway), BOTH, "mount"),
    "tremble": Entry("A tremble", partial(cameras.Unsteady, how=effects.tremble), BOTH, "mount"),
    "low": Entry("A phone on a stand beside the table", cameras.LowCamera, BOTH, "zoom"),
    "far": Entry("Under 30 pixels to a tile", cameras.FarCamera, ROOTS, "zoom"),
    "sun": Entry("A creeping patch of sun", cameras.Sun, BOTH, "light"),
    "shade": Entry("Blanks in a hard shadow", cameras.HardShadow, BOTH, "light"),
    "dim": Entry("One warm lamp and a cheap webcam", cameras.Dim, BOTH, "light"),
    "heads": Entry("Heads lean in", players.Heads, BOTH, "pace"),
    "rushed": Entry("Hands never leave the picture", players.Rushed, BOTH, "pace rows"),
    "tries": Entry("A tile is tried in other places", players.Tries, ROOTS, "pace"),
    "count": Entry("Pawns are tapped along their way", players.Counting, MAZE, "pace"),
    "topple": Entry("Pawns fall over", players.Toppling, MAZE, "pace"),
    "lay": Entry("The map is laid in view", players.MapLaid, MAZE, "start"),
    "three": Entry(
        "Three players", partial(players.MorePlayers, count=3), ROOTS, "seats rows sides"
    ),
    "four": Entry("Four players", partial(players.MorePlayers, count=4), ROOTS, "seats rows sides"),
    "corner": Entry(
        "A shared corner", partial(players.CloseSeats, degrees=(195, 255)), ROOTS, "seats rows"
    ),
    "side": Entry(
        "Side by side", partial(players.CloseSeats, degrees=(248, 292)), ROOTS, "seats rows"
    ),
    "parent": Entry("A parent lays a child's piece", players.Helping, BOTH, "seats"),
    "rematch": Entry("The other player opens a rematch", players.Rematch, ROOTS, "grid seats rows"),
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
