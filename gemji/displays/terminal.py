"""The game in the terminal: a line for each verdict, above a live board or a progress bar."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gemji.controls.requests import KEYS
from gemji.displays.text_board import view_text
from gemji.errors import one_line, show
from gemji.wording.announcements import Screen, Tone
from gemji.wording.updates import Update
from gemji.wording.written import with_names, written
from referee.clock import clock_text
from referee.view import View

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

    from gemji.cameras import Source, Stall
    from vision.frames import Frame

_STYLES = {Tone.FOUL: "bold red", Tone.WIN: "bold green", Tone.NOTICE: "yellow"}
_HELP = "  ".join(f"{key} {word}" for key, word in KEYS.items()) + "  : more"
_TYPING_HELP = "set c3 NE | set hand 2 5 | move c3 NE | new roots 3 | solo easy | end"


class Terminal:
    """Prints plain lines, and loads Rich only where there is a person to see more."""

    def __init__(self, keys: str = _HELP, story: bool = True) -> None:
        """Outside a game's `story` there are no times, and each board is printed."""
        self._keys, self._story = keys, story
        self._live: Live | None = None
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
        if update.view and not (self._story or self._live):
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
        from rich.live import Live

        with Live(auto_refresh=False, redirect_stderr=sys.stderr.isatty()) as self._live:
            self._redraw()
            yield
            self._live.update(status(self._screen, prompt=""))
        self._live = None

    def _redraw(self) -> None:
        if live := self._live:
            typing = f"{_TYPING_HELP}\n:{self._typed}_"
            prompt = self._keys if self._typed is None else typing
            live.update(status(self._screen, prompt), refresh=True)


def status(screen: Screen, prompt: str) -> RenderableType:
    from rich.console import Group
    from rich.panel import Panel
    from rich.table import Table
    from rich.text import Text

    caption = Text(screen.caption, _STYLES.get(screen.tone or Tone.LEGAL, ""))
    inside = Table.grid(padding=(0, 3))
    if view := screen.view:
        board = Text(view_text(view, screen.cells), no_wrap=True)
        board.highlight_regex(r"\[.\]|P\d\]", "bold reverse red")
        board.highlight_regex(r"P1", "bold cyan")
        board.highlight_regex(r"P2", "bold magenta")
        inside.add_row(board, Group(*map(Text, _players(view)), "", caption))
    else:
        inside.add_row(Group(caption if screen.caption else "Waiting for a game."))
    title = Text(screen.view.title if screen.view else "GEMJI")
    return Group(Panel(inside, title=title, expand=False), Text(prompt, "dim"))


def _players(view: View) -> Iterator[str]:
    for player, facts in enumerate(view.facts, 1):
        pointer = "▶" if player == view.to_move and not view.result else " "
        told = ", ".join(f"{fact.name} {fact.value}" for fact in facts)
        time = f", {clock_text(view.clocks[player - 1])}" if player <= len(view.clocks) else ""
        won = " ★" if view.result and view.result.winner == player else ""
        name = one_line(view.names[player - 1]) if player <= len(view.names) else ""
        yield f"{pointer} Player {player}{name and f' ({name})'}: {told}{time}{won}"
    if view.paused:
        yield "  Paused"


@contextmanager
def with_progress(source: Source) -> Iterator[Iterable[Frame | Stall]]:
    """The source's frames, with a bar for how far through the film they are."""
    if not sys.stderr.isatty():
        yield source
        return
    from rich.console import Console
    from rich.progress import Progress

    progress = Progress(
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    film = progress.add_task("Watching", total=source.duration)

    def counted() -> Iterator[Frame | Stall]:
        shown = None
        for frame in source:
            if int(frame.seconds) != shown:
                shown = int(frame.seconds)
                progress.update(film, completed=frame.seconds, refresh=True)
            yield frame

    with progress:
        yield counted()
