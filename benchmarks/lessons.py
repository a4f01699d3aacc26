"""What a lesson does for three sets that the shipped reader gets badly wrong."""

import time
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from benchmarks.stills import mark, random_stacks
from models.synthetic.designs import Design
from models.synthetic.paint import Array, Rng, disc, line
from models.synthetic.rooms import Room, random_room
from models.synthetic.strokes import MASK_PIXELS
from referee.pieces import Colour
from vision.lesson.layouts import LAYOUTS, find_layout
from vision.lesson.model import Lesson
from vision.lesson.training import Outcome, teach
from vision.still import read_picture

BOARDS = 24
SIZE = (800, 600)


def _mask() -> Array:
    return np.zeros((MASK_PIXELS, MASK_PIXELS), np.uint8)


def slanting_dots(design: Design) -> Design:
    """Three dots that run toward the right-hand end of a side, and not its middle."""
    stroke = _mask()
    for step in range(3):
        disc(stroke, (76 + 13 * step, 46 - 15 * step), 6, 255)
    return replace(design, stroke=stroke)


def red_and_yellow(design: Design) -> Design:
    red, yellow = np.array([45, 40, 190], np.float32), np.array([50, 205, 235], np.float32)
    return replace(
        design,
        bodies={Colour.BLACK: red, Colour.WHITE: yellow},
        inks={Colour.BLACK: yellow, Colour.WHITE: red},
    )


def beads_on_stalks(design: Design) -> Design:
    """Every side has a thin stalk, and a stroke is a bead on one."""
    stroke, stalk = _mask(), _mask()
    disc(stroke, (63.5, 24), 13, 255)
    line(stalk, [(63.5, 14), (63.5, 46)], 255, 7)
    stalks = np.max([np.rot90(stalk, turns) for turns in range(4)], axis=0)
    return replace(design, stroke=stroke, ornament=stalks)


ODD_SETS: tuple[Callable[[Design], Design], ...] = (slanting_dots, red_and_yellow, beads_on_stalks)


def with_odd_set(room: Room, odd: Callable[[Design], Design]) -> Room:
    plain = replace(
        room.stage.design, logo=_mask(), hub=_mask(), ornament=_mask(), bends_round=False
    )
    bodies = plain.bodies
    plain = replace(
        plain, inks={Colour.BLACK: bodies[Colour.WHITE], Colour.WHITE: bodies[Colour.BLACK]}
    )
    return replace(room, stage=replace(room.stage, design=odd(plain)))


def lesson_in(rng: Rng, room: Room) -> Outcome:
    examples = []
    for layout in LAYOUTS:
        picture = room.photograph(
            rng, {cell.shifted(0, 1): [tile] for cell, tile in layout.items()}
        )
        example = find_layout(picture, layout)
        if example is None:
            raise LookupError("a layout of the lesson was not found")
        examples.append(example)
    return teach(examples)


def share_right(
    rng: Rng, room: Room, lessons: list[Lesson | None], boards: int
) -> tuple[int, list[float]]:
    """The tiles on new boards, and the share of them read right with each lesson."""
    tiles, missed = 0, np.zeros(len(lessons))
    for _ in range(boards):
        stacks = random_stacks(rng, 5, 5)
        picture = room.photograph(rng, stacks)
        marks = [mark(read_picture(picture, lesson=lesson), room, stacks) for lesson in lessons]
        tiles, missed = tiles + len(stacks), missed + [each.wrong + each.unknown for each in marks]
    return tiles, np.maximum(0, 1 - missed / tiles).tolist()


def main() -> None:
    cv2.setNumThreads(1)
    for number, odd in enumerate(ODD_SETS):
        rng = np.random.default_rng([7, number])
        room = with_odd_set(random_room(rng, SIZE, (5, 5), "print", held_out=False), odd)
        began = time.process_time()
        outcome = lesson_in(rng, room)
        seconds = time.process_time() - began
        tiles, (before, after) = share_right(rng, room, [None, outcome.lesson], BOARDS)
        print(
            f"{odd.__name__}: its own check {outcome.before:.0%} to {outcome.after:.0%}, "
            f"in {seconds:.1f} s; {tiles} tiles on new boards {before:.1%} to {after:.1%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
