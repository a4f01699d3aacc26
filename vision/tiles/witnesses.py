"""Puts all that is known of a cell before the arbiter, which says what has become of it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models.channels import ARBITER_PLANES, MEASURED, OUTCOMES, Kind
from models.inference import Floats, run_arbiter
from referee.pieces import Cell
from vision.cells import around
from vision.tiles.cell_reader import Sightings
from vision.tiles.cell_reading import SURE_STROKE
from vision.tiles.comparing import FAINTEST_SIGN, Comparison

SUREST = 10.0
"""In logits."""
OTHER_COLOUR = 2.3
"""Against a tile's being swapped, and not lifted off a table of the other colour."""
ONLY_LANDING, FROM_NOWHERE = 1.4, -1.0
"""For signs of a pawn: on one cell alone when one was lifted, and anywhere when none was."""
NEARLY_EVEN, FAINTEST_LANDING = -0.2, -5.5
HINTS, LEAST_SHARE = 0.3, 0.2
"""The chance that faint signs of a lifted pawn share, and the least share that is worth telling."""
ON_A_WALL = 1.0
"""The arbiter has learnt that fouls are rare, which is for the rules to weigh."""
ONLY_ARRIVAL = 1.3
"""For a likely tile, when an arm has come and there is no other."""
PLAIN_STROKES = 2.5
"""For a new tile whose sides are all sure: the arbiter hears of no strokes."""
BESIDE_THE_MOVE = 4.5
LIKELY, SOME_CHANCE = 0.8, 0.1
AGREED, PLAIN_CHANGE = 0.99, 4.0
"""The reader's chance, and the comparer's logit."""
_FLAT = [Kind.BLACK, Kind.WHITE]
_NEVER_SEEN = (SUREST, *[0.0] * (len(Kind) - 1))


