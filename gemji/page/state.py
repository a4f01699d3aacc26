"""The game in hand, as the page is told it."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from gemji.page.shared_state import Now
from gemji.page.to_json import Json, entry_json, names_json, plain, view_json
from referee.games import GAMES
from referee.notation import cell_name
from referee.opponent import ADVISERS
from referee.pieces import Cell, Sides
from referee.rules import Position, RefereeError


@dataclass(frozen=True)
class Button:
    label: str
    typed: str
    """As `gemji.controls.requests.parse_order` takes it."""
    main: bool = False
    """Under the board, rather than behind "More"."""
    deed: str = ""
    """Offered only in a game that has this kind of move."""
    question: str = ""
    """Asked first."""
    group: str = ""
    """A heading that it shares with others."""


HINT = Button("Hint", "hint", main=True)
BUTTONS = (
    Button("Undo", "undo", main=True),
    Button("Draw", "draw", main=True, deed="draw"),
    Button("Pass", "pass", main=True, deed="pass"),
    Button("Skip, or end turn", "draw", main=True, deed="skip"),
    Button("Accept", "accept", main=True),
    HINT,
    Button("Say it again", "repeat"),
    Button("Read the board", "read"),
    Button("Read the next row", "row"),
    Button("Explain the rules", "explain"),
    Button("End the game", "end", question="End the game here, with the result as it stands?"),
    Button("Easy", "solo easy", deed="exit", group="Play against the referee"),
    Button("Medium", "solo medium", deed="exit", group="Play against the referee"),
    Button("Hard", "solo hard", deed="exit", group="Play against the referee"),
    Button("Player 1", "solo 1", deed="exit", group="The referee plays as"),
    Button("Player 2", "solo 2", deed="exit", group="The referee plays as"),
    Button("Nobody", "solo off", deed="exit", group="The referee plays as"),
)
CELL_VALUES = (
    *(sides.letters for sides in sorted(map(Sides, range(1, 16)), key=len)),
    "joker",
    *"1234",
    "wall",
    *(f"{token} {player}" for token in ("boost", "block") for player in (1, 2)),
    "empty",
)
"""What a cell might be corrected to. Each game takes those that it knows."""
MOST_MOVES = 5000


def state_shape(now: Now) -> Json:
    moment, snapshot, game = now.moment, now.snapshot, now.game
    told, view, choices = moment.announcement, moment.view, snapshot.choices
    entries = game.entries if game else ()
    return {
        "serial": now.serial,
        "view": view and view_json(view),
        "names": names_json(view, game.names if game else ()) if view else [],
        "entries": [entry_json(e, game.name, game.names, game.standing) for e in entries if game],
        "told": {"caption": told.caption, "sentence": told.sentence, "tone": told.tone},
        "cells": plain(moment.screen.cells),
        "foul": now.foul[0] if now.foul and view and view.marked else None,
        "refusal": "",
        "speeches": [
            {"serial": n, "vital": each.vital, "patient": each.patient}
            for n, each in now.speeches.items()
        ],
        "buttons": plain(list(_buttons(now))),
        "lesson": plain(snapshot.lesson),
        "next": {
            "game": game.name if game else choices.game,
            "players": choices.players,
            "rules": sorted(choices.rules),
            "names": snapshot.names,
        },
    }


def games_shape() -> list[Json]:
    return [
        {"name": g.name, "title": g.title, "players": list(g.players), "rules": dict(g.house_rules)}
        for g in GAMES.values()
    ]


def cell_shape(position: Position[Any], cell: Cell) -> Json:
    """What the cell can be corrected to, and where a piece on it may go."""
    return {"choices": list(_corrections(position, cell)), "ways": _ways(position, cell)}


def _buttons(now: Now) -> Iterator[Button]:
    chosen = now.game.name if now.game else now.snapshot.choices.game
    game = GAMES[chosen] if chosen else next(iter(GAMES.values()))
    paused = now.snapshot.paused
    offered = (button for button in BUTTONS if not button.deed or button.deed in game.deeds)
    yield from (button for button in offered if button is not HINT or game.name in ADVISERS)
    yield Button("Play on" if paused else "Pause", "pause", main=paused)


def _corrections(position: Position[Any], cell: Cell) -> Iterator[Json]:
    for value in CELL_VALUES:
        with suppress(RefereeError):
            square = position.amended(cell_name(cell), value.lower()).view().squares.get(cell)
            yield {"value": value, "square": plain(square) or {}}


def _ways(position: Position[Any], cell: Cell) -> list[Json] | None:
    """None where no piece stands. Another player's piece is shown as if it were their turn."""
    square = position.view().squares.get(cell)
    if not (square and square.owner and square.pawns):
        return None
    if square.owner != position.to_move:
        with suppress(RefereeError):
            position = position.amended("turn", str(square.owner))
    walks = (move.deed.cells for move in itertools.islice(position.legal_moves(), MOST_MOVES))
    # A third cell is something laid first, and the board does not show that yet.
    own = (cells for cells in walks if cells[:1] == (cell,) and len(cells) <= 2)
    ends = {cells[1] if cells[1:] else None for cells in own}
    ways = [{"at": list(end), "name": cell_name(end)} for end in sorted(filter(None, ends))]
    return [*ways, {"name": "the exit"}] if None in ends else ways
