"""Turns scattered centres into grids, from a single one upward."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.grid import Grid, Points

CENTRE_ERROR = 0.04
"""In cells. With few centres, the spreads below keep a fit close to its prior."""
PRIOR_SPREADS = np.array([9, 9, 0.07, 0.06, 0.07, 0.06, 0.015, 0.015])
"""Shift (two), scale, turn, stretch, shear, and perspective for each cell (two)."""
OFF_CENTRE_LIMIT = 0.3
ASKEW_LIMIT = np.radians(23)
SIZE_LIMIT = 1.35
ALONE_CELLS = 3.3
"""No mark farther off than this can join a lone one."""
MOST_LATTICES = 12
WEAKEST_SEED = 0.5
"""Marks weaker than this may join a lattice, but make none by themselves."""


@dataclass(frozen=True)
class Marks:
    """Things that look like cells, one to a row."""

    centres: Points
    pitches: Points
    angles: Points
    """Clockwise, in radians, and only up to a quarter turn."""
    strengths: Points
    tiles: NDArray[np.bool_]
    """False for an empty cell of a printed grid."""

    def only(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Marks":
        return Marks(*(column[chosen] for column in vars(self).values()))


@dataclass(frozen=True)
class Lattice:
    """Marks that lie on one grid."""

    grid: Grid
    members: NDArray[np.intp]
    cells: NDArray[np.intp]


def fit_grid(
    prior: Grid, cells: ArrayLike, pixels: ArrayLike, weights: ArrayLike, slack: float = 1
) -> Grid:
    """The grid that puts `cells` nearest to `pixels`, where stray points count for little.

    With more `slack`, the prior's size, angle and shape are trusted less.
    """
    named, trust = np.asarray(cells, float), np.asarray(weights, float)
    middle = named.mean(axis=0)
    (x, y), (u, v) = (named - middle).T, (prior.to_cells(pixels) - middle).T
    one, nil = np.ones_like(x), np.zeros_like(x)
    terms = np.stack(
        [[one, nil, x, -y, x, y, -u * x, -u * y], [nil, one, y, x, -y, x, -v * x, -v * y]]
    )
    spreads = PRIOR_SPREADS * np.array([1, 1, slack, slack, slack, slack, 1, 1])
    gaps, weight = np.stack([u - x, v - y]), trust
    for _ in range(3):
        normal = np.einsum("ain,ajn,n->ij", terms, terms, weight)
        normal += np.diag((CENTRE_ERROR / spreads) ** 2)
        solved = np.linalg.solve(normal, np.einsum("ain,an,n->i", terms, gaps, weight))
        misses = np.linalg.norm(np.einsum("ain,i->an", terms, solved) - gaps, axis=0)
        weight = trust / (1 + (misses / (3 * CENTRE_ERROR)) ** 2)
    right, up, scale, turn, stretch, shear, *perspective = solved
    correction = np.array(
        [
            [1 + scale + stretch, shear - turn, right],
            [shear + turn, 1 + scale - stretch, up],
            [*perspective, 1],
        ]
    )
    centring = np.array([[1, 0, middle[0]], [0, 1, middle[1]], [0, 0, 1]])
    return Grid(prior.homography @ centring @ correction @ np.linalg.inv(centring))


def find_lattices(marks: Marks) -> list[Lattice]:
    """Every group of marks that line up, the strongest first."""
    return sorted(grow_lattices(marks), key=lambda lattice: -marks.strengths[lattice.members].sum())


def grow_lattices(marks: Marks) -> Iterator[Lattice]:
    """The same groups, each grown only when it is asked for, from the best seed that is left."""
    free = np.ones(len(marks.centres), bool)
    apart = np.linalg.norm(marks.centres[:, None] - marks.centres, axis=2) / marks.pitches
    beside = np.abs(apart - 1) < 0.25
    for _ in range(MOST_LATTICES):
        if not (marks.strengths[free] >= WEAKEST_SEED).any():
            return
        support = np.where(free, marks.strengths + (marks.strengths * free) @ beside, -1)
        lattice = _grow(marks, int(np.argmax(support)), free)
        free[lattice.members] = False
        yield lattice


def lattice_around(marks: Marks, seed: int, reaches: Sequence[int] = (1, 2)) -> Lattice:
    """The marks that line up with this one, which is cell (0, 0), in steps of so many cells."""
    return _grow(marks, seed, np.ones(len(marks.centres), bool), reaches)


def _grow(
    marks: Marks, seed: int, free: NDArray[np.bool_], reaches: Sequence[int] = (1, 2)
) -> Lattice:
    upright = (marks.angles[seed] + np.pi / 4) % (np.pi / 2) - np.pi / 4
    prior = grid = Grid.square(marks.centres[seed], marks.pitches[seed], upright)
    taken = {(0, 0): seed}
    apart = np.linalg.norm(marks.centres[free] - marks.centres[seed], axis=1)
    if np.count_nonzero(apart < ALONE_CELLS * marks.pitches[seed]) == 1:
        return Lattice(grid, np.array([seed]), np.zeros((1, 2), np.intp))
    while joining := next(
        filter(None, (_joining(marks, grid, taken, free, r) for r in reaches)), {}
    ):
        taken |= joining
        members = list(taken.values())
        grid = fit_grid(prior, list(taken), marks.centres[members], marks.strengths[members])
    return Lattice(grid, np.array(list(taken.values())), np.array(list(taken)))


def _joining(
    marks: Marks, grid: Grid, taken: dict[tuple[int, int], int], free: NDArray[np.bool_], reach: int
) -> dict[tuple[int, int], int]:
    """The free marks that sit squarely on cells within `reach` of the taken ones."""
    with np.errstate(all="ignore"):
        places = grid.to_cells(marks.centres)
        cells = np.rint(places)
        axes = (grid.to_picture(cells[:, None] + np.eye(2)) - grid.to_picture(cells)[:, None]) @ [
            1,
            1j,
        ]
        heading = np.sum((axes / np.abs(axes)) ** 4, axis=1)
        size = marks.pitches / np.sqrt(np.abs(axes).prod(axis=1))
        fits = (
            free
            & (np.abs(cells[:, None] - np.array(list(taken))).max(axis=2).min(axis=1) <= reach)
            & (np.abs(places - cells).max(axis=1) < OFF_CENTRE_LIMIT)
            & (np.abs(np.angle(heading / np.exp(4j * marks.angles))) < 4 * ASKEW_LIMIT)
            & (np.abs(np.log(size)) < np.log(SIZE_LIMIT))
        )
    fits[list(taken.values())] = False
    weakest_first = sorted(np.flatnonzero(fits), key=lambda index: marks.strengths[index])
    named = {(int(cells[index, 0]), int(cells[index, 1])): int(index) for index in weakest_first}
    return {cell: index for cell, index in named.items() if cell not in taken}
