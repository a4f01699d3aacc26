"""Whole generated games, from pixels to log, with nothing told to the referee."""

import pytest

from benchmarks.filming import TROUBLES, Filming, framed_cells
from benchmarks.refereeing import refereed
from benchmarks.scoring import score
from benchmarks.scripts import CALM, Mishaps, maze_script, roots_script
from models.synthetic import strokes
from models.synthetic.film import Shoot
from referee.following import Choices, Follower
from tests.rooms import clear_room
from vision.frames import Frame

FOULS = Mishaps(fouls=0.25, draws=0.15, take_backs=0.05, disturbances=0.08)


def filmed(script, size, troubles=()):
    cells, printed = framed_cells(script)
    rng, room = clear_room(cells, size, printed=printed, family=strokes.arrow)
    return Filming(script, room, rng, rate=5, troubles=troubles)


@pytest.mark.parametrize(
    ("script", "size", "troubles"),
    [
        (roots_script(1, mishaps=FOULS), (480, 360), TROUBLES[:6]),
        (roots_script(2, free=True, mishaps=FOULS), (480, 360), TROUBLES[6:]),
        (roots_script(3, players=4), (480, 360), ()),
        (maze_script(1), (640, 480), ("knock", "hover", "rest")),
    ],
    ids=["roots on a grid", "roots on a bare table", "roots for four", "maze"],
)
def test_a_game_is_flawless_at_five_frames_a_second(script, size, troubles):
    filming = filmed(script, size, troubles)
    events = refereed(filming.frames(), Follower(Choices(players=script.setup.players)))
    found = score(events, filming.due)
    assert (found.missed, found.extra) == ((), ())
    assert {"move", "illegal", "restored", "result"} <= {event["type"] for event in events}


def test_laying_out_a_map_and_clearing_the_table_are_not_moves():
    maze, roots = maze_script(2, CALM), roots_script(2, free=True, mishaps=CALM)
    rng, room = clear_room((7, 7), (560, 420), family=strokes.arrow)
    shoot = Shoot(rng, room.stage, room.sensor, rate=5)
    players = [shoot.seat((0, -1)), shoot.seat((0, 1))]
    flat = [(cell, pile[:1]) for cell, pile in maze.piles.items()]
    laying = [(1, dict(flat[:count])) for count in (1, 2, 3, 5, 9, 16, 24, 35, 46, 49)]
    walls = [(action.player, action.piles) for action in maze.actions[:2]]
    clearing = [(1, dict(flat[:count])) for count in (30, 9, 0)]
    tiles = [(action.player, action.piles) for action in roots.actions[:2]]

    def pictures():
        yield from shoot.wait(1)
        before = {}
        for player, piles in (*laying, (1, maze.piles), *walls, *clearing, *tiles):
            cells = [c for c in before | piles if before.get(c) != piles.get(c)]
            yield from shoot.reach(players[player - 1], cells[-1:], before := piles)
            yield from shoot.wait(2 if piles else 8)

    events = refereed(Frame(picture, shoot.seconds) for picture in pictures())
    start = max(index for index, event in enumerate(events) if event.get("game") == "maze")
    told = [
        event.get("game") or event["type"]
        for event in events
        if event["type"] in ("game", "move", "illegal")
    ]
    assert "illegal" not in told and told[told.index("maze") :] == [
        "maze",
        "move",
        "move",
        "roots",
        "move",
        "move",
    ]
    assert [e["move"] for e in events[start:] if e["type"] == "move"][:2] == [
        e["move"] for e in maze.events[:2]
    ]
