"""Through the ASGI app. Callers "from the network" are made up: no socket is opened for them."""

import json
from dataclasses import replace

import pytest
from starlette.testclient import TestClient

from gemji.config import paths
from gemji.config.settings import Settings
from gemji.live.snapshot import Snapshot
from gemji.page import routes_camera
from gemji.page.app import page_app
from gemji.page.secret import GUESSES_EACH, new_secret
from gemji.page.shared_state import Controls, SharedState
from gemji.wording.announcements import Announcement, Invitation
from gemji.wording.updates import Update
from referee.following import Choices
from tests.scripted import PICTURE


class Table:
    def __init__(self):
        self.secret, self.settings, self.requests = new_secret(), Settings(), []
        self.state = SharedState(lambda: Snapshot(Choices(), PICTURE))
        controls = Controls(self.requests.append, lambda: self.settings, self.requests.append)
        invitation = Invitation("192.0.2.10", self.secret.code)
        self.app = page_app(self.state, controls, self.secret, lambda: invitation)
        self.owner = TestClient(self.app, "http://127.0.0.1", client=("127.0.0.1", 1))
        self.spectator = TestClient(self.app, "http://192.0.2.10", client=("192.0.2.77", 1))
        self.spectator.get("/", params=self.owner.get("/spectators").json()["invitation"])


@pytest.fixture
def table():
    return Table()


def test_the_second_code_reaches_none_of_the_players_routes(table):
    assert "/tv.js" in table.spectator.get("/").text
    shared = ("/tv", ".js", ".css", ".svg")
    routes = [each for each in table.app._app.routes if each.path != "/"]
    routes = [each for each in routes if not each.path.endswith(shared)]
    assert {"/order", "/camera", "/set-up", "/spectators"} <= {each.path for each in routes}
    for route in routes:
        method = "GET" if "GET" in route.methods else "POST"
        answer = table.spectator.request(method, route.path, json={"typed": "undo"})
        assert answer.status_code == 404, route.path
    assert table.requests == []
    assert not paths.data_file("paired").exists()


def test_the_picture_is_shown_only_once_the_owner_allows_it(monkeypatch):
    monkeypatch.setattr(routes_camera, "PICTURE_SECONDS", 0)
    table = Table()
    assert table.spectator.get("/tv/camera").json() == {}
    table.settings = replace(table.settings, spectators_see_camera=True)
    assert table.spectator.get("/tv/camera").json()["size"] == [480, 480]


def test_nothing_that_the_box_says_reaches_a_spectator(table):
    table.state.hear(Update(0, Announcement((f"The code is {table.secret.code}.",)), None))
    table.state.close()
    sent = table.spectator.get("/tv/events").text
    assert json.loads(sent.removeprefix("data: "))["note"]["headline"] == "Begin any game"
    assert table.secret.code not in sent
    assert table.secret.code in table.owner.get("/events").text


def test_a_spectator_may_give_the_players_code_but_has_no_more_guesses(table):
    table.spectator.get(f"/C/{table.secret.code}")
    assert "/main.js" in table.spectator.get("/").text
    guesser = Table().spectator
    answers = [guesser.get("/C/WRONG").status_code for _ in range(GUESSES_EACH + 1)]
    assert answers == [401] * GUESSES_EACH + [429]
