"""A table that turns piles of pieces into boards, as a camera with faults would."""

import json
from dataclasses import dataclass
from random import Random

from referee.events import to_event
from referee.following import Choices, Follower
from referee.following.observation import around
from referee.games.roots.rules import FACES
from referee.notation import parse_cell
from referee.pieces import Arm, Board, Cell, Colour, Extent, Sides, Standing, Tile
from referee.placement import Placement

JUDGED = ("move", "illegal", "restored", "result", "undone")
SEATS = {2: (180, 0), 3: (180, 300, 60), 4: (180, 270, 0, 90)}


@dataclass(frozen=True)
class Noise:
    """The chance of each, on each board."""

    doubts: float = 0.0
    cover: float = 0.0
    """A hand stays over some cells, often those of the move, until a second look."""
    miscount: float = 0.0
    spill: float = 0.0
    """A neighbour of a changed cell also looks changed."""


def tile(letters, colour=Colour.WHITE):
    return Tile(colour, Sides.from_letters(letters))


def cells(names):
    return frozenset(map(parse_cell, names.split()))


class Table:
    """Its methods take the game's cells, and return the events that were logged."""

    def __init__(self, choices=None, piles=None, *, grid=True, placement=None, north=0, seed=0):
        self.choices = choices or Choices()
        self.follower = Follower(self.choices)
        self.piles = dict(piles or {})
        self.grid, self.placement, self.north = grid, placement or Placement(), north
        self.seats = SEATS[self.choices.players]
        self.random, self.noise = Random(seed), Noise()
        self.time, self.layout, self.log, self.covers = 0.0, 0, [], 0
        self.shown, self.sway = dict(self.piles), 15

    def arm(self, player, touched):
        """From the player's seat, over the touched cells and on to the edge."""
        seat = self.seats[player - 1]
        _, step = list(Cell(0, 0).neighbours())[round(seat / 90) % 4]
        over = {c.shifted(step[0] * n, step[1] * n) for c in touched for n in range(7)}
        bearing = (
            seat + self.north + 90 * self.placement.turns + self.random.uniform(-1, 1) * self.sway
        )
        return Arm(bearing % 360, frozenset(map(self.placement.to_camera, over)))

    def board(self, arms=(), covered=(), doubts=None, misread=None, changed=None, also_changed=()):
        covered = frozenset(covered)
        tops = {cell: pile[-1] for cell, pile in self.piles.items() if pile} | (misread or {})
        if changed is None:
            known = self.piles.keys() | self.shown.keys()
            changed = {c for c in known - covered if self.piles.get(c) != self.shown.get(c)}
            changed |= {
                o for c in sorted(changed) for o in around(c) if self._has(self.noise.spill)
            }
        changed = {*changed, *also_changed}
        for cell in changed:
            self.shown[cell] = self.piles.get(cell)
        doubts = self._doubts({c: top for c, top in tops.items() if c not in changed}, tops) | (
            doubts or {}
        )
        for cell, top in tops.items():
            if isinstance(top, Standing) and top.count > 1 and self._has(self.noise.miscount):
                tops[cell] = Standing(self.random.randint(1, 3))
        to, turns = self.placement.to_camera, self.placement.turns
        clear = tops.keys() - covered - doubts.keys()
        corner = min(map(to, (Cell(0, 0), Cell(4, 4), Cell(0, 4), Cell(4, 0))))
        return Board(
            {to(c): tops[c].turned(turns) for c in clear if tops[c]},
            {
                to(cell): {piece and piece.turned(turns): p for piece, p in odds.items()}
                for cell, odds in doubts.items()
                if cell not in covered
            },
            frozenset(map(to, covered)),
            Extent(corner, 5, 5) if self.grid else None,
            tuple(arms),
            frozenset(map(to, changed)),
            self.north,
            self.layout,
        )

    def _has(self, chance):
        return self.random.random() < chance

    def _doubts(self, lying, tops):
        """A stroke in doubt on tiles that lie as they did; beside a pawn, even likelier wrong."""
        doubts = {}
        for cell, top in lying.items():
            shaded = any(isinstance(tops.get(other), Standing) for other in around(cell))
            if isinstance(top, Tile) and self._has(self.noise.doubts * (4 if shaded else 1)):
                other = Tile(top.colour, top.strokes ^ FACES[1 << self.random.randrange(4)])
                right = self.random.uniform(0.3, 0.85) if shaded else 0.85
                doubts[cell] = {top: right, other: 1 - right}
        return doubts

    def record(self, verdicts):
        events = [json.loads(json.dumps(to_event(verdict))) for verdict in verdicts]
        self.log += events
        return events

    def wait(self, seconds):
        events = []
        for _ in range(round(seconds * 10)):
            self.time += 0.1
            events += self.record(self.follower.tick(self.time))
        return events

    def look(self, wait=1.5, **faults):
        self.time += 1.0
        return self.record(self.follower.see(self.board(**faults), self.time)) + self.wait(wait)

    def reach(self, player, changes, **faults):
        """Changes are piles by cell name; the player may be None for an arm that was missed."""
        touched = [parse_cell(name) for name in changes]
        self.piles |= dict(zip(touched, changes.values(), strict=True))
        return self.look(arms=[self.arm(player, touched)] if player else [], **faults)

    def act(self, *actions, arms=True, **faults):
        """Several actions are one board."""
        self.piles = dict(actions[-1].piles)
        reaches = [self.arm(a.player, [c for c in (a.source, a.target) if c]) for a in actions]
        touched = {cell for action in actions for cell in (action.source, action.target) if cell}
        if not self._has(self.noise.cover):
            return self.look(arms=reaches if arms else [], **faults)
        under = self.random.choice([*sorted(touched), *sorted(self.piles)[:1]])
        hand = {under, *self.random.sample(sorted(around(under)), 3)}
        self.covers += 1
        told = self.look(arms=reaches if arms else [], covered=hand, **faults)
        return told + self.look(**faults)

    def command(self, command):
        return self.record(self.follower.command(command, self.time)) + self.wait(1.5)

    def restart(self, keep=None):
        """As after a power cut that left the log's first `keep` events."""
        self.log = self.log[:keep]
        self.follower = Follower(self.choices)
        self.follower.resume(self.log)
        self.shown, self.layout = dict(self.piles), 0


def brief(events, kinds=(*JUDGED, "notice", "corrected")):
    """Such as `1 c3 NS`, `parity c4 E`, `restored`, `played-on`."""
    forms = {
        "move": "{player} {move}",
        "illegal": "{rule} {move}",
        "result": "result {winner}",
        "undone": "undone {move}",
        "notice": "{kind}",
    }
    told = (event for event in events if event["type"] in kinds)
    return [forms.get(event["type"], "{type}").format(**event) for event in told]


def assert_logged(events, wanted):
    judged = [event for event in events if event["type"] in JUDGED]
    assert len(judged) == len(wanted), (brief(events), wanted)
    assert [
        {k: got.get(k) for k in want} for got, want in zip(judged, wanted, strict=True)
    ] == list(wanted)
