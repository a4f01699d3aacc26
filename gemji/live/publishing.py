"""Joins a run to the broker that its settings name."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from gemji.config import paths
from gemji.errors import BadInput, warn
from gemji.history.log_writer import LogWriter
from gemji.live.session import Session
from gemji.live.snapshot import Snapshot
from gemji.mqtt.broker import find_broker
from gemji.mqtt.publisher import Publisher
from gemji.mqtt.topics import table_name
from referee.events import Event


@contextmanager
def publishing(
    session: Session, log_writer: LogWriter, resumed: Sequence[Event], forgiving: bool
) -> Iterator[None]:
    """Raises BadInput for settings that cannot work, unless it is `forgiving`."""
    settings = session.settings
    named = socket.gethostname().partition(".")[0] if settings.table == "auto" else settings.table
    try:
        broker, table = find_broker(settings.mqtt, settings.mqtt_ca), table_name(named)
    except BadInput as error:
        if not forgiving:
            raise
        warn(f"{error} Until then, nothing is published.")
        yield
        return
    with closing(Publisher(broker, table, paths.data_folder() / "outbox", resumed)) as publisher:
        log_writer.listeners.append(publisher.log)
        session.announcer.join(lambda _: publisher.show(table_state(session.snapshot())))
        yield


def table_state(snapshot: Snapshot) -> dict[str, object]:
    view = snapshot.view
    return {
        "game": snapshot.game,
        "names": list(snapshot.names),
        "step": snapshot.next_step.value,
        "to_move": view.to_move if view and not view.result else None,
        "finished": bool(view and view.result),
        "winner": view.result.winner if view and view.result else None,
        "foul": snapshot.foul.foul.rule if snapshot.foul else None,
        "seeing": snapshot.obstacle is None,
    }
