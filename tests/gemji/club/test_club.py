"""The club, given its messages by hand. Callers "from the network" are made up."""

import itertools
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from gemji.club import tables
from gemji.club.app import club_app
from gemji.club.round_robin import pairings
from gemji.club.service import Club
from gemji.errors import BadInput
from gemji.history.log_format import as_text
from gemji.mqtt.broker import Broker, find_broker
from gemji.mqtt.topics import game_id
from gemji.page.secret import new_secret

SAMPLES = Path(__file__).parents[2] / "samples"
GAME = [json.loads(line) for line in (SAMPLES / "log-1.jsonl").read_text().splitlines()]
ID = game_id("one", GAME[0])


class Hall:
    def __init__(self, folder):
        self.folder, self.secret = folder, new_secret()
        self.club = Club(Broker("never.opened.invalid", 1), folder)
        self.app = club_app(self.club, folder, self.secret, lambda: None)
        self.owner = TestClient(self.app, "http://127.0.0.1", client=("127.0.0.1", 1))

    def send(self, events, table="one"):
        topic = f"gemji/{table}/games/{game_id(table, events[0])}"
        self.club.received(topic, as_text(events).encode())

    def play(self, first, second):
        """The first wins."""
        self.send([GAME[0] | {"names": [first, second], "t": len(self.copies())}, *GAME[1:]])

    def copies(self):
        return [path.read_text() for path in sorted(self.folder.rglob("*.jsonl"))]

    def screen(self, **query):
        return self.owner.get("/screen", params=query).json()


@pytest.fixture
def hall(tmp_path):
    return Hall(tmp_path)


def test_copies_that_come_twice_or_late_lose_and_double_nothing(hall):
    for lines in (3, 3, 9, 5, len(GAME), 9, len(GAME)):
        hall.send(GAME[:lines])
    assert hall.copies() == [as_text(GAME)]
    (table,) = hall.owner.get("/tables").json()
    assert (table["table"], table["game"], table["moves"], table["winner"]) == (
        "one",
        "roots",
        13,
        1,
    )


def test_plain_lines_are_enough_and_a_doubled_one_counts_once(hall):
    for event in (*GAME[:6], *GAME[4:]):
        hall.club.received("gemji/one/events", json.dumps(event).encode())
    assert hall.copies() == [as_text(GAME)]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_game_on_the_screen_is_the_one_that_the_state_names(hall, order):
    state = json.loads((SAMPLES / "table-state-1.json").read_text())
    newer = [GAME[0] | {"t": 99}, GAME[1]]
    state["id"] = game_id("one", newer[0])
    messages = (
        lambda: hall.send(GAME),
        lambda: hall.send(newer),
        lambda: hall.club.received("gemji/one/state", json.dumps(state).encode()),
    )
    for index in order:
        messages[index]()
    assert [table["moves"] for table in hall.club.summaries()] == [1]


def with_line(**event):
    return as_text([*GAME[:5], GAME[5], event]).encode()


