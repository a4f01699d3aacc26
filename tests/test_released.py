"""All that a release offered is still there."""

import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest
from starlette.applications import Starlette
from starlette.routing import Match

from gemji.cli import load_command
from gemji.config.settings import Settings
from gemji.live.snapshot import Snapshot
from gemji.page.app import page_app
from gemji.page.shared_state import Controls, SharedState
from referee.following import Choices
from referee.pieces import Colour, Sides, Tile
from referee.view import Square
from tests import released

RELEASED = json.loads((Path(__file__).parent / "samples" / "released-0.1.0.json").read_text())
SQUARE = "referee.view.Square"
READ = (
    "/ /events /rules /camera /foul /cells/c3 /voice/1 /set-up /set-up/camera /set-up/advice"
    " /games /games.csv /games/1 /games/1/turning-points /games/1/as/gif /games/1/pictures/2"
)
POSTED = "/order /new-game /set-up/corners /set-up/lesson /set-up/settings"


def takes_the_old_calls(now, then):
    """The same names in the same order, none newly needed, and any further ones optional."""
    kept = all(new in (old, f"{old}?") for old, new in zip(then, now, strict=False))
    return kept and len(now) >= len(then) and all(new.endswith("?") for new in now[len(then) :])


def test_a_parameter_that_is_renamed_dropped_or_newly_needed_is_noticed():
    assert takes_the_old_calls(["a?", "b?", "c?"], ["a", "b?"])
    for now in (["a"], ["a", "x?"], ["a", "b"], ["a", "b?", "c"]):
        assert not takes_the_old_calls(now, ["a", "b?"])


@pytest.mark.parametrize("words", RELEASED["commands"])
def test_each_command_keeps_its_options(words):
    name = words.split()[0]
    assert set(RELEASED["commands"][words]) <= set(
        released.options(load_command(name), (name,))[words]
    )


def test_a_square_can_be_read_as_before():
    assert all(hasattr(Square(), field) for field in RELEASED["python"][SQUARE] if field)


@pytest.mark.parametrize("name", [name for name in RELEASED["python"] if name != SQUARE])
def test_each_public_name_keeps_its_members_and_their_parameters(name):
    now = released.described(pkgutil.resolve_name(name))
    for member, parameters in RELEASED["python"][name].items():
        assert member in now
        assert takes_the_old_calls(now[member], parameters), member


def test_each_route_of_the_page_is_still_served():
    guard = page_app(SharedState(lambda: Snapshot(Choices())), Controls(print, Settings, print))
    (app,) = (value for value in vars(guard).values() if isinstance(value, Starlette))

    def is_served(method, path):
        scope = {"type": "http", "method": method, "path": path}
        return any(route.matches(scope)[0] is Match.FULL for route in app.routes)

    assert [path for path in READ.split() if not is_served("GET", path)] == []
    assert [path for path in POSTED.split() if not is_served("POST", path)] == []
    assert not is_served("GET", "/no-such-route")


def test_help_lists_every_command_and_loads_no_heavy_library():
    code = "import sys, gemji.cli; gemji.cli.main(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"gemji.cli", *(each.split()[0] for each in RELEASED["commands"])} <= set(words)
    assert not {"av", "cv2", "numpy", "onnxruntime", "PIL"} & set(words)


def test_a_square_can_still_be_made_from_its_released_fields():
    tile = Tile(Colour.BLACK, Sides.N)
    fields = {
        "tile": tile,
        "number": 1,
        "unread": False,
        "home": 2,
        "blocked": True,
        "owner": 1,
        "pawns": 3,
    }
    fields |= {"fences": Sides.E, "goal": True, "token": True}
    for square in (Square(**fields), Square(*fields.values())):
        assert {name: getattr(square, name) for name in fields} == fields
