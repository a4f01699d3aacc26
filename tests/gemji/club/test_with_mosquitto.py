"""Against a real Mosquitto, which each test starts on loopback."""

import json
import shutil
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, closing, contextmanager, nullcontext

import pytest

from benchmarks.club_night import HOST, MOSQUITTO, ClubProcess, Mosquitto, wait_until
from gemji.cli import main
from gemji.config import paths
from gemji.config.settings import PageAccess, Settings
from gemji.live import run
from gemji.live.options import WatchOptions
from gemji.mqtt.broker import find_broker
from gemji.mqtt.connection import Connection
from gemji.mqtt.publisher import Publisher
from referee.following import Choices
from tests.scripted import SECONDS, ScriptedEyes, blank_film, watch

pytestmark = pytest.mark.skipif(
    not (MOSQUITTO and shutil.which("openssl")), reason="it needs Mosquitto and OpenSSL"
)
PASSWORD = "s3cret/#@word"
NEW_CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    f" -subj /CN=broker -addext subjectAltName=IP:{HOST} -keyout key.pem -out ca.pem"
)
SEATS = {"Café 1": ("Ann", "Bo"), "Table 2": ("ann", "Cy"), "Table 10": ("Bo", "Cy")}


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def mosquitto(tmp_path, opened):
    """With a login and TLS. Its `url` and `ca` get in."""
    subprocess.run(NEW_CERTIFICATE.split(), cwd=tmp_path, check=True, capture_output=True)
    logins, ca = tmp_path / "logins", tmp_path / "ca.pem"
    subprocess.run(["mosquitto_passwd", "-c", "-b", logins, "club", PASSWORD], check=True)
    secured = f"password_file {logins}", f"certfile {ca}", f"keyfile {tmp_path / 'key.pem'}"
    server = Mosquitto(tmp_path / "broker", *secured)
    opened.callback(server.kill)
    server.url, server.ca = f"mqtts://club:{PASSWORD}@{HOST}:{server.port}", str(ca)
    return server


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return blank_film(tmp_path_factory.mktemp("film") / "blank.avi")


class Listener:
    """Hears all that goes through the broker."""

    def __init__(self, mosquitto, opened):
        self.heard = []
        self.link = Connection(find_broker(mosquitto.url, mosquitto.ca), "listener", ["#"], self)
        opened.enter_context(closing(self.link)).open()
        wait_until(lambda: self.on("ready"))

    def link_changed(self, is_up):
        self.link.mention("ready", "1")

    def received(self, topic, payload):
        self.heard.append((topic, payload.decode()))

    def on(self, wanted):
        return [payload for topic, payload in self.heard if topic == wanted]


class Hall:
    """Three whole referees, whose films run as far as the test lets them."""

    def __init__(self, folder, film, mosquitto, monkeypatch):
        self._until, self._reached, self._closing = 0, {}, False
        self._logs = [folder / f"{name}.jsonl" for name in SEATS]
        monkeypatch.setattr(run, "_sights", self._sights)
        monkeypatch.setattr(run, "_quitting_on_sigterm", nullcontext)
        self._threads = []
        for (table, names), log in zip(SEATS.items(), self._logs, strict=True):
            link = {"mqtt": mosquitto.url, "mqtt_ca": mosquitto.ca, "table": table}
            settings = Settings(str(film), speaker="none", page=PageAccess.NONE, **link)
            options = WatchOptions(settings, Choices("roots", names=names), log, batch=True)
            arguments = options, lambda *_: ScriptedEyes()
            self._threads.append(threading.Thread(target=run.referee_table, args=arguments))
            self._threads[-1].start()

    @contextmanager
    def _sights(self, source, batch):
        def frames():
            for frame in source:
                self._reached[source] = frame.seconds
                while frame.seconds >= self._until and not self._closing:
                    time.sleep(0.1)
                yield frame

        with source:
            yield frames()

    def play(self, until):
        self._until = until
        wait_until(lambda: sum(at >= until for at in self._reached.values()) == len(SEATS))

    def logs(self):
        return sorted(log.read_text() for log in self._logs)

    def close(self):
        self._closing = True
        for thread in self._threads:
            thread.join()


