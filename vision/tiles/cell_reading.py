"""What the reader made of one cell, and how sure it is."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

from calibration.grid import Grid
from models.channels import Kind
from referee.pieces import Colour, Odds, Piece, Sides, Standing, Tile

FACES = {
    kind: tuple(Tile(colour, Sides(bits)) for bits in range(16))
    for kind, colour in ((Kind.BLACK, Colour.BLACK), (Kind.WHITE, Colour.WHITE))
}
PAWNS = {Kind.ONE_PAWN: Standing(1), Kind.TWO_PAWNS: Standing(2), Kind.THREE_PAWNS: Standing(3)}
_KINDS = tuple(Kind)
SURE = 0.95
"""In a film, a cell of less confidence than this is in doubt."""
NEGLIGIBLE = 0.003
SURE_LOGIT = 10
SURE_STROKE = 6.0
"""A logit that needs no further opinion."""
LINE_GAP, FAINTEST_LINE, TWO_STROKES = 3.0, -4.0, 0.3
"""Logits that tell of a line across a blank, and how often that is two strokes and not its logo."""
HALF_A_PAWN = 0.35
"""A dark stack may be given no more chance than this."""
OBSCURED = 0.15
"""The share of its weight that is left to such a reading."""
CLEARER_POWER, PLAINER_POWER = 4, 1.5
"""A look in which all the strokes show better counts for far more, most on a plainer side."""
MOST_LOOKS = 6
"""Older looks fade after this many, so that a first mistake does not last."""


def _chance(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def softmax(logits: tuple[float, ...]) -> list[float]:
    top = max(logits)
    weights = [math.exp(logit - top) for logit in logits]
    total = sum(weights)
    return [weight / total for weight in weights]


def _surely(kind: Kind) -> tuple[float, ...]:
    return tuple(float(each is kind) * SURE_LOGIT for each in Kind)


def _mixed(old: tuple[float, ...], new: tuple[float, ...], share: float) -> tuple[float, ...]:
    return tuple([a + share * (b - a) for a, b in zip(old, new, strict=True)])


def _plainness(logit: float) -> float:
    return min(abs(logit), SURE_LOGIT) + 2


def line_across(strokes: tuple[float, ...]) -> tuple[int, ...]:
    """The two facing sides that stand out from the others, if any do."""
    for first in (0, 1):
        if min(strokes[first::2]) - max(strokes[1 - first :: 2]) > LINE_GAP:
            return first, first + 2
    return ()


def _line_on_blank(strokes: tuple[float, ...]) -> Sides | None:
    """The logo may be a word, and a word looks like two strokes."""
    sides = line_across(strokes) if max(strokes) <= 0 else ()
    shows = sides and sum(strokes[side] for side in sides) / 2 > FAINTEST_LINE
    return Sides(sum(1 << side for side in sides)) if shows else None


@dataclass(frozen=True)
class Sighting:
    kinds: tuple[float, ...]
    """Logits, in the order of `Kind`."""
    strokes: tuple[float, ...]
    """Logits for north, east, south and west."""
    centre: tuple[float, float]
    """Where in the picture the tile or ruled cell really lies."""
    ruled: float
    """The logit that an empty cell is part of a printed or drawn grid."""
    looks: int = 1
    on_grid: bool = True
    """False where another reading on the board's grid would add nothing."""
    frames: int = 1
    """In the longest exposure that it was read from."""
    obscured: bool = False
    """Whether it was only ever read beside a pawn, which may lean over it or shade it."""
    frame: Grid | None = field(default=None, compare=False)
    """A grid of the tile's own size and angle, if it was read in one."""
    chances: tuple[float, ...] = field(init=False)
    """Of each kind. Pawns count together, however many they are."""
    kind: Kind = field(init=False)
    """The likeliest, like `piece`."""
    piece: Piece | None = field(init=False)
    confidence: float = field(init=False)
    """The chance that `piece` is right, leaving aside the number of pawns."""

    def __post_init__(self) -> None:
        empty, black, white, *pawns, covered = softmax(self.kinds)
        chances = (empty, black, white, *[sum(pawns)] * len(pawns), covered)
        confidence = max(chances)
        kind = _KINDS[chances.index(confidence)]
        piece: Piece | None = None
        if kind in PAWNS:
            kind = _KINDS[kind + pawns.index(max(pawns))]
            piece = PAWNS[kind]
        elif kind in FACES:
            north, east, south, west = self.strokes
            piece = FACES[kind][(north > 0) + 2 * (east > 0) + 4 * (south > 0) + 8 * (west > 0)]
            confidence *= math.prod([_chance(abs(logit)) for logit in self.strokes])
            if kind is Kind.BLACK and _line_on_blank(self.strokes):
                confidence *= 1 - TWO_STROKES
        vars(self).update(chances=chances, kind=kind, piece=piece, confidence=confidence)

    @property
    def covered(self) -> bool:
        return self.kind is Kind.COVERED

    @property
    def tile_chance(self) -> float:
        """The confidence in a flat tile, or 0 if something else is likelier."""
        return self.confidence if self.kind in FACES else 0

    @property
    def standing(self) -> bool:
        return self.kind in PAWNS

    @property
    def may_stand(self) -> bool:
        return self.standing or self.chances[Kind.ONE_PAWN] > HALF_A_PAWN

    @property
    def doubtful(self) -> bool:
        """Whether it is in doubt what kind of thing this is."""
        return self.chances[self.kind] < SURE

    @property
    def surely_flat(self) -> bool:
        """Whether it is a tile, of either colour: in dim light both are grey."""
        return sum(self.chances[kind] for kind in FACES) >= SURE

    @property
    def is_ruled(self) -> bool:
        return self.ruled > 0

    @cached_property
    def odds(self) -> Odds:
        chances, faces = softmax(self.kinds), [1.0]
        for stroke in map(_chance, self.strokes):
            faces = [chance * side for side in (1 - stroke, stroke) for chance in faces]
        if self.kind is Kind.BLACK and (line := _line_on_blank(self.strokes)):
            faces[line.value] += TWO_STROKES * faces[0]
            faces[0] *= 1 - TWO_STROKES
        odds: list[tuple[Piece | None, float]] = [(None, chances[Kind.EMPTY])]
        odds += [(pawns, chances[kind]) for kind, pawns in PAWNS.items()]
        for kind, tiles in FACES.items():
            odds += [(tile, chances[kind] * face) for tile, face in zip(tiles, faces, strict=True)]
        total = sum(chance for _, chance in odds)
        return {piece: chance / total for piece, chance in odds if chance > NEGLIGIBLE * total}

    def agreement_on_strokes(self, other: Sighting) -> float:
        """The chance, by this look, of the face that the other takes for likeliest."""
        pairs = zip(self.strokes, other.strokes, strict=True)
        return math.prod([_chance(own if theirs > 0 else -own) for own, theirs in pairs])

    def hidden(self) -> Sighting:
        """The same cell, known by other means to be covered."""
        return replace(self, kinds=_surely(Kind.COVERED), on_grid=False)

    def bared(self) -> Sighting:
        """The same cell, known by other means to be empty."""
        return replace(self, kinds=_surely(Kind.EMPTY))

    def or_else(self, kind: Kind, logit: float) -> Sighting:
        """With at least such odds of being that instead."""
        kinds = list(self.kinds)
        kinds[kind] = max(kinds[kind], max(kinds) + logit)
        return replace(self, kinds=tuple(kinds))

    def likelier_a_piece(self, logit: float) -> Sighting:
        return replace(self, kinds=(self.kinds[Kind.EMPTY] - logit, *self.kinds[1:]))

    def uncovered(self) -> Sighting:
        """The same cell, known by other means to be in view."""
        return replace(self, kinds=(*self.kinds[: Kind.COVERED], min(self.kinds)))

    def turned(self, quarter_turns: int) -> Sighting:
        cut = -quarter_turns % 4
        frame = self.frame and self.frame.renamed(quarter_turns, (0, 0))
        return replace(self, strokes=self.strokes[cut:] + self.strokes[:cut], frame=frame)

    def pooled(self, newer: Sighting, *, later: bool = False) -> Sighting:
        """Looks at one scene share their mistakes, so logits are averaged and not added.

        A `later` one is of another picture, in which the light may be better or worse.
        """
        share = newer._weight / (self._weight + newer._weight)
        say = newer._weight * (newer._clarity / self._clarity) ** (CLEARER_POWER * later)
        # However often it is read there, a pawn's shadow must not wear a clear reading away.
        say *= self.obscured or not newer.obscured
        strokes = []
        for old, new in zip(self.strokes, newer.strokes, strict=True):
            # A smear or a shadow may lie on one side alone.
            own = say * (_plainness(new) / _plainness(old)) ** (PLAINER_POWER * later)
            strokes.append(old + own / (self._weight + own) * (new - old))
        return Sighting(
            _mixed(self.kinds, newer.kinds, share),
            tuple(strokes),
            newer.centre,
            self.ruled + share * (newer.ruled - self.ruled),
            min(self.looks + newer.looks, MOST_LOOKS),
            newer.on_grid,
            max(self.frames, newer.frames),
            self.obscured and newer.obscured,
            newer.frame,
        )

    @property
    def _weight(self) -> float:
        return self.looks * self.frames * (OBSCURED if self.obscured else 1)

    @property
    def _clarity(self) -> float:
        return sum(min(abs(logit), SURE_LOGIT) for logit in self.strokes) / len(self.strokes) + 0.5
