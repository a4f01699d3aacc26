"""Films a scripted game, noting when each verdict falls due."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from benchmarks.scripts import Action, Script
from models.synthetic.film import GRIP_SECONDS, Actor, Frames, Shoot
from models.synthetic.paint import Rng, pick
from models.synthetic.rooms import Room, random_room
from referee.events import Event
from referee.pieces import Cell
from vision.frames import Frame

SEATS = {2: [(0, -1), (0, 1)], 3: [(0, -1), (-1, 0), (0, 1)], 4: [(0, -1), (-1, 0), (0, 1), (1, 0)]}
OPENING_SECONDS = 1.5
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


@dataclass(frozen=True)
class Due:
    event: Event
    """Some of its fields."""
    placed: float
    clear: float
    """When the hand has left the picture."""


def framed_cells(script: Script) -> tuple[list[Cell], tuple[int, int] | None]:
    """The cells that the camera must see, and the size of the printed grid if there is one."""
    cells = [*script.piles, *(cell for action in script.actions for cell in action.piles)]
    if script.setup.options.get("grid") == "fixed":
        return [*cells, Cell(0, 0), Cell(4, 4)], (5, 5)
    return cells, None


def room_for(
    script: Script, rng: Rng, size: tuple[int, int], finish: str, held_out: bool = True
) -> Room:
    cells, printed = framed_cells(script)
    return random_room(rng, size, cells, finish, printed=printed, held_out=held_out)


@dataclass
class Filming:
    """`troubles` are spread evenly over the game, each before one action."""

    script: Script
    room: Room
    rng: Rng
    rate: int
    troubles: Sequence[str] = ()
    pause: Callable[[Action], float] = lambda _: 1.6
    """Seconds of still table after an action."""
    due: list[Due] = field(default_factory=list)

    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        for index, picture in enumerate(self.pictures()):
            yield Frame(picture, start + index / self.rate)

    def pictures(self) -> Frames:
        shoot, actions = (
            Shoot(self.rng, self.room.stage, self.room.sensor, self.rate),
            self.script.actions,
        )
        players = [shoot.seat(toward) for toward in SEATS[self.script.setup.players]]
        shoot.lay(self.script.piles)
        yield from shoot.wait(OPENING_SECONDS)
        moments = np.linspace(4, len(actions) - 2, len(self.troubles)).round().astype(int).tolist()
        unseen: list[tuple[Event, float]] = []
        for index, action in enumerate(actions):
            troubles = [
                each for each, moment in zip(self.troubles, moments, strict=True) if moment == index
            ]
            for trouble in troubles:
                if not unseen:
                    yield from self._trouble(
                        shoot, trouble, players[action.player - 1], actions[index - 1]
                    )
            way = [cell for cell in dict.fromkeys((action.source, action.target)) if cell]
            yield from shoot.reach(players[action.player - 1], way, action.piles, GRIP_SECONDS)
            unseen += [(event, shoot.placed_at) for event in action.events]
            plain_moves = all(
                each.kind == "move" and each.target for each in actions[index : index + 2]
            )
            if "quick" in troubles and plain_moves and index + 1 < len(actions):
                continue
            self.due += [Due(event, placed, shoot.seconds) for event, placed in unseen]
            unseen = []
            yield from shoot.wait(self.pause(action))

    def _trouble(self, shoot: Shoot, trouble: str, player: Actor, last: Action) -> Frames:
        cells = sorted(last.piles)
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
                yield from shoot.rest(player, self.room.beside(player.toward))
        yield from shoot.wait(1.6 * (trouble != "quick") or 0.1)