BAD = {
    "huge": (f"one/games/{ID}", as_text(GAME).encode() + b" " * 500_000),
    "binary": ("one/events", b"\xff\xd8\xff\xe0"),
    "deep": ("one/state", b"[" * 100_000),
    "a list": ("two/events", b"[1]"),
    "no game": ("two/events", b'{"type": "move", "player": 1, "move": "a1 N"}'),
    "unknown game": ("two/events", b'{"type": "game", "format": 1, "game": "\\u001b[2Jchess"}'),
    "newer log": ("two/events", b'{"type": "game", "format": 2, "game": "roots"}'),
    "newer state": ("one/state", b'{"format": 2}'),
    "alive": ("two/alive", b"maybe"),
    "long name": ("x" * 5000 + "/alive", b"online"),
    "another table's game": (f"two/games/{ID}", as_text(GAME).encode()),
    "a path": ("one/games/..", as_text(GAME).encode()),
    "two games": (f"one/games/{ID}", as_text(GAME * 2).encode()),
    "no move": (f"one/games/{ID}", with_line(type="move", player=2, move="<b>" * 999)),
    "false result": (f"one/games/{ID}", with_line(type="result", winner=2)),
    "far foul": (f"one/games/{ID}", with_line(type="illegal", cells=[[1e99, 0]])),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_message_is_dropped_with_one_line_and_the_game_goes_on(hall, capsys, kind):
    hall.send(GAME[:5])
    before, (topic, payload) = (hall.club.summaries(), hall.copies()), BAD[kind]
    hall.club.received(f"gemji/{topic}", payload)
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("gemji: Dropped") and line.isprintable() and len(line) < 400
    assert (hall.club.summaries(), hall.copies()) == before
    hall.send(GAME)
    assert hall.copies() == [as_text(GAME)]
    assert hall.screen()["changed"][0]["moves"] == 13


def test_there_is_a_limit_to_the_tables(hall, capsys):
    for number in range(tables.MOST_TABLES + 1):
        hall.club.received(f"gemji/{number}/alive", b"online")
    assert len(hall.club.summaries()) == tables.MOST_TABLES
    assert capsys.readouterr().err.count("\n") == 1


def test_a_screen_is_sent_what_has_changed_and_everything_after_a_restart(hall, tmp_path):
    hall.send(GAME[:2], "one")
    hall.send(GAME[:2], "two")
    first = hall.screen()
    hall.send(GAME, "two")
    for club, expected in ((hall, ["two"]), (Hall(tmp_path), ["one", "two"])):
        changed = club.screen(run=first["run"], since=first["serial"])["changed"]
        assert [table["table"] for table in changed] == expected


@pytest.mark.parametrize("count", range(2, 12))
def test_everyone_meets_everyone_once_and_begins_half_of_the_games(count):
    players = [f"P{number}" for number in range(count)]
    rounds = pairings(players)
    pairs = [pair for each in rounds for pair in each]
    assert sorted(map(sorted, pairs)) == sorted(map(sorted, itertools.combinations(players, 2)))
    assert all(len({*itertools.chain(*each)}) == count // 2 * 2 for each in rounds)
    begun = Counter(first for first, _ in pairs)
    assert all(abs(2 * begun[player] - (count - 1)) <= 1 for player in players)


def test_a_round_robin_takes_its_results_from_the_games_since_it_was_paired(hall, tmp_path):
    hall.play("Cy", "Bo")
    assert hall.owner.post("/round-robin", json={"players": ["Ann", "ANN"]}).status_code == 400
    hall.owner.post("/round-robin", json={"players": ["Ann", " Bo", "Cy", ""]})
    assert (tmp_path / "round-robin.json").read_text() == (
        SAMPLES / "round-robin-1.json"
    ).read_text()
    assert hall.screen()["round_robin"]["current"] == 0
    hall.play("bo", "CY")
    hall.play("Cy", "Bo")
    paired = Hall(tmp_path).screen()["round_robin"]
    assert paired["rounds"][0] == {
        "games": [{"names": ["Bo", "Cy"], "score": [1, 0]}],
        "sits_out": "Ann",
    }
    assert (paired["current"], paired["points"][0]) == (1, ["Bo", 1])
    hall.owner.post("/round-robin", json={"players": []})
    assert hall.screen()["round_robin"] is None
    shutil.copy(SAMPLES / "round-robin-1.json", tmp_path / "round-robin.json")
    assert Hall(tmp_path).screen()["round_robin"] == paired


def test_the_club_has_a_tables_guards_and_its_spectators_change_nothing(hall):
    phone = TestClient(hall.app, "http://192.0.2.10", client=("192.0.2.77", 1))
    reads = ("/", "/tables", "/screen", "/standings", "/club.js")
    assert {phone.get(path).status_code for path in reads} == {401}
    assert hall.owner.get("/tables", headers={"Host": "other.example"}).status_code == 403
    foreign = {"Origin": "http://other.example"}
    assert hall.owner.post("/round-robin", json={"players": []}, headers=foreign).status_code == 403
    phone.get(f"/C/{hall.secret.for_spectators().code}")
    assert {phone.get(path).status_code for path in reads} == {200}
    assert "default-src 'self'" in phone.get("/").headers["content-security-policy"]
    changes = ("/round-robin", "/standings/merge", "/standings/split")
    assert {phone.post(path, json={"players": []}).status_code for path in changes} == {404}


def test_a_password_may_hold_anything_and_is_never_repeated(monkeypatch):
    broker = find_broker(" MQTT://ann:p@ss:/#%41@pi.local/ ")
    assert broker == Broker("pi.local", 1883, None, "ann", "p@ss:/#A")
    assert "p@ss" not in f"{broker} {broker!r}"
    monkeypatch.setenv("GEMJI_MQTT_PASSWORD", "hidden")
    assert find_broker("ann@[::1]:1884") == Broker("::1", 1884, None, "ann", "hidden")
    for wrong in ("http://a:hidden@pi", "mqtt://a:hidden", "mqtt://a:hidden@pi:99999", "a..b"):
        with pytest.raises(BadInput, match="not a broker's address") as refusal:
            find_broker(wrong)
        assert "hidden" not in str(refusal.value)


def test_a_table_with_no_broker_loads_none_of_this():
    code = "import sys, gemji.commands.watch, gemji.page.joining; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "gemji.live.run" in loaded
    assert not {"paho", "openskill", "gemji.mqtt", "gemji.club"} & loaded
