"""A well-lit table with plain printed tiles, for tests that are not about hard pictures."""

from dataclasses import replace

import numpy as np

from models.synthetic import strokes, tables
from models.synthetic.designs import RELIEF_FINISHES, random_design
from models.synthetic.light import Lamp
from models.synthetic.rooms import random_room
from models.synthetic.sensor import Sensor
from models.synthetic.view import direction
from referee.pieces import Colour

BLACK, WHITE = np.full(3, 40.0), np.full(3, 225.0)


def clear_room(cells, size=(480, 360), seed=0, printed=None, family=strokes.bar):
    rng = np.random.default_rng(seed)
    room = random_room(rng, size, cells, "print", printed=printed, most_tilt=20)
    return rng, made_clear(room, family)


def made_clear(room, family=strokes.bar, finish="print"):
    design = random_design(np.random.default_rng(1), family, finish)
    inks = {Colour.BLACK: WHITE, Colour.WHITE: BLACK}
    bodies = {Colour.BLACK: BLACK, Colour.WHITE: WHITE}
    design = replace(
        design,
        bodies=bodies,
        inks=bodies if finish in RELIEF_FINISHES else inks,
        ornament=design.ornament * 0,
        thickness=0.2,
        edge=None,
        bends_round=False,
    )
    lamp = Lamp(direction(0.8, 1.0), 40, np.ones(3), 0.2)
    lighting = replace(room.stage.lighting, lamps=(lamp,), ambient=np.full(3, 0.7), roughness=0.3)
    top = tables.wood(np.random.default_rng(4), room.stage.view.shape, room.stage.view.pitch)
    stage = replace(room.stage, design=design, lighting=lighting, top=top)
    return replace(
        room, stage=stage, sensor=Sensor(np.ones(3), 0.002, 0.5, 2.2, 0.6, 1.5, 1.2, 0.2)
    )
