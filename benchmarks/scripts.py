"""Random games as seated players would act them out, with the events that a referee must log.

Cells are the game's own. In Maze, Player 1 sits south of the map and Player 2 north.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Generic, TypeVar

from referee.events import Event
from referee.games.maze.moves import Pass, Walk, Wall, map_text
from referee.games.maze.paths import CELLS
from referee.games.maze.rules import PAWNS, Maze
from referee.games.roots.rules import FACES, Draw, Lay, Roots
from referee.pieces import Cell, Colour, Piece, Sides, Standing, Tile
from referee.rules import Move, Position, Setup

Piles = Mapping[Cell, tuple[Piece, ...]]
"""What is on each cell, from the bottom up. Pawns on one cell are one `Standing`."""
P = TypeVar("P", bound=Position[Any])

LONGEST_MAZE = 150  # moves
WALL_FACES = [face for face in FACES if len(face) == 2]


@dataclass(frozen=True)
class Mishaps:
    """The chance of each, on each turn, and those that are planned."""

    fouls: float = 0.12
    draws: float = 0.1
    take_backs: float = 0.03
    disturbances: float = 0.02
    fouls_after: tuple[int, ...] = ()
    """Whatever the chances, one comes when so many pieces have been laid or moved."""
    draws_after: tuple[int, ...] = ()
    jokers_after: tuple[int, ...] = ()
    rules: tuple[str, ...] = ()
    """Fouls break only these, if any are named."""


CALM = Mishaps(0, 0, 0, 0)


@dataclass(frozen=True)
class ScriptedAction:
    """One reach over the table."""

    kind: str
    """`move`, `foul`, `restore` or `take-back`."""
    player: int
    """Whose arm it is."""
    source: Cell | None
    """Where a piece is picked up; None is from the player's own stock."""
    target: Cell | None
    """Where it is put; None is off the board. The same cell twice is a tile turned."""
    piles: Piles
    """The table afterwards."""
    events: tuple[Event, ...]
    """Some fields of each event that must follow."""


@dataclass(frozen=True)
class Script:
    setup: Setup
    piles: Piles
    """The table before the first action."""
    actions: tuple[ScriptedAction, ...]

    @property
    def events(self) -> list[Event]:
        return [event for action in self.actions for event in action.events]

    def shifted(self, columns: int, rows: int) -> Script:
        """Played on another part of the table. The events keep the game's own cells."""

        def piles(before: Piles) -> Piles:
            return {cell.shifted(columns, rows): pile for cell, pile in before.items()}

        actions = (
            replace(
                action,
                source=action.source and action.source.shifted(columns, rows),
                target=action.target and action.target.shifted(columns, rows),
                piles=piles(action.piles),
            )
            for action in self.actions
        )
        return Script(self.setup, piles(self.piles), tuple(actions))


@dataclass
class _Rehearsal(Generic[P]):
    random: Random
    position: P
    piles: Piles
    actions: list[ScriptedAction] = field(default_factory=list)
    unseen: list[Event] = field(default_factory=list)
    """Draws and passes, which are logged with the move that shows them."""
    colours: tuple[Colour, ...] = tuple(Colour)

    @property
    def moves(self) -> int:
        return sum(action.kind == "move" for action in self.actions)

    def happens(self, chance: float) -> bool:
        return self.random.random() < chance

    def play(self, move: Move) -> list[Event]:
        events = [{"type": "move", "player": self.position.to_move, "move": str(move)}]
        self.position = self.position.play(move)
        if result := self.position.result:
            events.append({"type": "result", "winner": result.winner})
        return events

    def act(
        self,
        kind: str,
        player: int,
        way: tuple[Cell | None, Cell | None],
        piles: Piles,
        *events: Event,
    ) -> None:
        self.actions.append(ScriptedAction(kind, player, *way, piles, events))
        self.piles = piles

    def foul(
        self, way: tuple[Cell | None, Cell | None], piles: Piles, move: str, rule: str
    ) -> None:
        """Commit it, and have somebody put it right."""
        before, player = self.piles, self.position.to_move
        self.act("foul", player, way, piles, {"type": "illegal", "move": move, "rule": rule})
        anyone = self.random.randint(1, self.position.setup.players)
        self.act("restore", anyone, (way[1], way[0]), before, {"type": "restored"})

    def take_back(self, position: P, piles: Piles) -> None:
        last = self.actions[-1]
        self.position = position
        self.act("take-back", last.player, (last.target, last.source), piles, {"type": "undone"})


