"""Every habit by name, and which of them go together."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice

from benchmarks.habits import cameras, children, clutter, interludes, laying, players
from benchmarks.habits.habit import Habit
from benchmarks.habits.spare_tiles import Hands, Parking, Sorting, Stock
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


def _distraction(
    what: str, make: Callable[[Rng], Habit], games: tuple[str, ...] = BOTH, settles: str = ""
) -> Listing:
    return Listing(what, make, games, settles)


DISTRACTIONS = {
    "mug": _distraction("A mug or a phone comes and goes", clutter.Beside),
    "toy": _distraction("A toy or a snack is left on the board", clutter.OnTheBoard),
    "cartoon": _distraction("A tablet plays beside the game", clutter.Cartoon),
    "cat": _distraction("The cat lies down on the game", interludes.Cat),
    "point": _distraction("A parent points while a child moves", children.Pointing),
    "fidget": _distraction("A hand never lies still", children.Fidgeting),
    "dither": _distraction("A hand wanders before it lets go", children.Dithering),
    "sort": _distraction("Hands are put in order", partial(Sorting, standing=False)),
    "park": _distraction("Pawns that are out stand by the map", Parking, MAZE),
    "rewind": _distraction("Several moves are taken back", children.Rewinding),
    "handful": _distraction("Or all in one handful", partial(children.Rewinding, at_once=True)),
    "swap": _distraction("The players swap chairs", interludes.SwappingChairs),
    "wander": _distraction("A child goes round the table", interludes.Wandering),
    "turn": _distraction("The game is turned to face a child", interludes.Turning, settles="grid"),
    "supper": _distraction("Lights out, and back after supper", interludes.Supper),
    "focus": _distraction("A webcam focuses on each hand", cameras.Refocusing),
    "wobble": _distraction("A rolling shutter", partial(cameras.Unsteady, how=effects.wobble)),
    "swing": _distraction(
        "The camera hangs from a lamp", partial(cameras.Adrift, how=effects.swing)
    ),
    "droop": _distraction("A gooseneck sinks", partial(cameras.Adrift, how=effects.droop)),
    "bands": _distraction("A dimmed lamp", partial(cameras.Unsteady, how=effects.banding)),
    "stall": _distraction("Poor Wi-Fi", partial(cameras.Unsteady, how=effects.stalling)),
    "tv": _distraction("A television", partial(cameras.Unsteady, how=effects.television)),
    "leaves": _distraction("A tree at the window", partial(cameras.Unsteady, how=effects.leaves)),
    "dusk": _distraction("Nobody puts the light on", partial(cameras.Unsteady, how=effects.dusk)),
    "ponder": _distraction("A pawn is held while its owner thinks", children.Pondering, MAZE),
    "bodies": _distraction("The players are in the picture", children.InThePicture),
    "call": _distraction("The phone is needed for a call", interludes.PhoneCall),
    "pad": _distraction("A score pad is put on the game", clutter.Covering),
    "pull": _distraction("The game is pulled toward a child", interludes.Pulling, settles="grid"),
    "bump": _distraction("A knee hits the table", interludes.Bump),
    "sleeve": _distraction("Pieces are swept off and put back", interludes.Scattering),
    "hands": _distraction("Either hand is used", children.EitherHand),
    "build": _distraction("A little one builds with spare tiles", children.Building),
    "careless": _distraction("Pieces come down off the middle", children.Careless, MAZE),
}
"""What goes on besides the game. The soak has none of these."""
LISTINGS = HABITS | DISTRACTIONS

SCENES = (
    *(name for name, entry in HABITS.items() if "roots" in entry.games),
    *(f"{name}-maze" for name in ("plain", "sway", "tremble", "low", "dark", "parent")),
    *(f"{name}-maze" for name in ("rows", "lateheap", "sun", "heads", "count", "topple")),
    "lay+heap-maze",
    "lay+rows-maze",
    "racks+stock",
)
"""Habits joined by `+`, and the game unless it is Roots."""
DISTRACTED_SCENES = tuple(
    f"{name}-{game}".removesuffix("-roots")
    for name, entry in DISTRACTIONS.items()
    for game in entry.games
)


def parse_scene(name: str) -> tuple[str, list[str]]:
    """The game and the habits."""
    habits, _, game = name.partition("-")
    return game or "roots", habits.split("+")


def made(rng: Rng, names: Iterable[str]) -> list[Habit]:
    return [LISTINGS[name].make(rng) for name in names]


def _going_together(game: str, names: Iterable[str]) -> list[str]:
    """Each that suits the game, and those kept before it."""
    chosen, settled = list[str](), set[str]()
    for name in names:
        settles = set(LISTINGS[name].settles.split())
        if game in LISTINGS[name].games and not settles & settled:
            chosen.append(name)
            settled |= settles
    return chosen


def mixed(rng: Rng, game: str, count: int) -> list[str]:
    """So many habits of a game that go together."""
    names = rng.permutation(list(HABITS)).tolist()
    return _going_together(game, (name for name in names if HABITS[name].settles))[:count]


def crowded_scenes(rng: Rng, count: int) -> list[str]:
    """Roots and Maze in turn, each with a habit and two distractions at once."""
    scenes = []
    for game in islice(cycle(BOTH), count):
        names = mixed(rng, game, 1) + rng.permutation(list(DISTRACTIONS)).tolist()
        scenes.append(f"{'+'.join(_going_together(game, names)[:3])}-{game}".removesuffix("-roots"))
    return scenes
