"""One table photographed several times, with pieces laid, moved and nudged in between."""

from dataclasses import dataclass, replace

import numpy as np

from models.synthetic import strokes
from models.synthetic.designs import CONTRAST_FINISHES, RELIEF_FINISHES, random_design
from models.synthetic.layouts import Stacks
from models.synthetic.light import random_lighting
from models.synthetic.paint import Array, Rng, pick, spread
from models.synthetic.stage import Stage, random_tile
from models.synthetic.sun import sunlit
from models.synthetic.surfaces import Slab
from models.synthetic.things import Oddment, random_thing
from models.training import scenes, subjects
from models.training.labels import LabelledLattice, LaidTable, lattice
from models.training.scenes import Hardship
from referee.pieces import Cell, Colour, Standing, Tile

PIXELS, TAKES = 304, 3
SHARES: dict[subjects.Maker, float] = {
    subjects.tidy_roots: 0.15,
    subjects.tidy_maze: 0.14,
    subjects.careless_maze: 0.36,
    subjects.leaning_pawns: 0.12,
    subjects.blanks_on_their_colour: 0.08,
    subjects.roomy_grid: 0.05,
    subjects.snapped_across_lines: 0.03,
    subjects.checked_cloth: 0.04,
    subjects.tiles_among_things: 0.03,
}
LITTERED_SHARES: dict[subjects.Maker, float] = {
    subjects.tidy_roots: 0.22,
    subjects.bare_table: 0.09,
    subjects.straight_bars: 0.04,
    subjects.tidy_maze: 0.08,
    subjects.careless_maze: 0.3,
    subjects.leaning_pawns: 0.07,
    subjects.blanks_on_their_colour: 0.08,
    subjects.roomy_grid: 0.05,
    subjects.snapped_across_lines: 0.03,
    subjects.checked_cloth: 0.04,
}
CHANCES = {
    Hardship.STEEP: 0.12,
    Hardship.SUN: 0.33,
    Hardship.DIM: 0.12,
    Hardship.VIDEO: 0.05,
    Hardship.RAW: 0.25,
}
COVER_CHANCES = {Hardship.HAND: 0.08, Hardship.HEAD: 0.03}
NEW_LAMP, DRAGGED, NUDGED = 0.05, 0.12, 0.03
LITTERED, DROPPED = 0.6, 0.06
"""The share of takes with things on the game, and of new tiles that lie anyhow."""
Laid = dict[Cell, list[list[Slab]]]
"""The slabs of each piece in each cell, from the bottom up."""


@dataclass(frozen=True, eq=False)
class Sequence:
    files: tuple[Array, ...]
    labels: tuple[LabelledLattice, ...]
    eye: Array
    """Where the camera is, in cells: east, north and up."""


def make_sequence(
    seed: int, number: int, held_out: bool = False, littered: bool = False
) -> Sequence:
    rng = np.random.default_rng([seed, number, TAKES])
    shares = LITTERED_SHARES if littered else SHARES
    maker = list(shares)[rng.choice(len(shares), p=list(shares.values()))]
    hardships = scenes.drawn(rng, CHANCES)
    pitch = spread(rng, 28, 56) * (1.3 if maker is subjects.roomy_grid else 1)
    finish = pick(rng, RELIEF_FINISHES if rng.random() < 0.45 else CONTRAST_FINISHES)
    family = pick(rng, strokes.HELD_OUT if held_out else strokes.TRAINED)
    design = random_design(rng, family, finish)
    if rng.random() < 0.2:
        design = replace(design, edge=design.bodies[Colour.BLACK])
    subject = maker(rng, pitch, design)
    view = scenes.random_view(rng, subject, pitch, hardships)
    x, y = view.target + rng.normal(0, 0.6, 2)
    view = replace(view, width=PIXELS, height=PIXELS, target=(x, y))
    stage = scenes.random_stage(rng, subject, view, held_out)
    if Hardship.SUN in hardships:
        stage = replace(stage, lighting=sunlit(rng, stage.lighting, rng.normal((x, y), 0.8)))
    stacks, tile_pixels = subject.stacks, pitch * stage.tile_width
    laid: Laid = {cell: _put_down(rng, stage, cell, stacks) for cell in stacks}
    files, labels, sensor = [], [], None
    for take in range(TAKES):
        if take:
            before, stacks = stacks, _played_on(rng, stacks, np.array(view.target))
            laid = _handled(rng, stage, laid, before, stacks)
            laid |= _dropped(rng, laid, before, stacks) if littered else {}
            if rng.random() < NEW_LAMP:
                lamps = random_lighting(rng).lamps
                stage = replace(stage, lighting=replace(stage.lighting, lamps=lamps))
        slabs = [slab for cell in stacks for piece in laid[cell] for slab in piece]
        things = _things(rng, stage) if littered and rng.random() < LITTERED else ()
        light = replace(stage, things=things).light(slabs)
        sensor = sensor or scenes.metered_sensor(rng, light, tile_pixels, hardships)
        cover = scenes.drawn(rng, COVER_CHANCES)
        picture, hidden = scenes.covered(rng, sensor.expose(light), tile_pixels, cover)
        hidden = np.maximum.reduce([hidden, *(thing.opacity for thing in things)])
        files.append(scenes.compressed(rng, sensor.read_out(rng, picture), hardships))
        labels.append(lattice(LaidTable(stage, stacks, slabs, [], hidden, False)))
    return Sequence(tuple(files), tuple(labels), view.eye)


