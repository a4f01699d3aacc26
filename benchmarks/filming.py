"""Films a scripted game, noting when each verdict falls due."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from benchmarks.scoring import Due
from benchmarks.scripts import Piles, Script, ScriptedAction
from models.synthetic.film import GRIP_SECONDS, GRIP_TILES, Actor, Frames, Shoot, Stop
from models.synthetic.paint import Rng, pick
from models.synthetic.rooms import Room
from referee.events import Event
from referee.pieces import Cell
from vision.frames import Frame

Seats = Sequence[tuple[float, float]]
"""Which way from the board each player sits, in the order of their turns."""
SEATS: dict[int, Seats] = {
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (-1, 0), (0, 1)],
    4: [(0, -1), (-1, 0), (0, 1), (1, 0)],
}
OPENING_SECONDS = 1.5
RESTING_CELLS = 1.4 + GRIP_TILES
"""From the last row to a resting hand's grip, so that its fingertips stop short of the board."""
TROUBLES = (
    "knock",
    "slide",
    "lamp",
    "flicker",
    "shadow",
    "blackout",
    "hover",
    "nudge",
    "feel",
    "rest",
    "quick",
)


def framed_cells(script: Script) -> tuple[list[Cell], tuple[int, int] | None]:
    """The cells that the camera must see, and the size of the printed grid if there is one."""
    cells = [*script.piles, *(cell for action in script.actions for cell in action.piles)]
    if script.setup.options.get("grid") == "fixed":
        return [*cells, Cell(0, 0), Cell(4, 4)], (5, 5)
    return cells, None


def _opens_with_a_take_back(due: Sequence[Due]) -> bool:
    return [each.event["type"] for each in due[:2]] == ["move", "undone"]


class Manner:
    """Something that happens while a game is filmed. Each method is one moment to step in at."""

    def set_out(self, filming: Filming) -> None:
        """Before the first frame."""

    def prepare(self, filming: Filming) -> Frames:
        """In view, before the game."""
        yield from ()

    def before(self, filming: Filming, action: ScriptedAction) -> Frames:
        yield from ()

    def stops(self, filming: Filming, action: ScriptedAction, stops: list[Stop]) -> list[Stop]:
        """The way of the hand that makes an action."""
        return stops

    def after(self, filming: Filming, action: ScriptedAction) -> Frames:
        """As soon as the hand has gone."""
        yield from ()

    def afterwards(self, filming: Filming) -> Frames:
        """When the script has been played."""
        yield from ()


