"""Through the ASGI app. Callers "from the network" are made up: no socket is opened for them."""

import asyncio
import io
import json
import re
import socket
import stat
import subprocess
import sys
import wave
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import cv2
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from gemji.config import paths
from gemji.config.settings import Settings, Speech, load_settings
from gemji.controls.requests import Action
from gemji.history import step_pictures
from gemji.history.log_writer import LogWriter
from gemji.history.recorder import Recorder
from gemji.live.announcer import Announcer
from gemji.live.loop import Loop
from gemji.live.snapshot import Snapshot
from gemji.page import routes_camera, sse
from gemji.page.app import page_app
from gemji.page.buttons import toolbar
from gemji.page.guard import machine_name
from gemji.page.secret import GUESSES_EACH, GUESSES_IN_ALL, Guesses, load_secret, new_secret
from gemji.page.shared_state import Controls, SharedState
from gemji.page.state import state_json
from referee.commands import Reply
from referee.following import Choices, Follower
from referee.pieces import Board, Cell, Extent
from referee.rules import News
from referee.view import View
from tests.referee.simulated import tile
from tests.scripted import GAME, PICTURE, SECONDS, SOUTH, ScriptedEyes, blank_film, watch
from tests.served import save_record
from vision.frames import Frame

ROOT = Path(__file__).parents[3]
BOX, PHONE = "192.0.2.10", "192.0.2.77"
READS = ["/", "/main.js", "/events", "/camera", "/foul", "/games", "/set-up", "/voice/1", "/none"]


class Box:
    """A loop with its page. Orders are obeyed at once."""

    def __init__(self, game="roots"):
        self.heard = []
        self.secret, self.settings, self.tenths = new_secret(), Settings(), 0
        announcer, recorder = (
            Announcer([self.heard.append], Speech.BRIEF),
            Recorder(LogWriter(paths.games_folder()), 10**6),
        )
        self.eyes = ScriptedEyes()
        self.loop = Loop(lambda *_: self.eyes, Follower(Choices(game)), recorder, announcer)
        self.table = SharedState(self.loop.snapshot)
        announcer.join(self.table.hear)
        self.controls = Controls(self._obey, lambda: self.settings, self._retune)
        self.app = page_app(self.table, self.controls, self.secret)
        self.local = TestClient(self.app, "http://127.0.0.1:8765", client=("127.0.0.1", 1))

    def _obey(self, request):
        answer = Future()
        answer.set_result(self.loop.obey(request, aloud=False))
        self.table.look()
        return answer

    def _retune(self, changes):
        self.settings = replace(self.settings, **changes)
        return ""

    def phone(self, address=PHONE):
        return TestClient(self.app, f"http://{BOX}:8765", client=(address, 1))

    def play(self, seconds):
        while self.tenths < seconds * 10:
            self.loop.step(Frame(PICTURE, self.tenths / 10))
            self.table.look()
            self.tenths += 1
        return state_json(self.table.now)


@pytest.fixture
def box():
    return Box()


@pytest.mark.parametrize(("game", "hints"), [("roots", True), ("maze", True), ("gemmea", False)])
def test_hint_is_offered_only_in_a_game_that_has_hints(game, hints):
    snapshot = Snapshot(Choices(), game=game, view=View(game, {}, 1, ()))
    assert ("Hint" in [button.label for button in toolbar(snapshot)]) is hints


def test_from_the_network_everything_needs_the_code(box):
    box.play(3)
    phone = box.phone()
    assert {phone.get(path).status_code for path in READS} == {401}
    assert phone.post("/order", json={"typed": "undo"}).status_code == 401
    assert phone.get("/camera", headers={"Cookie": f"gemji={box.secret.code}"}).status_code == 401
    assert box.secret.code not in phone.get("/").text
    typed = f"{box.secret.code[:4]} {box.secret.code[4:]}".lower()
    welcome = phone.get("/", params={"code": typed})
    assert (welcome.status_code, str(welcome.url)) == (200, f"http://{BOX}:8765/")
    assert "HttpOnly" in welcome.history[0].headers["set-cookie"]
    assert phone.get("/camera").json()["size"] == [480, 480]
    assert box.phone("192.0.2.78").get(f"/C/{box.secret.code}").status_code == 200


