"""One client of the broker, which tries again by itself and tells each trouble once."""

import ssl
import sys
from collections.abc import Callable, Sequence
from typing import Protocol

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from gemji.errors import cause_of, warn
from gemji.mqtt.broker import Broker
from gemji.threads import JOIN_SECONDS, in_background

AT_LEAST_ONCE = 1
KEEP_ALIVE_SECONDS = 20
"""The broker sends a table's last will after one and a half times this."""
LONGEST_RETRY_SECONDS = 4


class Peer(Protocol):
    """Called on the connection's own thread."""

    def link_changed(self, is_up: bool) -> None: ...

    def received(self, topic: str, payload: bytes) -> None: ...


class Connection:
    def __init__(self, broker: Broker, client_id: str, topics: Sequence[str], peer: Peer) -> None:
        self._broker, self._topics, self._peer = broker, topics, peer
        self._told: set[str] = set()
        self._has_connected = self._is_closing = False
        self._client = client = Client(CallbackAPIVersion.VERSION2, client_id)
        if broker.user:
            client.username_pw_set(broker.user, broker.password or None)
        if broker.tls:
            client.tls_set_context(broker.tls)
        client.reconnect_delay_set(1, LONGEST_RETRY_SECONDS)
        client.on_connect = lambda _client, _data, _flags, reason, _more: self._answered(reason)
        client.on_connect_fail = lambda *_: self._unreachable(sys.exception())
        client.on_disconnect = lambda *_: self._cut_off()
        client.on_message = lambda _client, _data, message: self._pass_on(message)

    def open(
        self, will: tuple[str, str] | None = None, confirmed: Callable[[], None] = lambda: None
    ) -> None:
        """Returns at once. `confirmed` is called as the broker takes each message."""
        if will:
            self._client.will_set(*will, AT_LEAST_ONCE, retain=True)
        self._client.on_publish = lambda *_: confirmed()
        self._client.connect_async(self._broker.host, self._broker.port, KEEP_ALIVE_SECONDS)
        self._client.loop_start()

    def publish(self, topic: str, payload: str, retain: bool = False) -> None:
        """Sent again after a reconnection, until the broker has taken it."""
        self._client.publish(topic, payload, AT_LEAST_ONCE, retain)

    def mention(self, topic: str, payload: str) -> None:
        """Sent once at most, and only while the link is up."""
        self._client.publish(topic, payload)

    def close(self) -> None:
        def stop() -> None:
            self._client.disconnect()
            self._client.loop_stop()

        self._is_closing = True
        # Its thread may be waiting on a host that never answers.
        in_background(stop, "mqtt closing").join(JOIN_SECONDS)

    def _answered(self, reason: ReasonCode) -> None:
        if reason.is_failure:
            self._fail("refused", f"refused us ({str(reason).lower()}). Check the login.")
            return
        if self._told:
            warn(f"The broker at {self._broker} answers again.")
        self._told.clear()
        self._has_connected = True
        self._client.subscribe([(topic, AT_LEAST_ONCE) for topic in self._topics])
        self._peer.link_changed(True)

    def _unreachable(self, error: BaseException | None) -> None:
        if isinstance(error, ssl.SSLCertVerificationError):
            cause = error.verify_message.rstrip(".")
            self._fail("untrusted", f"is not trusted: {cause}. Name its CA file with --mqtt-ca.")
        else:
            cause = cause_of(error) if isinstance(error, OSError) else "no answer"
            self._fail("away", f"cannot be reached: {cause}.")

    def _cut_off(self) -> None:
        if not (self._is_closing or self._told):
            is_known = self._has_connected or self._broker.tls
            hint = "" if is_known else " If it uses TLS, its address must begin mqtts://."
            self._fail("away", f"has hung up.{hint}")

    def _fail(self, kind: str, words: str) -> None:
        if kind not in self._told:
            warn(f"The broker at {self._broker} {words} Play goes on, and gemji keeps trying.")
        self._told.add(kind)
        self._peer.link_changed(False)

    def _pass_on(self, message: MQTTMessage) -> None:
        self._peer.received(message.topic, bytes(message.payload))
