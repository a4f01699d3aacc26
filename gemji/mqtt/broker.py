"""Where the broker is, and how to log in. No message here repeats what was typed."""

import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from gemji.errors import BadInput, cause_of

PASSWORD_VARIABLE = "GEMJI_MQTT_PASSWORD"
PORTS = {"mqtt": 1883, "mqtts": 8883}
# Not urlsplit, which takes a # or / in a password for the end of the host.
_ADDRESS = re.compile(
    r"(?:(?P<scheme>[a-z]+)://)?(?:(?P<user>[^:]*?)(?::(?P<password>.*))?@)?"
    r"(?P<host>[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?/?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    tls: ssl.SSLContext | None = None
    user: str = ""
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"{'mqtts' if self.tls else 'mqtt'}://{self.host}:{self.port}"


def find_broker(address: str, ca_file: str = "auto") -> Broker:
    """`ca_file` signs the broker's certificate; `auto` trusts what the system trusts."""
    found = _ADDRESS.fullmatch(address.strip())
    scheme = (found["scheme"] or "mqtt").lower() if found else ""
    if not (
        found and scheme in PORTS and 0 < (port := int(found["port"] or PORTS[scheme])) < 2**16
    ):
        raise BadInput(
            "That is not a broker's address. Write mqtt://HOST:PORT, "
            "or with a login and TLS, mqtts://USER:PASSWORD@HOST:PORT."
        )
    if scheme == "mqtt" and ca_file != "auto":
        raise BadInput("A certificate is named, but mqtt:// would not use it. Write mqtts://.")
    password = unquote(found["password"] or "") or os.environ.get(PASSWORD_VARIABLE, "")
    tls = _tls(ca_file) if scheme == "mqtts" else None
    return Broker(found["host"].strip("[]"), port, tls, unquote(found["user"] or ""), password)


def _tls(ca_file: str) -> ssl.SSLContext:
    path = None if ca_file == "auto" else Path(ca_file).expanduser()
    try:
        return ssl.create_default_context(cafile=path)
    except OSError as error:
        cause = "it holds no certificate" if isinstance(error, ssl.SSLError) else cause_of(error)
        raise BadInput(f"Cannot use {path}: {cause}. Name the broker's CA file.") from error
