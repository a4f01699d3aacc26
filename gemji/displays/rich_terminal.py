"""What only a person at a terminal gets: a live board, and a progress bar."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from gemji.cameras import Source, Stall
from gemji.displays.text_board import view_text
from gemji.errors import one_line
from gemji.wording.announcements import Screen, Tone
from referee.clock import clock_text
from referee.view import View
from vision.frames import Frame

_STYLES = {Tone.FOUL: "bold red", Tone.WIN: "bold green", Tone.NOTICE: "yellow"}


@contextmanager
def live_board() -> Iterator[Callable[[Screen, str], None]]:
    """Gives the way to draw a screen, with a prompt under it."""
    with Live(auto_refresh=False, redirect_stderr=sys.stderr.isatty()) as live:
        yield lambda screen, prompt: live.update(status(screen, prompt), refresh=True)


def status(screen: Screen, prompt: str) -> RenderableType:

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
def progress_bar(source: Source) -> Iterator[Iterable[Frame | Stall]]:
    """The source's frames, with a bar for how far through the film they are."""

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