@dataclass(frozen=True)
class Witnesses:
    """To one look."""

    beliefs: Sightings
    readings: Sightings
    comparisons: Mapping[Cell, Comparison]
    playing_area: Collection[Cell]
    swept: Collection[Cell]
    """By an arm."""
    differing: Mapping[Cell, float]
    """The share of each compared cell that differs in the thumbnail."""
    reached: bool
    stacked: bool
    """Whether pieces lie on a floor, where a black tile shows when a white one is lifted."""
    floor: Collection[Cell] = ()
    """Where no cell is bare, so that a faint tile is no pattern of the table."""
    read_before: Sightings = field(default_factory=dict)
    """As the reader last had each cell. What it saw then too, rightly or not, is no news."""

    @cached_property
    def cells(self) -> list[Cell]:
        """Those of which there is anything to ask."""
        signs = (c for c, each in self.comparisons.items() if each.changed > FAINTEST_SIGN)
        return sorted(c for c in signs if c in self.readings and not self.readings[c].covered)

    def outcomes(self) -> dict[Cell, Floats]:
        """For each cell, the chances that it has changed to each of `OUTCOMES`."""
        if not self.cells:
            return {}
        planes = self.planes()
        logits, was = run_arbiter(planes), planes[0]
        if not self.stacked:
            # A thick tile under a low camera can look to the comparer like a pawn.
            read = np.log(planes[1] + 1e-4)
            logits[_FLAT] = np.logaddexp(logits[_FLAT], logits[Kind.ONE_PAWN] + read[_FLAT])
            logits[Kind.ONE_PAWN] += read[Kind.ONE_PAWN]
            logits[_FLAT] -= OTHER_COLOUR * was[_FLAT[::-1]]
            logits[_FLAT] += PLAIN_STROKES * self._plainly_stroked() * was[Kind.EMPTY]
            framed = np.array([cell in self.only_framed for cell in self.cells])
            logits[_FLAT] -= BESIDE_THE_MOVE * framed * was[Kind.EMPTY]
            arrivals = _shared_out(logits)[_FLAT].sum(axis=0) * was[Kind.EMPTY]
            if self.reached and np.count_nonzero(arrivals > SOME_CHANCE) == 1:
                logits[_FLAT] += ONLY_ARRIVAL * (arrivals > LIKELY)
        logits = np.where(self._agreed(planes), _beyond_doubt(logits), logits)
        logits[Kind.ONE_PAWN] += _for_landings(_shared_out(logits), was, self._signs_of_pawns)
        return dict(zip(self.cells, _shared_out(logits).T, strict=True))

    def planes(self) -> Floats:
        """A row for each outcome, and a column for each cell. The first is what was believed."""
        cells, beliefs = self.cells, self.beliefs
        old = np.array([beliefs[c].kinds if c in beliefs else _NEVER_SEEN for c in cells]).T
        old = softmaxes(old[: Kind.COVERED])
        was = _by_outcome(old)
        read = _by_outcome(softmaxes(np.array([self.readings[c].kinds for c in cells]).T))
        named = _by_outcome(softmaxes(np.array([self.comparisons[c].kinds for c in cells]).T))
        changed = np.minimum([self.comparisons[c].changed for c in cells], 2 * SUREST)
        parts = (
            *(was, read, _logged(read), _logged(named), *np.eye(len(OUTCOMES))[..., None]),
            *(*was, old[Kind.TWO_PAWNS] + 2 * old[Kind.THREE_PAWNS]),
            *(_logged((each * was).sum(axis=0)) for each in (read, named)),
            *(changed / 5, np.tanh(changed / 3), np.log1p(self._changes_elsewhere())),
            self._rising_next_door(changed, named, was),
            _logged(np.array([self._agreement(cell) for cell in cells])),
            [2 * self.differing[cell] for cell in cells],
            *([c in each for c in cells] for each in (self.swept, self.playing_area)),
            *(self.reached, self.stacked),
        )
        planes = np.zeros((ARBITER_PLANES, len(OUTCOMES), len(cells)), np.float32)
        for plane, part in zip(planes[: MEASURED.start], parts, strict=True):
            plane[:] = part
        if all(self.comparisons[cell].differences for cell in cells):
            for plane, part in zip(planes[MEASURED], self._measured(was), strict=True):
                plane[:] = part
        return planes

    def _changes_elsewhere(self) -> Floats:
        """The more there are, the likelier is a shadow, which can pass for a piece that has come.

        A hand's falls only near it, and takes no pawn from a stack.
        """
        hand = {cell for cell, seen in self.readings.items() if seen.covered}
        chances = _chance(np.array([each.changed for each in self.comparisons.values()]))
        under, shaded = chances @ [cell in hand for cell in self.comparisons], around(around(hand))
        shaded -= {cell for cell in shaded & self.beliefs.keys() if self.beliefs[cell].standing}
        return np.asarray([chances.sum() - under * (cell not in shaded) for cell in self.cells])

    def _agreed(self, planes: Floats) -> NDArray[np.bool_]:
        """The changes of which the reader and the comparer are both sure.

        On a bold cloth all of a cell differs, which the arbiter can take for a shadow.
        """
        was, read, _, named = planes[:4]
        changed = np.greater([self.comparisons[cell].changed for cell in self.cells], PLAIN_CHANGE)
        agreed = changed & (was < 0.5) & (read > AGREED) & (named == named.max(axis=0))
        agreed[Kind.ONE_PAWN] = False  # Both are fooled by one that leans in from next door.
        return np.asarray(agreed & (was[Kind.ONE_PAWN] < 0.5))

    def _measured(self, was: Floats) -> tuple[ArrayLike, ...]:
        earlier = (self.read_before.get(cell, self.readings[cell]) for cell in self.cells)
        read = _by_outcome(softmaxes(np.transpose([each.kinds for each in earlier])))
        differences = np.transpose([self.comparisons[cell].differences for cell in self.cells])
        return *(differences + 2.5) / 1.5, _logged(read), _logged((read * was).sum(axis=0)), 1

    def _signs_of_pawns(self) -> Floats:
        """Logits that rank faint signs better than the arbiter's do. Fitted to drawn moves."""
        told = [self.comparisons[cell] for cell in self.cells]
        named = softmaxes(np.transpose([each.kinds[: Kind.COVERED] for each in told]))
        read = softmaxes(np.transpose([self.readings[c].kinds[: Kind.COVERED] for c in self.cells]))
        named, read = (_logit(each[Kind.ONE_PAWN :].sum(axis=0)) for each in (named, read))
        return np.asarray((named + [each.changed for each in told]) / 2 + read.clip(-SUREST) / 4)

    def _plainly_stroked(self) -> Floats:
        pairs = ((self.readings[cell], self.comparisons[cell]) for cell in self.cells)
        least = (min(*map(abs, seen.strokes), 2 * told.changed) for seen, told in pairs)
        stroked = [max(self.readings[cell].strokes) > 0 for cell in self.cells]
        return np.asarray(np.greater([*least], SURE_STROKE) & stroked, np.float32)

    @cached_property
    def only_framed(self) -> set[Cell]:
        """Each new tile beside it makes a bare cell more like a blank."""
        laid = around([cell for cell, told in self.comparisons.items() if told.shows_a_new_tile])
        beside = laid & self.comparisons.keys() & self.readings.keys()
        same = (cell for cell in beside if self.comparisons[cell].changed < 0)
        return {cell for cell in same if max(self.readings[cell].strokes) < 0}

    def _rising_next_door(self, changed: Floats, named: Floats, was: Floats) -> Floats:
        """A piece that has come down there may lean over this cell, or shade it."""
        higher = np.arange(len(OUTCOMES))[:, None] > was.argmax(axis=0)
        rising = changed + np.log((named * higher).sum(axis=0) + 1e-3)
        places = np.array(self.cells)
        touching = np.abs(places - places[:, None]).max(axis=2) == 1
        plainest = np.where(touching, rising, -SUREST).max(axis=1)
        return np.asarray(plainest.clip(-SUREST, SUREST) / SUREST)

    def _agreement(self, cell: Cell) -> float:
        old = self.beliefs.get(cell)
        return self.readings[cell].agreement_on_strokes(old) if old else 1.0


