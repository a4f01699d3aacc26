"""How other threads get the loop to do something, and hear what came of it."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from queue import SimpleQueue

from gemji.config.settings import Settings
from gemji.controls.requests import PlayerRequest

Letter = tuple[PlayerRequest | Settings, Future[str] | None]


class Inbox:
    def __init__(self) -> None:
        self._letters: SimpleQueue[Letter] = SimpleQueue()

    def send(self, request: PlayerRequest | Settings) -> None:
        """From a key or a button: a refusal is said aloud. Safe in a signal's handler."""
        self._letters.put((request, None))

    def ask(self, request: PlayerRequest) -> Future[str]:
        """From a phone: the answer is the refusal in words, or else empty."""
        answer: Future[str] = Future()
        self._letters.put((request, answer))
        return answer

    def deliver(
        self, obey: Callable[[PlayerRequest, bool], str], retune: Callable[[Settings], None]
    ) -> Iterator[PlayerRequest]:
        """On the loop's thread. Yields each request once it has been dealt with."""
        while not self._letters.empty():
            request, answer = self._letters.get()
            if isinstance(request, Settings):
                retune(request)
                continue
            is_awaited = answer is not None and answer.set_running_or_notify_cancel()
            refusal = obey(request, not is_awaited)
            if answer and is_awaited:
                answer.set_result(refusal)
            yield request