def roots_script(
    seed: int,
    players: int = 2,
    free: bool = False,
    mishaps: Mishaps | None = None,
    moves: int | None = None,
    colours: tuple[Colour, ...] = tuple(Colour),
) -> Script:
    """To the end, or until so many `moves` have been made."""
    mishaps = mishaps or Mishaps()
    setup = Setup("roots", players, options={"grid": "free" if free else "fixed"})
    game = _Rehearsal(Random(seed), Roots.opening(setup), {}, colours=colours)
    while not game.position.result and game.moves != moves:
        # Only arms tell a draw from a foul, so neither comes before everybody has laid a tile.
        seated = len(game.position.tiles) >= players
        if seated and (game.happens(mishaps.fouls) or game.moves in mishaps.fouls_after):
            _roots_foul(game, mishaps.rules)
        if seated and game.happens(mishaps.disturbances):
            _turn_a_tile(game)
        before, piles = game.position, game.piles
        draws = seated and (game.happens(mishaps.draws) or game.moves in mishaps.draws_after)
        if draws or not _lays(game.position):
            game.unseen = game.play(Draw())
        if not (lays := _lays(game.position)):
            break
        tiles = [lay for lay in lays if lay.strokes]
        if game.moves in mishaps.jokers_after:
            lays = tiles = [lay for lay in lays if not lay.strokes] or lays
        lay = game.random.choice(lays if game.happens(0.3) or not tiles else tiles)
        player, events = game.position.to_move, (*game.unseen, *game.play(lay))
        game.act("move", player, (None, lay.cell), _laid(game, lay), *events)
        game.unseen = []
        if not game.position.result and game.happens(mishaps.take_backs):
            game.take_back(before, piles)
    return Script(setup, {}, tuple(game.actions))


def _lays(position: Roots) -> list[Lay]:
    return [move for move in position.legal_moves() if isinstance(move, Lay)]


def _laid(game: _Rehearsal[Roots], lay: Lay) -> Piles:
    return {**game.piles, lay.cell: (Tile(game.random.choice(game.colours), lay.strokes),)}


def _roots_foul(game: _Rehearsal[Roots], rules: tuple[str, ...]) -> None:
    position, tiles = game.position, game.position.tiles
    near = {cell.shifted(x, y) for cell in tiles for x in (-1, 0, 1) for y in (-1, 0, 1)}
    beside = {other for cell in tiles for _, other in cell.neighbours()}
    cells = sorted(c for c in near - tiles.keys() if c in position.room or c in beside)
    fouls: dict[str, list[Lay]] = {}
    for lay in (Lay(cell, face) for cell in cells for face in FACES):
        if (foul := position.foul(lay)) and (foul.rule in rules or not rules):
            fouls.setdefault(foul.rule, []).append(lay)
    if not fouls:
        return
    rule = game.random.choice(sorted(fouls))
    lay = game.random.choice(fouls[rule])
    game.foul((None, lay.cell), _laid(game, lay), str(lay), rule)


def _turn_a_tile(game: _Rehearsal[Roots]) -> None:
    earlier = list(game.position.tiles.items())[:-1]
    if cells := [cell for cell, face in earlier if face.turned(1) != face]:
        cell = game.random.choice(cells)
        piles = {**game.piles, cell: (game.piles[cell][0].turned(1),)}
        game.foul((cell, cell), piles, cell.name, "disturbed")


