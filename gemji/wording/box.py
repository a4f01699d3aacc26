"""Telling people how a phone reaches the page, letter by letter."""

from gemji.wording.announcements import Hotspot, Invitation
from gemji.wording.lines import line

HOTSPOT_GROUP_DIGITS = 5

OWN_WIFI = line("", "I have started my own Wi-Fi.", "On your phone, join the network called Gemji,")
PASSWORD = line("", "The password is,")
ADDRESS = line("", "To use a phone, open its browser at,")
CODE = line("", "The code is,")
NOT_JOINED = line("", "I could not join that Wi-Fi.", "Please check its password.")

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LETTERS = (
    *("Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel", "India"),
    *("Juliet", "Kilo", "Lima", "Mike", "November", "Oscar", "Papa", "Quebec", "Romeo"),
    *("Sierra", "Tango", "Uniform", "Victor", "Whiskey", "X-ray", "Yankee", "Zulu"),
)
_NAMES = {
    **{str(digit): word for digit, word in enumerate(_DIGITS)},
    **{word[0]: f"{word[0]} for {word}" for word in _LETTERS},
    ".": "dot",
    ":": "colon",
}
SPELLINGS = {mark: line("", f"{name},", f"{name}.") for mark, name in _NAMES.items()}
"""Each as it is said within a group, and at the end of one, where the pause is longer."""


def way_in(invitation: Invitation) -> tuple[str, ...]:
    """The phrases for the next step that a phone must take."""
    if hotspot := invitation.hotspot:
        number = hotspot.name.rpartition("-")[2]
        password = _spelt(*password_groups(hotspot))
        return (*OWN_WIFI.phrases, *_spelt(number), *PASSWORD.phrases, *password)
    code = _spelt(*invitation.spaced_code.split())
    return (*ADDRESS.phrases, *_spelt(invitation.address), *CODE.phrases, *code)


def wifi_link(hotspot: Hotspot) -> list[str]:
    """What a QR code holds to join it, cut where it can be packed differently to fit 64 pixels."""
    return [f"WIFI:S:{hotspot.name}", ";T:WPA;P:", hotspot.password, ";;"]


def password_groups(hotspot: Hotspot) -> list[str]:
    starts = range(0, len(hotspot.password), HOTSPOT_GROUP_DIGITS)
    return [hotspot.password[start : start + HOTSPOT_GROUP_DIGITS] for start in starts]


def _spelt(*groups: str) -> list[str]:
    phrases = []
    for group in groups:
        *within, last = (SPELLINGS[mark].phrases for mark in group)
        phrases += [*(each[0] for each in within), last[1]]
    return phrases