def test_a_page_that_is_not_opened_lets_nobody_in_nor_a_proxy(box):
    assert box.local.get("/games", headers={"X-Forwarded-For": PHONE}).status_code == 401
    box.app = page_app(box.table, box.controls)
    assert box.phone().get(f"/C/{box.secret.code}").status_code == 403


def test_after_five_wrong_codes_even_the_right_one_waits(box):
    phone, friend = box.phone(), box.phone()
    friend.get(f"/C/{box.secret.code}")
    assert [phone.get("/C/WRÖNG").status_code for _ in range(6)] == [401] * 5 + [429]
    assert phone.get(f"/C/{box.secret.code}").status_code == 429
    assert friend.get("/games").status_code == 200


def test_guesses_are_limited_over_all_addresses_and_forgiven_after_a_minute():
    now = [0.0]
    guesses = Guesses(lambda: now[0])
    for number in range(GUESSES_IN_ALL):
        address = f"192.0.2.{number // GUESSES_EACH}"
        assert guesses.allow(address)
        guesses.note_wrong(address)
    now[0] = 59
    assert not guesses.allow(PHONE)
    now[0] = 60
    assert guesses.allow("192.0.2.0")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8765"}, 200),
        ({"Host": "[::1]:8765"}, 200),
        ({"Host": f"{machine_name().upper()}.local."}, 200),
        ({"Origin": "http://127.0.0.1:8765"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Host": "example.com"}, 403),
        ({"Host": "localhost.example.com"}, 403),
        ({"Host": f"{machine_name()}.example.com"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://example.com"}, 403),
        ({"Origin": "http://127.0.0.1:8000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(box, headers, status):
    answer = box.local.get("/games", headers=headers)
    assert answer.status_code == status
    assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/order", {"typed": "x" * 5000}, 413),
        ("/order", {"typed": "quit"}, 400),
        ("/order", {"typed": "\ud800 dance"}, 400),
        ("/order", {"typed": 3}, 400),
        ("/order", [], 400),
        ("/order", {"typed": "undo", "stage": -1}, 409),
        ("/answer", {"reply": ["yes"]}, 400),
        ("/correct", {"name": "a1", "value": "purple"}, 400),
        ("/piece", {"player": 1, "from": "a1", "to": "a" * 99}, 400),
        ("/piece", {"player": 1, "from": "a1", "to": "a2"}, 400),
        ("/names", {"names": "Ana"}, 400),
        ("/new-game", {"game": "maze", "players": 2, "rules": [], "solo": "cruel"}, 400),
        ("/games/none/delete", {}, 404),
        ("/games/%2E%2E/restore", {}, 400),
        ("/box/power", {"do": "shut-down"}, 400),
        ("/box/wifi", {"name": "Home", "password": "short"}, 400),
        ("/set-up/reset", {"kind": "settings"}, 400),
        ("/set-up/settings", {"source": "film.mp4"}, 400),
        ("/set-up/settings", {"keep_film": "yes"}, 400),
        ("/set-up/settings", {"volume": 1.5}, 400),
        ("/new-game", {"game": "maze", "players": 3, "rules": []}, 400),
        ("/new-game", {"game": "chess", "players": 2, "rules": []}, 400),
        ("/set-up/corners", {"pixels": [[1, 1]] * 4, "columns": 5, "rows": 5}, 400),
        ("/set-up/corners", {"pixels": [[1, None], "ab"], "columns": 5, "rows": 5}, 400),
        ("/set-up/lesson", {"do": "sing"}, 400),
        ("/set-up/settings", {"speaker": "wav:said.wav"}, 400),
        ("/set-up/settings", {"display": "png:screens"}, 400),
        ("/set-up/settings", {"page": "network"}, 400),
        ("/set-up/settings", {"volume": 101}, 400),
    ],
)
def test_a_bad_request_gets_a_reason_and_changes_nothing(box, path, body, status):
    before = box.play(2)
    headers = {"Content-Type": "application/json"}
    answer = box.local.post(path, content=json.dumps(body), headers=headers)
    assert answer.status_code == status
    assert re.fullmatch(r"[^a-z][^`/{]+\.", answer.json()["error"])
    assert state_json(box.table.now) == before
    assert [path.name for path in paths.data_folder().iterdir()] == ["games"]


def test_a_plain_form_cannot_give_orders(box):
    assert box.local.post("/order", content='{"typed": "undo"}').status_code == 415


def test_no_request_reaches_a_file_outside_the_games_folder(box, tmp_path):
    outside = save_record("game: roots\nc3 NS", 7).rename(tmp_path / "7-outside.jsonl")
    (paths.games_folder() / "8-link.jsonl").symlink_to(outside)
    own = save_record("game: roots\nc3 NS", 9)
    step_pictures.pictures_folder(own).mkdir()
    step_pictures.picture_path(own, 0.0).symlink_to(outside)
    assert [game["number"] for game in box.local.get("/games").json()] == [9]
    assert box.local.get(f"/games/{own.name}/as/jsonl").text == own.read_text()
    for path in (
        "/games/8-link.jsonl/as/jsonl",
        "/games/..%2F..%2F7-outside.jsonl",
        f"/games/{own.name}/pictures/0",
        "/..%2Fapp.py",
    ):
        assert box.local.get(path).status_code == 404


def test_a_foul_has_its_reason_cells_picture_and_voice(box):
    state = box.play(2.9)
    assert state["view"]["marked"] == [[1, 0], [0, 0]]
    assert state["entries"][-1]["note"] == "A blank side of that tile meets a stroke."
    outlines = {
        tuple(each["at"]): each["corners"] for each in box.local.get("/foul").json()["cells"]
    }
    assert sorted(outlines[1, 0]) == [[255, 225], [255, 255], [285, 225], [285, 255]]
    with wave.open(io.BytesIO(box.local.get(f"/voice/{state['foul']}").content)) as said:
        assert said.getnframes() > 2 * said.getframerate()
    assert box.play(3.5)["foul"] is None


def test_a_refused_correction_says_why(box):
    box.play(2)
    answer = box.local.post("/order", json={"typed": "set a1 purple"})
    assert "'purple' is not a tile" in answer.json()["error"]


def test_of_two_taps_on_one_stage_only_the_first_acts(box):
    tap = {"typed": "undo", "stage": box.play(6.5)["stage"]}
    with ThreadPoolExecutor() as phones:
        answers = list(phones.map(lambda _: box.local.post("/order", json=tap), range(2)))
    assert sorted(answer.status_code for answer in answers) == [200, 409]
    assert [entry["kind"] for entry in state_json(box.table.now)["entries"]].count("undone") == 1


def test_a_question_stands_with_its_answers_and_the_players_name(box):
    box.play(1.9)
    asking = {"question": News("drew", 2), "replies": (Reply.YES, Reply.NO), "names": ("", "Ben")}
    now = replace(box.table.now, snapshot=replace(box.table.snapshot, **asking))
    note = state_json(now)["standing"]["main"]
    assert note["headline"] == "Did Ben draw a tile?"
    assert [button["body"] for button in note["buttons"]] == [{"reply": "yes"}, {"reply": "no"}]


def test_a_game_in_which_nobody_can_move_is_offered_an_end_until_it_ends(box, monkeypatch):
    box.play(1.9)
    monkeypatch.setattr(type(box.table.now.game.position), "deadlocked", True)
    box.local.post("/order", json={"typed": "repeat"})
    (button,) = state_json(box.table.now)["standing"]["main"]["buttons"]
    assert button["label"] == "End as a tie"
    assert box.local.post("/order", json={"typed": button["typed"]}).is_success
    assert state_json(box.table.now)["standing"]["main"]["kicker"] == "Game over"


def test_once_the_table_is_cleared_the_next_step_is_the_first(box):
    laid = dict.fromkeys(deed[:2] for _, deed in GAME)
    box.eyes.script = [*GAME, *((SOUTH, f"{cell} lifted") for cell in laid)]
    assert "Clear the table" in box.play(len(GAME) + 0.9)["standing"]["main"]["detail"]
    cleared = box.play(len(box.eyes.script) + 10)
    assert cleared["standing"]["main"]["headline"] == "Lay the first tile"


def test_a_game_that_is_swept_off_stays_on_the_screens_until_another_is_set_out(box):
    box.eyes.script = GAME[:6]
    played = box.play(7)["view"]
    boards = iter([Board(grid=Extent(Cell(0, 0), 5, 5))])
    box.eyes.see = lambda _: next(boards, None)
    swept = box.play(30)
    assert (swept["view"], swept["swept_off"]) == (None, played)
    assert swept["standing"]["main"]["headline"] == "Put the game back"
    assert box.heard[-1].view == box.loop.snapshot().swept_off
    assert box.heard[-1].screen.caption == "Put them back"
    boards = iter([Board({Cell(column, 9): tile("N") for column in range(7)})])
    assert box.play(31)["swept_off"] is None


def test_a_replay_has_the_latest_names_and_outlives_a_torn_picture(box):
    box.play(1.9)
    box.local.post("/names", json={"names": ["Ana", "Ben"]})
    (picture,) = paths.games_folder().glob("*.pictures/*")
    game = f"/games/{picture.parent.stem}"
    assert box.local.get(game).json()["names"] == ["Ana", "Ben"]
    assert len(box.local.get(f"{game}/shots/1").json()["cells"]) == 25
    for torn in (b"", b"\xff\xd8"):
        picture.write_bytes(torn)
        assert box.local.get(f"{game}/shots/1").json() == {}


@pytest.mark.parametrize("digits", [13, 5000])
def test_a_huge_number_is_not_found(box, digits):
    game = save_record("game: roots\nc3 NS").name
    for path in ("/voice", f"/games/{game}/pictures", f"/games/{game}/shots"):
        assert box.local.get(f"{path}/{'9' * digits}").status_code == 404


def test_a_damaged_game_is_refused_without_its_path(box):
    path = save_record("game: roots\nc3 NS")
    path.write_text(path.read_text().replace("c3 NS", "nonsense"))
    assert box.local.get(f"/games/{path.name}").json()["error"].startswith(f"{path.name}, line 2")


def test_a_game_is_deleted_with_its_pictures_but_not_while_it_is_played(box):
    box.play(1.9)
    (log,) = paths.games_folder().glob("*.jsonl")
    assert box.local.post(f"/games/{log.name}/delete", json={}).status_code == 400
    box.play(SECONDS)
    files = set(paths.games_folder().rglob("*.j*"))
    assert box.local.post(f"/games/{log.name}/delete", json={}).is_success
    assert not any(path.exists() for path in files)
    assert box.local.post(f"/games/{log.name}/restore", json={}).is_success
    assert set(paths.games_folder().rglob("*.j*")) == files
    box.local.post(f"/games/{log.name}/delete", json={})
    page_app(box.table, box.controls)
    assert not list(paths.games_folder().iterdir())


def test_names_are_tidied_and_logged_with_the_game(box):
    names = ["  Zoë\n\u202e<b> ", "x" * 99, "a third"]
    box.local.post("/new-game", json={"game": "roots", "players": 2, "rules": [], "names": names})
    assert box.play(2)["names"] == ["Zoë <b>", "x" * 24]
    assert box.local.get("/games").json()[0]["players"] == ["Zoë <b>", "x" * 24]


def test_settings_are_saved_and_put_into_effect(box):
    assert box.local.post("/set-up/settings", json={"volume": 30, "speech": "full"}).is_success
    assert box.settings == load_settings() == Settings(volume=30, speech=Speech.FULL)


def test_a_lesson_pauses_the_game_and_gives_it_back_whole(box):
    before = box.play(5.5)
    box.local.post("/set-up/lesson", json={"do": "start"})
    during = box.play(5.8)
    assert during["lesson"]["layout"]["title"] == "Layout 1"
    refused = box.local.post("/order", json={"typed": "pause"})
    assert "lesson is under way" in refused.json()["error"]
    box.loop.obey(Action.STOP_TEACHING)
    assert box.play(5.9)["view"]["paused"]
    box.local.post("/order", json={"typed": "pause"})
    after = box.play(SECONDS)["entries"]
    assert after[: len(before["entries"])] == before["entries"]
    assert [entry["text"] for entry in after[3:] if entry["kind"] != "move"] == ["Player 1 wins"]


def test_no_frame_is_encoded_for_nobody_and_one_serves_all(box, monkeypatch):
    encoded, encode = [], cv2.imencode
    monkeypatch.setattr(cv2, "imencode", lambda *given: encoded.append(1) or encode(*given))
    monkeypatch.setattr(routes_camera, "time", type("Stopped", (), {"monotonic": lambda: 9}))
    box.play(0.9)
    assert not encoded
    assert box.local.get("/camera").json() == box.local.get("/camera").json()
    assert len(encoded) == 1


async def silent():
    await asyncio.Event().wait()


def keeping(messages):
    async def send(message):
        messages.append(message)

    return send


def viewer(name=""):
    return {"type": "http", "query_string": f"viewer={name}".encode()}


def test_stalled_viewers_hold_up_no_verdict_are_limited_and_lose_their_places(box, monkeypatch):
    updates, refused, latest = sse.Updates(box.table, state_json, lambda: 0), [], []

    async def stalled(message):
        if message["type"] == "http.response.body":
            await silent()

    async def crowd():
        sends = [keeping(latest), *[stalled] * (sse.MOST_VIEWERS - 1)]
        keen, *slow = (asyncio.create_task(updates(viewer(), silent, send)) for send in sends)
        await asyncio.sleep(0)
        await updates(viewer(), silent, keeping(refused))
        assert box.play(SECONDS)["view"]["result"] == {"winner": 1}
        await asyncio.gather(*slow)
        assert len(box.table.viewers) == 1
        box.table.close()
        await keen

    monkeypatch.setattr(sse, "STALLED_SECONDS", 0.05)
    asyncio.run(crowd())
    assert refused[0]["status"] == 503
    states = [m["body"] for m in latest[1:] if m["body"].startswith(b"data: ")]
    assert json.loads(states[-1][6:])["view"]["result"] == {"winner": 1}


def test_viewers_whose_network_takes_the_data_but_who_never_read_give_way_after_20_s(box):
    now = [0.0]
    updates = sse.Updates(box.table, state_json, lambda: now[0])
    receipts = TestClient(Starlette(routes=updates.routes()))

    async def join(name):
        heard = []
        task = asyncio.create_task(updates(viewer(name), silent, keeping(heard)))
        while not heard:
            await asyncio.sleep(0)
        return heard[0]["status"], task

    async def crowd():
        _, reader = await join("reader")
        idle = [(await join(f"idle {n}"))[1] for n in range(sse.MOST_VIEWERS - 1)]
        now[0] = 19
        assert (await join("early"))[0] == 503
        receipts.post("/events/receipt", json={"viewer": "reader"})
        now[0] = 20
        late = [await join(f"late {n}") for n in range(sse.MOST_VIEWERS)]
        assert [status for status, _ in late] == [200] * len(idle) + [503]
        await asyncio.gather(*idle)
        assert not reader.done()

    asyncio.run(crowd())


def test_the_code_is_private_lasts_and_a_newer_file_is_left_alone(capsys):
    path = paths.data_folder() / "page.json"
    assert load_secret() == load_secret()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.write_bytes((ROOT / "tests/samples/page-1.json").read_bytes())
    assert load_secret().code == "K7N2PQ4X"
    path.write_text('{"format": 2}')
    assert load_secret() != load_secret()
    assert "format 2" in capsys.readouterr().err
    assert path.read_text() == '{"format": 2}'


def test_a_port_in_use_is_a_warning(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        watch(blank_film(tmp_path / "f.avi", 0.5), batch=False, page_port=port)
    said = capsys.readouterr()
    assert f"No page on port {port}: address already in use" in said.err
    assert "The referee is ready" in said.out


def test_a_batch_imports_nothing_of_the_page(tmp_path):
    film = blank_film(tmp_path / "f.avi", 0.3)
    script = (
        "import sys; from gemji.cli import main\n"
        "status = main(['watch', sys.argv[1], '--batch', '--port', '0'])\n"
        "page = {'gemji.page', 'starlette', 'uvicorn', 'segno', 'ifaddr'} & sys.modules.keys()\n"
        "print(status, sorted(page))"
    )
    ran = subprocess.run([sys.executable, "-c", script, film], capture_output=True, text=True)
    assert ran.stdout.endswith("0 []\n")
