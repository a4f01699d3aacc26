import shutil
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import ifaddr
import pytest

from gemji.box import address, pairing
from gemji.box.inviter import Inviter
from gemji.box.wifi import Link, WifiStatus
from gemji.box.wifi_service import publish
from gemji.config import paths
from gemji.live.announcer import showing, speaking
from gemji.wording import common
from gemji.wording.announce import tell
from gemji.wording.catalogue import all_phrases
from gemji.wording.updates import Update
from referee.verdicts import Moved

CODE = "K7N2PQ4X"
HOTSPOT = WifiStatus(Link.HOTSPOT, "GEMJI-42", "031415926535897")


class Box:
    def __init__(self):
        self.seconds, self.number = 0, None
        self.speaker, self.display = Mock(), Mock()
        listeners = [speaking(self.speaker), showing(self.display, self.invite)]
        self.inviter = Inviter(self.invite, listeners, lambda: self.seconds)
        self.inviter.hear(Update(0, tell(common.READY), None))

    def adapters(self):
        numbers = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": self.number}
        return [
            SimpleNamespace(name=name, ips=[SimpleNamespace(ip=number)])
            for name, number in numbers.items()
        ]

    def invite(self):
        return address.invitation(8765, CODE)

    def says_in(self, seconds):
        self.speaker.reset_mock()
        for _ in range(0, seconds, 2):
            self.seconds += 2
            self.inviter.step()
        said = [call.args[0] for call in self.speaker.say.call_args_list]
        assert not said or set(said[0].phrases) <= set(all_phrases())
        return [each.sentence for each in said]

    @property
    def shown(self):
        return self.display.show.call_args.args[0].invitation


@pytest.fixture
def box(monkeypatch):
    box = Box()
    monkeypatch.setattr(ifaddr, "get_adapters", box.adapters)
    return box


def test_it_waits_for_a_network_and_then_spells_the_way_in_a_few_times(box):
    assert box.says_in(10) == [] and box.shown.address.endswith(".local:8765")
    box.number = "10.0.0.7"
    [said] = box.says_in(2)
    assert said.lower() == (
        "to use a phone, open its browser at, one, zero, dot, zero, dot, zero, dot, seven, colon,"
        " eight, seven, six, five. the code is, k for kilo, seven, n for november, two."
        " p for papa, q for quebec, four, x for x-ray."
    )
    assert box.shown.address == "10.0.0.7:8765"
    assert box.says_in(600) == [said] * 3
    for box.number in (None, "10.0.0.7"):  # Weak Wi-Fi comes and goes.
        assert box.says_in(100) == []


def test_a_paired_phone_silences_it_until_the_address_changes(box):
    box.number = "10.0.0.7"
    pairing.note_paired("10.0.0.7", CODE)
    assert box.says_in(100) == []
    box.number = "10.0.0.8"
    assert len(box.says_in(10)) == 1 and box.shown.address == "10.0.0.8:8765"


def test_players_are_left_in_peace_and_an_abandoned_game_does_not_hide_the_code(box):
    box.number = "10.0.0.7"
    box.inviter.hear(Update(0, tell(common.SEEING), None, (Mock(Moved),)))
    assert box.says_in(290) == [] and box.shown is None
    assert len(box.says_in(20)) == 1 and box.shown.code == CODE


def test_on_its_hotspot_it_gives_the_password_and_then_the_address(box, wifi_folder):
    box.number = "10.42.0.1"
    publish(wifi_folder, WifiStatus(Link.SEARCHING))
    assert box.says_in(10) == []
    publish(wifi_folder, HOTSPOT)
    [said] = box.says_in(2)
    assert "four, two. The password is, zero, three, one, four, one. Five," in said
    assert box.shown.hotspot.password == HOTSPOT.password
    publish(wifi_folder, WifiStatus(Link.HOTSPOT, HOTSPOT.name, HOTSPOT.password, phones=1))
    [said] = box.says_in(2)
    assert said.startswith("To use a phone")
    assert (box.shown.address, box.shown.hotspot) == ("10.42.0.1:8765", None)


def test_each_refusal_by_a_network_is_said_once(box, wifi_folder):
    for _ in range(2):
        publish(wifi_folder, WifiStatus(Link.JOINING, "Home"))
        assert box.says_in(4) == []
        publish(wifi_folder, WifiStatus(Link.SEARCHING, refused="Home"))
        assert box.says_in(10) == ["I could not join that Wi-Fi. Please check its password."]


def test_pairings_of_format_1_are_known_by_address_and_code():
    paths.data_folder().mkdir()
    sample = Path(__file__).parents[2] / "samples/paired-1.json"
    shutil.copy(sample, paths.data_folder() / "paired.json")
    assert pairing.has_paired("192.168.1.20", CODE)
    assert not pairing.has_paired("192.168.1.21", CODE)
    assert not pairing.has_paired("192.168.1.20", "23456789")


@pytest.mark.parametrize("damage", ["", "[", '{"format": 1, "paired": 3}'])
def test_a_damaged_list_of_pairings_is_begun_anew(damage):
    paths.data_folder().mkdir()
    (paths.data_folder() / "paired.json").write_text(damage)
    assert not pairing.has_paired("10.0.0.7", CODE)
    pairing.note_paired("10.0.0.7", CODE)
    assert pairing.has_paired("10.0.0.7", CODE)