def maze_script(
    seed: int, mishaps: Mishaps | None = None, moves: int | None = None, rematch: int = 0
) -> Script:
    """Each `rematch` is another game on the same map."""
    mishaps, random = mishaps or Mishaps(), Random(seed)
    faces = {cell: random.choice(FACES[1:]) for cell in CELLS}
    random = Random(f"{seed} {rematch}") if rematch else random
    setup = Setup("maze", options={"map": map_text([len(face) for face in faces.values()])})
    position = Maze.opening(setup)
    start: Piles = {
        cell: (Tile(Colour.BLACK, face), *[Standing(PAWNS)] * (cell in position.homes))
        for cell, face in faces.items()
    }
    game = _Rehearsal(random, position, start)
    while not game.position.result and len(game.actions) < LONGEST_MAZE and game.moves != moves:
        if game.position.walls and (
            game.happens(mishaps.fouls) or game.moves in mishaps.fouls_after
        ):
            _maze_foul(game)
        if not game.position.foul(Pass()):
            game.unseen = game.play(Pass())
            if not game.position.foul(Pass()):
                break
        before, piles = game.position, game.piles
        move = _maze_move(game)
        player, events = game.position.to_move, [*game.unseen, *game.play(move)]
        now = game.position
        if not (now.foul(Pass()) or now.walls_left[now.to_move - 1] or now.deadlocked):
            events += game.play(Pass())
        game.act("move", player, _way(move), _moved(game, move), *events)
        if len(events) == 1 and game.happens(mishaps.take_backs):
            game.take_back(before, piles)
        game.unseen = []
    return Script(setup, start, tuple(game.actions))


def _maze_move(game: _Rehearsal[Maze]) -> Wall | Walk:
    """Mostly the move that gains most ground, so that games end."""
    position, moves = game.position, list(game.position.legal_moves())
    walls = [move for move in moves if isinstance(move, Wall)]
    walks = [move for move in moves if isinstance(move, Walk)]
    if walls and (not walks or game.happens(0.15)):
        return game.random.choice(walls)
    goal = position.exit(position.to_move)

    def gain(walk: Walk) -> float:
        far = [abs(c.column - goal.column) + abs(c.row - goal.row) for c in walk.deed.cells]
        return far[0] - (far[1] if walk.end else -9) + 3 * game.random.random()

    return max(walks, key=gain)


def _way(move: Wall | Walk) -> tuple[Cell | None, Cell | None]:
    return (None, move.cell) if isinstance(move, Wall) else (move.start, move.end)


def _moved(game: _Rehearsal[Maze], move: Wall | Walk) -> Piles:
    piles = dict(game.piles)
    if isinstance(move, Wall):
        face: Sides = game.random.choice(WALL_FACES)
        return piles | {move.cell: (*piles[move.cell], Tile(Colour.WHITE, face))}
    *below, pawns = piles[move.start]
    assert isinstance(pawns, Standing)
    piles[move.start] = (*below, *[Standing(pawns.count - 1)] * (pawns.count > 1))
    return piles | {move.end: (*piles[move.end], Standing())} if move.end else piles


def _maze_foul(game: _Rehearsal[Maze]) -> None:
    fouls: dict[str, list[Wall | Walk]] = {}
    for move in _maze_attempts(game):
        if foul := game.position.foul(move):
            fouls.setdefault(foul.rule, []).append(move)
    rule = game.random.choice(sorted(fouls))
    move = game.random.choice(fouls[rule])
    game.foul(_way(move), _moved(game, move), str(move), rule)


def _maze_attempts(game: _Rehearsal[Maze]) -> Iterator[Wall | Walk]:
    """Those that can be seen from above, and that are no way of taking a move back."""
    position = game.position
    latest = next(action for action in reversed(game.actions) if action.kind == "move")
    yield from (Wall(c) for c in CELLS if c not in position.walls and c not in position.owners)
    if not position.foul(Pass()):
        return
    for start in position.owners:
        for end in CELLS:
            near = abs(start.column - end.column) + abs(start.row - end.row) <= 4
            taken = end in position.owners or end in position.homes
            if near and not taken and end != latest.source:
                yield Walk(start, end)
