"""The buttons that the page offers, and what each one asks for."""

from collections.abc import Iterator
from dataclasses import dataclass

from gemji.live.snapshot import Snapshot
from gemji.page.to_json import Json
from gemji.wording.games import WORDINGS
from referee.opponent import Level, adviser_for
from referee.view import name_of


@dataclass(frozen=True)
class Button:
    """It does one of four things: `typed`, `path`, `link` or `corrects`."""

    label: str
    typed: str = ""
    """A command, as at the keyboard."""
    path: str = ""
    body: Json | None = None
    """What to post to `path`."""
    link: str = ""
    """Another screen of the page."""
    corrects: str = ""
    """The cell whose choices it opens."""
    question: str = ""
    """Asked first."""
    primary: bool = False
    main: bool = False
    """Under the board, rather than behind "More"."""
    group: str = ""
    """A heading that it shares with others, of which one is `chosen`."""
    chosen: bool = False


def toolbar(snapshot: Snapshot) -> Iterator[Button]:
    if snapshot.lesson and snapshot.lesson.under_way:
        return
    game, view = snapshot.game, snapshot.view
    under_way = view is not None and view.result is None
    if view:
        yield Button("Undo", "undo", main=True)
    if game and under_way and WORDINGS[game].unseen_move:
        yield Button(WORDINGS[game].unseen_move, "draw", main=True)
    if game and under_way and adviser_for(game).has_hints:
        yield Button("Hint", "hint", main=True)
    yield Button("Play on" if snapshot.paused else "Pause", "pause")
    yield Button("Accept the table", "accept")
    yield Button("Say it again", "repeat")
    yield Button("Say the rules", "explain")
    if view:
        yield Button("How to play", link=f"learn/{game}")
        yield Button("Say how it stands", "status")
        yield Button("Read the board", "read")
        yield Button("Read the next row", "row")
    if under_way:
        question = "End the game here, with the result as it stands?"
        yield Button("End the game", "end", question=question)
        yield from _resignations(snapshot)
    if game and adviser_for(game).can_play:
        yield from _solo(snapshot)


def _resignations(snapshot: Snapshot) -> Iterator[Button]:
    for player in range(1, len(snapshot.view.facts) + 1 if snapshot.view else 0):
        if not (snapshot.solo and snapshot.solo.player == player):
            name = name_of(player, snapshot.names)
            yield Button(f"{name} resigns", f"resign {player}", question=f"Does {name} give up?")


def _solo(snapshot: Snapshot) -> Iterator[Button]:
    solo = snapshot.solo if snapshot.solo and snapshot.solo.player else None
    against, seat = "Play against the referee", "The referee plays as"
    yield Button("No", "solo off", group=against, chosen=solo is None)
    for level in Level:
        is_chosen = solo is not None and solo.level is level
        yield Button(level.title(), f"solo {level}", group=against, chosen=is_chosen)
    if solo:
        for player in (1, 2):
            is_chosen = solo.player == player
            yield Button(f"Player {player}", f"solo {player}", group=seat, chosen=is_chosen)