def test_three_games_reach_the_club_through_restarts_of_the_broker_and_of_the_club(
    tmp_path, film, mosquitto, opened, monkeypatch, capsys
):
    club = ClubProcess(tmp_path / "club", "--mqtt", mosquitto.url, "--mqtt-ca", mosquitto.ca)
    opened.callback(club.kill)
    hall = opened.enter_context(closing(Hall(tmp_path, film, mosquitto, monkeypatch)))

    def shows(**wanted):
        wait_until(lambda: [{k: t[k] for k in wanted} for t in club.get("/tables")] == [wanted] * 3)

    hall.play(2.9)
    shows(game="roots", moves=1, foul=True, winner=None, alive=True)
    mosquitto.kill()
    shows(alive=False)
    hall.play(8.5)
    mosquitto.start()
    shows(moves=6, foul=False, alive=True)
    club.kill()
    hall.play(SECONDS - 1)
    mosquitto.kill()
    club.start()
    shows(moves=6, alive=False)
    mosquitto.start()
    shows(moves=13, winner=1, alive=True)
    hall.close()
    shows(winner=1, alive=False)

    assert club.copies() == hall.logs()
    assert [each["table"] for each in club.get("/tables")] == list(SEATS)
    counted = [("ann", 2, 2), ("bo", 2, 1), ("cy", 2, 0)]
    told = club.output.read_text() + "".join(capsys.readouterr())
    monkeypatch.setenv("GEMJI_HOME", str(club.folder))
    assert main(["standings", "--club", "--json"]) == 0
    printed = map(json.loads, capsys.readouterr().out.splitlines())
    for rows in (club.get("/screen")["standings"], printed):
        assert [(row["name"].lower(), row["games"], row["wins"]) for row in rows] == counted
    assert "answers again" in told and "Dropped" not in told and "s3cret" not in told
    club.process.terminate()
    assert club.process.wait() == 0


def test_a_table_publishes_each_line_and_its_state_and_nothing_else(
    tmp_path, film, mosquitto, opened
):
    listener, log = Listener(mosquitto, opened), tmp_path / "log.jsonl"
    link = {"mqtt": mosquitto.url, "mqtt_ca": mosquitto.ca, "table": "one"}
    watch(film, log, clock="5+3", **link)
    lines = log.read_text().splitlines()
    wait_until(lambda: len(listener.on("gemji/one/events")) >= len(lines))
    assert listener.on("gemji/one/events") == lines
    wait_until(lambda: "offline" in listener.on("gemji/one/alive"))
    listener.link.close()
    retained = dict(Listener(mosquitto, opened).heard)
    state = json.loads(retained.pop("gemji/one/state"))
    assert (state["game"], state["finished"], state["winner"]) == ("roots", True, 1)
    whole_log = {f"gemji/one/games/{state['id']}": log.read_text()}
    assert retained == {"ready": "1", "gemji/one/alive": "offline", **whole_log}


def test_a_game_played_with_no_broker_waits_on_disk_until_the_club_has_it(
    tmp_path, film, mosquitto, opened
):
    mosquitto.kill()
    outbox, log = paths.data_folder() / "outbox", tmp_path / "log.jsonl"
    watch(film, log, mqtt=mosquitto.url, mqtt_ca=mosquitto.ca, table="one")
    assert [path.read_text() for path in outbox.iterdir()] == [log.read_text()]
    mosquitto.start()
    listener, broker = Listener(mosquitto, opened), find_broker(mosquitto.url, mosquitto.ca)
    opened.enter_context(closing(Publisher(broker, "one", outbox)))
    wait_until(lambda: log.read_text() in dict(listener.heard).values())
    topic = next(topic for topic, payload in listener.heard if payload == log.read_text())
    lines = log.read_text().count("\n")
    listener.link.mention(topic.replace("games", "receipts"), str(lines - 1))
    listener.link.mention("gemji/roll-call", "1")
    wait_until(lambda: listener.on(topic) == [log.read_text()] * 2)
    listener.link.mention(topic.replace("games", "receipts"), str(lines))
    wait_until(lambda: listener.on(topic)[-1] == "")
    assert not list(outbox.iterdir())


def test_the_broker_tells_of_a_table_that_dies(tmp_path, mosquitto, opened):
    listener = Listener(mosquitto, opened)
    table = Publisher(find_broker(mosquitto.url, mosquitto.ca), "one", tmp_path)
    opened.callback(table.close)
    wait_until(lambda: listener.on("gemji/one/alive"))
    table._connection._client.socket().shutdown(socket.SHUT_RDWR)
    wait_until(lambda: listener.on("gemji/one/alive") == ["online", "offline", "online"])


@pytest.mark.parametrize(
    ("login", "trusted", "cause"),
    [("club:wr0ng", True, "Check the login"), (f"club:{PASSWORD}", False, "is not trusted")],
    ids=["password", "certificate"],
)
def test_a_wrong_login_or_an_unknown_certificate_gets_one_line(
    tmp_path, mosquitto, capsys, login, trusted, cause
):
    url = f"mqtts://{login}@{HOST}:{mosquitto.port}"
    table, told = (
        Publisher(find_broker(url, mosquitto.ca if trusted else "auto"), "a", tmp_path),
        [],
    )
    wait_until(lambda: told.extend(capsys.readouterr().err.splitlines()) or told)
    table.close()
    (line,) = told + capsys.readouterr().err.splitlines()
    assert cause in line and login.partition(":")[2] not in line
