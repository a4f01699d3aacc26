"""What a scene can be of: each subject says what lies on the table, and how."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from models.synthetic import cloths, lookalikes, mats, strokes
from models.synthetic.designs import Design, random_design
from models.synthetic.jumble import jumble
from models.synthetic.layouts import Stacks, clump, maze
from models.synthetic.mats import Mat
from models.synthetic.paint import Array, Rng, pick, spread
from models.synthetic.stage import MOST_CARELESS
from referee.pieces import Colour, Sides, Tile


@dataclass(frozen=True)
class Subject:
    design: Design
    stacks: Stacks = field(default_factory=dict)
    mat: Mat | None = None
    cloth: Mat | None = None
    tile_width: float | None = None
    """In cells, if not the usual."""
    askew: float = 0.0
    least_tilt: float = 0.0
    """In degrees."""
    other_game: bool = False
    ruled: bool = True
    """Whether the mat has lines that could be taken for a grid."""
    carelessness: float = 0.0


def _paper(rng: Rng, design: Design) -> Array | None:
    return pick(rng, [None, None, None, design.bodies[Colour.WHITE], *design.bodies.values()])


def _some_tiles(rng: Rng, columns: int, rows: int) -> Stacks:
    few, many = spread(rng, 1.3, 12), rng.uniform(0.3, 0.9) * columns * rows
    count = int(few if rng.random() < 0.25 else many)
    return clump(rng, columns, rows, count, blanks=rng.uniform(0.1, 0.45))


def _middle(rng: Rng, stacks: Stacks) -> Array:
    return np.asarray(np.mean(list(stacks), axis=0) + rng.uniform(-1, 1, 2))


def tidy_roots(rng: Rng, pitch: float, design: Design) -> Subject:
    """Look-alikes come far more often than in play: blanks, holes, paper in a tile's colour."""
    columns, rows = pick(rng, [(5, 5), (5, 5), (10, 7)])
    mat = mats.grid(rng, columns, rows, pitch, _paper(rng, design)) if rng.random() < 0.75 else None
    return Subject(design, _some_tiles(rng, columns, rows), mat)


def tidy_maze(rng: Rng, pitch: float, design: Design) -> Subject:
    mat = mats.grid(rng, 10, 7, pitch) if rng.random() < 0.12 else None
    return Subject(design, maze(rng, pawns=int(rng.integers(2, 15))), mat)


def other_board(rng: Rng, pitch: float, design: Design) -> Subject:
    return Subject(design, mat=pick(rng, mats.OTHER_GAMES)(rng, pitch), other_game=True)


def roomy_grid(rng: Rng, pitch: float, design: Design) -> Subject:
    columns, rows = pick(rng, [(5, 5), (5, 5), (7, 7)])
    return Subject(
        design,
        _some_tiles(rng, columns, rows),
        mats.grid(rng, columns, rows, pitch, _paper(rng, design)),
        tile_width=1 / rng.uniform(1.05, 1.75),
        askew=np.radians(pick(rng, [6, 14, 23, 23])),
    )


def snapped_across_lines(rng: Rng, pitch: float, design: Design) -> Subject:
    stacks = maze(rng, 4) if rng.random() < 0.15 else clump(rng, 5, 5, int(spread(rng, 2, 20)), 0.2)
    scale, cells = rng.uniform(1.1, 1.65), pick(rng, [5, 5, 7])
    mat = mats.grid(rng, cells, cells, pitch * scale, _paper(rng, design))
    mat = mat.moved(_middle(rng, stacks), scale, rng.normal(0, pick(rng, [0.02, 0.12])))
    return Subject(design, stacks, mat, tile_width=1 - spread(rng, 0.004, 0.05))


def checked_cloth(rng: Rng, pitch: float, design: Design) -> Subject:
    style, scale = rng.random(), spread(rng, 0.6, 1.6)
    cloth = cloths.checked(rng, pitch * min(scale, 1))
    if style < 0.2:
        return Subject(design, cloth=cloth)
    subject = pick(rng, [tidy_roots, tidy_roots, tidy_roots, tidy_maze])(rng, pitch, design)
    if style < 0.4:
        cloth = cloth.moved(rng.normal(2.5, 0.05, 2), rng.normal(1, 0.02))
    else:
        angle = pick(rng, [rng.normal(0, 0.05), rng.uniform(0, np.pi)])
        cloth = cloth.moved(_middle(rng, subject.stacks), scale, angle)
    return replace(subject, cloth=cloth, mat=subject.mat if rng.random() < 0.2 else None)


