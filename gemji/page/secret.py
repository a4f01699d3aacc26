"""The code that lets a phone in, and the limit on guessing it."""

import hmac
import re
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass

from gemji.config import files, paths
from gemji.errors import BadInput, warn

FORMAT = 1
CODE_LETTERS = "23456789ABCDEFGHJKNPQRSTUVXYZ"
"""None that look alike, and none so wide that eight overflow an OLED."""
CODE_LENGTH = 8
GUESSES_EACH, GUESSES_IN_ALL, GUESS_SECONDS = 5, 30, 60


@dataclass(frozen=True)
class Secret:
    code: str
    token: str
    """What a phone keeps once it has given the code. Too long to guess, so it has no limit."""

    def is_code(self, typed: str) -> bool:
        return _same(re.sub(r"[\s-]", "", typed).upper(), self.code)

    def is_token(self, given: str) -> bool:
        return _same(given, self.token)

    def for_spectators(self) -> "Secret":
        """It follows from this one, so it needs no storing, and nothing leads back from it."""
        key = self.token.encode()
        code, token = (hmac.digest(key, use, "sha256") for use in (b"watch code", b"watch token"))
        letters = (CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in code[:CODE_LENGTH])
        return Secret("".join(letters), token.hex())


def new_secret() -> Secret:
    code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
    return Secret(code, secrets.token_hex(32))


def load_secret() -> Secret:
    """Made on first use. One that cannot be read or saved is replaced for this run alone."""
    path, secret = paths.data_folder() / "page.json", new_secret()
    try:
        if (fields := files.load_json(path, FORMAT)) is not None:
            saved = Secret(str(fields.get("code")), str(fields.get("token")))
            if re.fullmatch(r"[0-9A-Z]{8,16} [0-9a-f]{64}", f"{saved.code} {saved.token}"):
                return saved
            raise BadInput(f"{path} is damaged. Delete it.")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        files.save_json(path, FORMAT, asdict(secret))
    except BadInput as error:
        warn(f"{error} Until then, the page has a new code at each start.")
    return secret


class Guesses:
    """Wrong codes in the last minute: from each address, and from all, as addresses are cheap."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._wrong: deque[tuple[float, str]] = deque()

    def allow(self, address: str) -> bool:
        while self._wrong and self._clock() - self._wrong[0][0] >= GUESS_SECONDS:
            self._wrong.popleft()
        own = sum(guesser == address for _, guesser in self._wrong)
        return own < GUESSES_EACH and len(self._wrong) < GUESSES_IN_ALL

    def note_wrong(self, address: str) -> None:
        self._wrong.append((self._clock(), address))


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