@dataclass
class Filming:
    """`troubles` are spread evenly over the game, each before one action."""

    script: Script
    room: Room
    rng: Rng
    rate: int
    troubles: Sequence[str] = ()
    pause: Callable[[ScriptedAction], float] = lambda _: 1.6
    """Seconds of still table after an action."""
    manners: Sequence[Manner] = ()
    seats: Seats = ()
    games: list[list[Due]] = field(default_factory=list, init=False)
    piles: Piles = field(default_factory=dict, init=False)
    """The game's pieces as they lie."""
    done: int = field(default=0, init=False)
    """Actions of this game so far."""

    @cached_property
    def shoot(self) -> Shoot:
        return Shoot(self.rng, self.room.stage, self.room.sensor, self.rate)

    @cached_property
    def players(self) -> list[Actor]:
        return list(map(self.shoot.seat, self.seats or SEATS[self.script.setup.players]))

    @property
    def due(self) -> list[Due]:
        return [each for game in self.games for each in game]

    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        for index, picture in enumerate(self.pictures()):
            yield Frame(picture, start + index / self.rate)

    def pictures(self) -> Frames:
        self.lay(self.script.piles)
        for manner in self.manners:
            manner.set_out(self)
        yield from self.shoot.wait(OPENING_SECONDS)
        for manner in self.manners:
            yield from manner.prepare(self)
        yield from self.play(self.script)
        for manner in self.manners:
            yield from manner.afterwards(self)

    def lay(self, piles: Piles) -> None:
        self.piles = piles
        self.shoot.lay(piles)

    def stop(self, cell: Cell, piles: Piles, seconds: float = GRIP_SECONDS) -> Stop:
        """At a cell, leaving the game's pieces as `piles`."""
        return Stop(self.shoot.spot(cell), seconds, lambda: self.lay(piles))

    def play(self, script: Script) -> Frames:
        shoot, actions, due = self.shoot, script.actions, list[Due]()
        self.games.append(due)
        moments = np.linspace(4, len(actions) - 2, len(self.troubles)).round().astype(int).tolist()
        unseen: list[tuple[Event, float]] = []
        for index, action in enumerate(actions):
            self.done, player = index, self.players[action.player - 1]
            troubles = [
                each for each, moment in zip(self.troubles, moments, strict=True) if moment == index
            ]
            if not unseen:
                for trouble in troubles:
                    yield from self._trouble(trouble, player)
            for manner in self.manners:
                yield from manner.before(self, action)
            yield from shoot.visit(self.players[action.player - 1], self._stops(action))
            for manner in self.manners:
                yield from manner.after(self, action)
            unseen += [(event, self._placed) for event in action.events]
            plain_moves = all(
                each.kind == "move" and each.target for each in actions[index : index + 2]
            )
            if "quick" in troubles and plain_moves and index + 1 < len(actions):
                continue
            due += [Due(event, placed, shoot.seconds) for event, placed in unseen]
            unseen = []
            yield from shoot.wait(self.pause(action))
        while script.setup.options.get("grid") == "free" and _opens_with_a_take_back(due):
            del due[:2]  # No game had begun, as no second tile had come.
        if script.setup.game == "roots" and len(due) > 1:
            # One tile alone does not tell which game this is, so it may wait for the second.
            due[0] = due[0]._replace(clear=due[1].clear)

    def _stops(self, action: ScriptedAction) -> list[Stop]:
        *first, last = (cell for cell in dict.fromkeys((action.source, action.target)) if cell)
        stops = [
            self.stop(cell, {**self.piles, cell: action.piles.get(cell, ())}, 0) for cell in first
        ]

        def place() -> None:
            self.lay(action.piles)
            self._placed = self.shoot.seconds

        stops.append(Stop(self.shoot.spot(last), GRIP_SECONDS, place))
        for manner in self.manners:
            stops = manner.stops(self, action, stops)
        return stops

    def _trouble(self, trouble: str, player: Actor) -> Frames:
        shoot, cells = self.shoot, sorted(self.piles) or [Cell(2, 2)]
        match trouble:
            case "knock":
                shoot.knock_camera(0.6)
            case "slide":
                shoot.slide_board((0.4, -0.3), 12)
            case "lamp":
                shoot.switch_lamp()
            case "flicker":
                shoot.flicker = 0.05
            case "shadow":
                yield from shoot.shadow(2.5)
            case "blackout":
                yield from shoot.blackout(2)
            case "hover":
                yield from shoot.reach(player, [pick(self.rng, cells)], linger=4)
            case "nudge":
                shoot.nudge(pick(self.rng, cells))
            case "feel":
                yield from shoot.reach(player, [pick(self.rng, cells) for _ in range(8)])
            case "rest":
                yield from shoot.rest(player, self._beside(player))
        yield from shoot.wait(0.1 if trouble == "quick" else 1.6)

    def _beside(self, player: Actor) -> tuple[float, float]:
        """A spot just off the board, on a player's side and to their left."""
        spots = np.array([self.shoot.spot(cell) for cell in framed_cells(self.script)[0]])
        out = np.array(player.toward) / np.hypot(*player.toward)
        left = np.array([out[1], -out[0]])
        x, y = out * ((spots @ out).max() + RESTING_CELLS) + left * ((spots @ left).mean() + 2)
        return x, y