def leaning_pawns(rng: Rng, pitch: float, design: Design) -> Subject:
    return Subject(
        design, maze(rng, pawns=int(rng.integers(4, 12))), least_tilt=pick(rng, [15, 33])
    )


def careless_maze(rng: Rng, pitch: float, design: Design) -> Subject:
    stacks, carelessness = maze(rng, int(rng.integers(3, 13))), rng.uniform(0.6, 1.05)
    tilt = pick(rng, [0, 0, 0, 15])
    return Subject(design, stacks, least_tilt=tilt, carelessness=carelessness * MOST_CARELESS)


def blanks_on_their_colour(rng: Rng, pitch: float, design: Design) -> Subject:
    if rng.random() < 0.3:
        stacks = maze(rng, pawns=6)
        for stack in stacks.values():
            stack[0] = Tile(Colour.BLACK, Sides(0)) if rng.random() < 0.15 else stack[0]
        return Subject(design, stacks)
    colour = pick(rng, [Colour.WHITE, *Colour])
    stacks = clump(rng, 6, 6, int(rng.integers(4, 22)), blanks=0.65)
    return Subject(design, stacks, mats.grid(rng, 6, 6, pitch, design.bodies[colour]))


def household_things(rng: Rng, pitch: float, design: Design) -> Subject:
    mat = pick(rng, lookalikes.SHEETS)(rng, pitch)
    return Subject(design, mat=mat, other_game=True, ruled=False)


def anything_else(rng: Rng, pitch: float, design: Design) -> Subject:
    """A jumble, or other games and things so small that several would fit on a tile."""
    if rng.random() < 0.55:
        return Subject(design, mat=jumble(rng, pitch), other_game=True, ruled=False)
    scale = spread(rng, 0.3, 0.7)
    things = pick(rng, [*lookalikes.SHEETS, lookalikes.keyboard, *mats.OTHER_GAMES])
    sheet = things(rng, pitch * scale).moved((4.5, 4.5), scale)
    return Subject(design, mat=sheet, other_game=True, ruled=False)


def tiles_among_things(rng: Rng, pitch: float, design: Design) -> Subject:
    """Lest the networks learn to pass over everything near a look-alike."""
    stacks, scale = _some_tiles(rng, 5, 5), spread(rng, 0.7, 1.4)
    things = pick(rng, [*lookalikes.SHEETS, jumble, jumble, jumble])(rng, pitch * scale)
    middle = _middle(rng, stacks) + rng.normal(0, 3, 2)
    return Subject(design, stacks, cloth=things.moved(middle, scale, rng.uniform(0, 2 * np.pi)))


def other_tiles(rng: Rng, pitch: float, design: Design) -> Subject:
    other = pick(rng, [lookalikes.shape_tiles] * 2 + [lookalikes.letter_tiles])(rng, design)
    return Subject(other, clump(rng, 7, 7, int(spread(rng, 2, 30))), other_game=True)


def _block(rng: Rng, pitch: float, design: Design) -> Subject:
    return Subject(design, clump(rng, 5, 5, 25))


def straight_bars(rng: Rng, pitch: float, design: Design) -> Subject:
    """A printed bar from edge to edge looks much like a ruled line, or a pawn seen from above."""
    plain = random_design(rng, strokes.bar, "print")
    maker = pick(rng, [tidy_roots, tidy_roots, tidy_maze, tidy_maze, tiles_among_things, _block])
    subject = maker(rng, pitch, plain)
    for stack in subject.stacks.values():
        if isinstance(top := stack[-1], Tile) and rng.random() < 0.35:
            stack[-1] = Tile(top.colour, pick(rng, [Sides.N | Sides.S, Sides.E | Sides.W]))
    return subject if subject.mat or rng.random() < 0.5 else replace(subject, tile_width=0.99)


def bare_table(rng: Rng, pitch: float, design: Design) -> Subject:
    """The first few tiles have no grid and hardly a neighbour to vouch for them."""
    return Subject(design, clump(rng, 5, 5, int(spread(rng, 1, 14))))


Maker = Callable[[Rng, float, Design], Subject]
SHARES: dict[Maker, float] = {
    tidy_roots: 0.08,
    tidy_maze: 0.07,
    careless_maze: 0.2,
    other_board: 0.04,
    roomy_grid: 0.08,
    snapped_across_lines: 0.05,
    checked_cloth: 0.06,
    leaning_pawns: 0.06,
    blanks_on_their_colour: 0.04,
    household_things: 0.05,
    other_tiles: 0.04,
    tiles_among_things: 0.03,
    anything_else: 0.05,
    straight_bars: 0.09,
    bare_table: 0.06,
}
