"""`gemji club`: every table on one screen."""

import signal
import threading
from contextlib import closing
from functools import partial
from typing import Annotated

from typer import Option

from gemji.club.app import club_app
from gemji.club.service import Club
from gemji.config import paths
from gemji.config.settings import PageAccess, load_settings
from gemji.errors import BadInput
from gemji.mqtt.broker import find_broker
from gemji.page.serving import listen, serve_on

ROLL_CALL_SECONDS = 20.0


def club(
    mqtt: Annotated[
        str | None, Option(metavar="URL", help="The tables' broker: mqtt://HOST:PORT, or mqtts://.")
    ] = None,
    mqtt_ca: Annotated[
        str | None, Option(metavar="FILE", help="What signed the broker's certificate.")
    ] = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65_535, help="Serve the screen here. 0 is any port.")
    ] = 8766,
    network: Annotated[
        bool, Option("--network", help="Open the screen to phones that have its code.")
    ] = False,
) -> None:
    """Show every table live, keep their games and the standings, and pair a round robin."""
    settings, folder = load_settings(), paths.club_folder()
    if (address := mqtt or settings.mqtt) == "none":
        raise BadInput("The club needs the tables' broker. Give --mqtt mqtt://HOST:PORT.")
    service = Club(find_broker(address, mqtt_ca or settings.mqtt_ca), folder)
    is_open = network or settings.page is PageAccess.NETWORK
    access = PageAccess.NETWORK if is_open else PageAccess.LOCAL
    stopping = threading.Event()
    listener = listen(access, port)
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    with closing(service), serve_on(listener, access, partial(club_app, service, folder)):
        service.open()
        while not stopping.wait(ROLL_CALL_SECONDS):
            service.call_roll()
