"""Opens what the players hear, see and press, and closes it again."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from gemji.config.settings import Settings
from gemji.controls import keyboard
from gemji.controls.buttons import Press, open_buttons
from gemji.controls.requests import Action, OpponentAction, PlayerRequest, Read
from gemji.displays.terminal import Terminal
from gemji.errors import warn
from gemji.live.announcer import Listener, showing, speaking
from gemji.live.reopening import ReopeningDisplay, ReopeningSpeaker
from gemji.threads import BackgroundDisplay, SpeechQueue
from gemji.wording.announcements import Display, Invitation, Speaker
from referee.commands import Repeat, Undo

PRESSES: dict[Press, PlayerRequest] = {
    Press.DRAW: Action.DRAW_OR_ACCEPT,
    Press.UNDO: Undo(),
    Press.REPEAT: Repeat(),
    Press.RULES: Action.EXPLAIN,
    Press.NEW_GAME: Action.NEW_GAME_OR_PLAYER,
    Press.SHUT_DOWN: Action.SHUT_DOWN,
    Press.HINT: OpponentAction.HINT,
    Press.SOLO: OpponentAction.NEXT_LEVEL,
    Press.READ_ROW: OpponentAction.NEXT_ROW,
    Press.READ_BOARD: Read(),
}


class Devices:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        """Replace them, and the speaker and the display follow."""
        self.invite: Callable[[], Invitation | None] = lambda: None
        """Gives the way to the page, for the display to show between games."""
        self.listeners: tuple[Listener, ...] = ()
        """The terminal is the last."""
        self.hush: Callable[[], None] = lambda: None


@contextmanager
def open_devices(
    settings: Settings,
    batch: bool,
    send: Callable[[PlayerRequest], None],
    terminal: Terminal | None = None,
    enter: PlayerRequest | None = None,
) -> Iterator[Devices]:
    """A `batch` takes no orders, and waits for its devices, so that they miss nothing."""
    devices, terminal = Devices(settings), terminal or Terminal()
    with ExitStack() as opened:
        display: Display = ReopeningDisplay(lambda: devices.settings)
        display = opened.enter_context(closing(display if batch else BackgroundDisplay(display)))
        speaker: Speaker = ReopeningSpeaker(lambda: devices.settings)
        if not batch:
            speaker = queue = SpeechQueue(speaker)
            devices.hush = queue.hush
        opened.enter_context(closing(speaker))
        if not batch:
            pins = settings.pins
            opened.enter_context(open_buttons(pins, lambda press: send(PRESSES[press]), warn))
            opened.enter_context(terminal.live())
            opened.enter_context(keyboard.listening(send, terminal.echo, enter))
        devices.listeners = (
            speaking(speaker),
            showing(display, lambda: devices.invite()),
            terminal.hear,
        )
        try:
            yield devices
        except KeyboardInterrupt:
            devices.hush()
            raise