def _shared_out(logits: Floats) -> Floats:
    odds = np.exp(logits, dtype=float)
    return np.asarray(odds / (1 + odds.sum(axis=0)))


def _beyond_doubt(logits: Floats) -> Floats:
    """What each would have to be, at the least, for its outcome to be as sure as `AGREED`."""
    odds = np.exp(logits, dtype=float)
    others = 1 + odds.sum(axis=0) - odds
    return np.asarray(np.maximum(logits, np.log(others.clip(1) * AGREED / (1 - AGREED))))


def _for_landings(outcomes: Floats, was: Floats, signs: Callable[[], Floats]) -> Floats:
    """The arbiter hears of one cell and its neighbours, but a pawn must come from somewhere."""
    had_pawns = was[Kind.ONE_PAWN] > 0.5
    landings = (outcomes[Kind.ONE_PAWN] > SOME_CHANCE) & ~had_pawns
    lifted = outcomes.sum(axis=0)[had_pawns].max(initial=0)
    if lifted < SOME_CHANCE:
        return np.asarray(FROM_NOWHERE * landings)
    # It may also have left by its exit, so only the rules can make more of a slight sign.
    odds = _logit(outcomes[Kind.ONE_PAWN])
    alone = lifted > LIKELY and landings.sum() == 1
    gain = (ONLY_LANDING + ON_A_WALL * was[Kind.WHITE]) * landings * alone
    slight = (odds < 0) & (was[Kind.WHITE] < 0.5)
    gain = np.where(slight, np.clip(NEARLY_EVEN - odds, 0, gain), gain)
    if lifted <= LIKELY or (odds[~had_pawns] > 0).any():
        return np.asarray(gain)
    # The rules know where it can have gone, so they are told of each of the likeliest cells.
    # A wall that plainly came or went beside a stack stirs that too, and is no faint pawn.
    walled = (outcomes[_FLAT].sum(axis=0) > LIKELY) & (odds < FAINTEST_SIGN)
    shares = softmaxes([*np.where(had_pawns | walled, -np.inf, signs()), FAINTEST_LANDING])[:-1]
    hinted = np.maximum(gain, _logit(HINTS * shares) - odds)
    return np.asarray(np.where(shares > LEAST_SHARE, hinted, gain))


def _logit(chances: Floats) -> Floats:
    chances = chances.clip(1e-9, 1 - 1e-9)
    return np.asarray(np.log(chances / (1 - chances)))


def softmaxes(logits: ArrayLike) -> Floats:
    """Of each column."""
    weights = np.exp(np.subtract(logits, np.max(logits, axis=0)))
    return np.asarray(weights / weights.sum(axis=0))


def _by_outcome(chances: Floats) -> Floats:
    return np.add.reduceat(chances[: Kind.COVERED], OUTCOMES)


def _logged(chances: Floats) -> Floats:
    return np.asarray(1 + 2 / SUREST * np.log(chances + np.exp(-SUREST)))


def _chance(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