def make_littered(seed: int, number: int, held_out: bool = False) -> Sequence:
    """Toys and snacks come and go too, and cover cells as a hand does."""
    return make_sequence(seed, number, held_out, littered=True)


def _things(rng: Rng, stage: Stage) -> tuple[Oddment, ...]:
    """Most lie near the middle of a cell, where they may pass for a piece."""
    view, count = stage.view, int(rng.integers(3, 6))
    cells = np.rint(rng.normal(view.target, 1.8, (count, 2))) + rng.normal(0, 0.14, (count, 2))
    spots = view.project(np.column_stack([cells, np.zeros(count)]))
    return tuple(random_thing(rng, view.shape, at, view.pitch * stage.tile_width) for at in spots)


def _dropped(rng: Rng, laid: Laid, before: Stacks, stacks: Stacks) -> Laid:
    """A tile that lies askew, or a pawn that has fallen over, is still a piece."""
    new = (cell for cell, stack in stacks.items() if len(stack) > len(before.get(cell, ())))
    return {
        cell: [*laid[cell][:-1], [_pushed(laid[cell][-1][0], shift, rng.uniform(-0.8, 0.8))]]
        for cell in new
        if isinstance(stacks[cell][-1], Tile) and rng.random() < DROPPED
        for shift in [rng.uniform(-0.3, 0.3, 2)]
    }


def _played_on(rng: Rng, before: Stacks, target: Array) -> Stacks:
    """A few moves' worth of change near the middle of the picture, legal or not."""
    stacks = {cell: list(stack) for cell, stack in before.items()}
    stacking = any(len(stack) > 1 for stack in before.values())
    beside = {other for cell in before for _, other in cell.neighbours()}
    cells = sorted(before if stacking else {*before, *beside}) or [Cell(*map(round, target))]
    nearness = np.exp(-0.5 * (np.hypot(*(cells - target).T) / 2.2) ** 2) + 1e-6
    nearness *= [3 if isinstance(before.get(c, [None])[-1], Standing) else 1 for c in cells]
    count = min(int(rng.integers(2, 7) if stacking else rng.integers(1, 5)), len(cells))
    for index in rng.choice(len(cells), count, replace=False, p=nearness / nearness.sum()):
        stack = stacks.setdefault(cells[index], [])
        top, luck = stack[-1] if stack else None, rng.random()
        if top is None:
            stack.append(random_tile(rng, blanks=0.4))
        elif isinstance(top, Standing):
            left = top.count - 1 if luck < 0.85 else top.count % 3 + 1
            stack[-1:] = [Standing(left)] * bool(left)
        elif luck < (0.06 if stacking else 0.3):
            stack[-1] = _another(rng, top)
        elif not stacking or (len(stack) > 1 and luck < 0.5):
            stack.pop()
        elif luck < 0.8 or len(stack) > 1:
            stack.append(Standing(pick(rng, [*[1] * 12, 2, 3])))
        else:
            stack.append(random_tile(rng, Colour.WHITE, 0.04))
    return {cell: stack for cell, stack in stacks.items() if stack}


def _another(rng: Rng, tile: Tile) -> Tile:
    turned = tile.turned(int(rng.integers(1, 4)))
    return turned if turned != tile and rng.random() < 0.7 else random_tile(rng)


def _put_down(rng: Rng, stage: Stage, cell: Cell, stacks: Stacks) -> list[list[Slab]]:
    return [stage.place(rng, cell, piece, layer) for layer, piece in enumerate(stacks[cell])]


def _handled(rng: Rng, stage: Stage, laid: Laid, before: Stacks, stacks: Stacks) -> Laid:
    """What stays is mostly left as it lay. A nudge or a drag changes no cell."""
    drag = rng.normal(0, 0.06, 2) * (rng.random() < DRAGGED)
    after: Laid = {}
    for cell, stack in stacks.items():
        after[cell] = fresh = _put_down(rng, stage, cell, stacks)
        shift, turn = drag, 0.0
        if rng.random() < NUDGED:
            shift, turn = drag + rng.normal(0, 0.05, 2), rng.normal(0, 0.07)
        for layer, (was, piece) in enumerate(zip(before.get(cell, ()), stack, strict=False)):
            old = laid[cell][layer]
            if isinstance(was, Standing) and isinstance(piece, Standing):
                # A pawn may be lifted off its stack, or a hand may stand them all up anew.
                if piece.count <= was.count and rng.random() < (0.9 if was == piece else 0.5):
                    fresh[layer] = old[: piece.count]
            elif was == piece:
                fresh[layer] = old
            fresh[layer] = [_pushed(slab, shift, turn) for slab in fresh[layer]]
    return after


def _pushed(slab: Slab, shift: Array, turn: float) -> Slab:
    x, y = slab.at + shift
    return replace(slab, at=(x, y), angle=slab.angle + turn)
