"""The topics, each `gemji/TABLE/...`, and what may be a table's name.

MQTT may double a message, and a broker that restarts may forget one. So besides each new line, a
table sends its game's whole log, and keeps it until the club gives a receipt for every line.
"""

import hashlib
import unicodedata

from gemji.errors import BadInput
from gemji.history.log_format import as_text
from referee.events import Event

ROOT = "gemji"
ROLL_CALL = f"{ROOT}/roll-call"
"""From the club: each table is to say again whatever the broker may have dropped."""

EVENTS = "events"
STATE = "state"
ALIVE = "alive"
GAMES = "games"
"""Followed by the game's id, as is `RECEIPTS`."""
RECEIPTS = "receipts"

ONLINE, OFFLINE = "online", "offline"
STATE_FORMAT = 1
LARGEST_MESSAGE_BYTES = 500_000
LONGEST_NAME_BYTES = 64


def topic(table: str, *parts: str) -> str:
    return "/".join((ROOT, table, *parts))


def table_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    is_plain = name.isprintable() and not set(name) & set("/+#")
    if not (is_plain and 0 < len(name.encode()) <= LONGEST_NAME_BYTES):
        raise BadInput("A table's name must be short, with no /, + or # in it.")
    return name


def game_id(table: str, opening: Event) -> str:
    """From the `game` line, so that it is the same after any restart."""
    return hashlib.sha256(f"{table}\n{as_text([opening])}".encode()).hexdigest()[:16]
