"""A family's habits, several to a film, from pixels to log with nothing told to the referee."""

import numpy as np
import pytest

from benchmarks.boards import RecordingFollower, followed
from benchmarks.habits.catalogue import LISTINGS, crowded_scenes, made, parse_scene
from benchmarks.habits.habit import Habit
from benchmarks.habits.scenes import short_plan, staged
from benchmarks.refereeing import refereed
from benchmarks.scoring import score_games
from models.synthetic import strokes
from tests.rooms import made_clear

RATE = 5
SCENES = [
    ("racks+stock+sway", "print", (800, 600)),
    ("rows+lateheap+cloth", "print", (800, 600)),
    ("roomy+tremble+three", "groove", (640, 480)),
    ("snap+heads+side", "print", (560, 420)),
    ("paper+shade+tries", "print", (480, 360)),
    ("crooked+low+four", "raised", (560, 420)),
    ("map+far+latestock+parent", "print", (560, 420)),
    ("magnets+corner+dim+heap", "print", (640, 480)),
    ("rematch+rushed+sun", "groove", (560, 420)),
    ("lay+heap+sway-maze", "print", (800, 600)),
    ("dark+rows+count-maze", "print", (720, 540)),
    ("low+topple+parent-maze", "groove", (720, 540)),
    ("cartoon+rewind+focus", "print", (640, 480)),
    ("fidget+toy", "print", (640, 480)),
    ("wander+supper-maze", "print", (640, 480)),
    ("sort+mug+dither+wobble", "print", (640, 480)),
    ("point+turn+handful-maze", "print", (720, 540)),
    ("park+cat+swap-maze", "print", (640, 480)),
    ("swing+sleeve+hands", "print", (640, 480)),
    ("build+call", "print", (800, 600)),
    ("droop+pull+stall", "print", (720, 540)),
    ("bump+pad+bands-maze", "print", (640, 480)),
    ("bodies+tv", "print", (640, 480)),
    ("ponder+leaves+dusk-maze", "print", (560, 420)),
    ("careless-maze", "print", (640, 480)),
    ("careless+heads-maze", "groove", (720, 540)),
]


class ClearRoom(Habit):
    """So that a scene is hard for its habits alone."""

    def __init__(self, finish):
        self._finish = finish

    def furnish(self, room):
        return made_clear(room, strokes.petal, self._finish)


def filmed(scene, finish, size, seed=0):
    rng, (game, names) = np.random.default_rng([seed, *scene.encode()]), parse_scene(scene)
    plan, habits = short_plan(rng, game), [ClearRoom(finish), *made(rng, names)]
    return staged(rng, plan, habits, finish, size, RATE)


@pytest.mark.parametrize(("scene", "finish", "size"), SCENES, ids=[each[0] for each in SCENES])
def test_a_scene_is_flawless(scene, finish, size):
    filming = filmed(scene, finish, size)
    found = score_games(refereed(filming.frames()), filming.games)
    assert {str(each) for each in found} == {"flawless"}
    assert {"move", "illegal", "restored"} <= {due.event["type"] for due in filming.due}


def test_no_two_habits_of_a_crowded_scene_settle_the_same_thing():
    for game, names in map(parse_scene, crowded_scenes(np.random.default_rng(0), 200)):
        words = [word for name in names for word in LISTINGS[name].settles.split()]
        assert len(set(names)) == 3 and len(set(words)) == len(words)
        assert all(game in LISTINGS[name].games for name in names)


def test_every_habit_is_in_a_scene():
    filmed_habits = {name for scene, *_ in SCENES for name in parse_scene(scene)[1]}
    assert LISTINGS.keys() - filmed_habits == {"plain"}


def test_kept_boards_are_followed_to_the_same_verdicts():
    filming, follower = filmed("plain", "print", (400, 300)), RecordingFollower()
    live, kept = (
        score_games(events, filming.games)[0]
        for events in (refereed(filming.frames(), follower), followed(follower.calls))
    )
    assert live.flawless and kept.flawless and kept.delays == pytest.approx(live.delays)
