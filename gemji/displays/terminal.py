"""The game in the terminal: a line for each verdict, above a live board or a progress bar."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from gemji.cameras import Source, Stall
from gemji.controls.requests import KEYS
from gemji.displays.text_board import view_text
from gemji.errors import one_line, show
from gemji.wording.announcements import Screen
from gemji.wording.updates import Update
from gemji.wording.written import with_names, written
from vision.frames import Frame

_HELP = "  ".join(f"{key} {word}" for key, word in KEYS.items()) + "  : more"
_TYPING_HELP = (
    "set c3 NE | set hand 2 5 | move c3 NE | new GAME 3 | names Ann, Bo | solo easy | end"
)


class Terminal:
    """Prints plain lines, and loads Rich only where there is a person to see more."""

    def __init__(self, keys: str = _HELP, story: bool = True) -> None:
        """Outside a game's `story` there are no times, and each board is printed."""
        self._keys, self._story = keys, story
        self._draw: Callable[[Screen, str], None] | None = None
        self._screen = Screen()
        self._typed: str | None = None

    def hear(self, update: Update) -> None:
        self._screen = update.screen
        names = update.view.names if update.view else ()
        lines = [line for verdict in update.verdicts if (line := written(verdict, names))]
        if update.announcement.phrases:
            lines.append(f'"{with_names(update.announcement.sentence, names)}"')
        minutes, seconds = divmod(int(update.seconds), 60)
        time = f"{minutes:3}:{seconds:02}  " if self._story else ""
        for line in lines:
            show(time + one_line(line))
        if update.view and not (self._story or self._draw):
            show(view_text(update.view))
        self._redraw()

    def echo(self, typed: str | None) -> None:
        """Shows an order as it is typed."""
        self._typed = typed and "".join(filter(str.isprintable, typed))
        self._redraw()

    @contextmanager
    def live(self) -> Iterator[None]:
        if not sys.stdout.isatty():
            yield
            return
        from gemji.displays.rich_terminal import live_board

        with live_board() as self._draw:
            self._redraw()
            yield
            self._draw(self._screen, "")
        self._draw = None

    def _redraw(self) -> None:
        if draw := self._draw:
            typing = f"{_TYPING_HELP}\n:{self._typed}_"
            draw(self._screen, self._keys if self._typed is None else typing)


def with_progress(source: Source) -> AbstractContextManager[Iterable[Frame | Stall]]:
    if not sys.stderr.isatty():
        return nullcontext(source)
    from gemji.displays.rich_terminal import progress_bar

    return progress_bar(source)
