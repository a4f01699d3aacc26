"""Views and stories as the plain JSON that the page's scripts draw."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from gemji.history.timeline import Entry, Timeline
from gemji.wording import announce
from gemji.wording.games import WORDINGS
from gemji.wording.written import name_of, result_words, written
from referee.notation import cell_name
from referee.pieces import Sides
from referee.verdicts import Corrected, Finished, Fouled, Moved, Started, TookBack
from referee.view import Square, View, flat_fields

Json = dict[str, Any]

_KINDS = {Started: "start", TookBack: "undone", Corrected: "corrected", Finished: "result"}


def plain(value: Any) -> Any:
    """Fields that are not set are left out, so that a new one needs no work here."""
    if isinstance(value, Sides):
        return value.letters
    if is_dataclass(value):
        given = {field.name: getattr(value, field.name) for field in fields(value)}
        given |= flat_fields(value.things) if isinstance(value, Square) else {}
        return {name: plain(each) for name, each in given.items() if each}
    if isinstance(value, tuple | list | frozenset):
        return [plain(each) for each in value]
    return value


def view_json(view: View) -> Json:
    shape: Json = {field.name: plain(getattr(view, field.name)) for field in fields(view)}
    shape["squares"] = [
        {"at": list(cell), "name": cell_name(cell), **plain(square)}
        for cell, square in view.squares.items()
    ]
    return shape


def names_json(view: View, names: Sequence[str]) -> list[str]:
    return [name_of(player, names) for player in range(1, len(view.facts) + 1)]


def entry_json(entry: Entry, game: str, names: Sequence[str], standing: set[int]) -> Json:
    """`standing` has the identities of the moves and corrections that were not taken back."""
    verdict = entry.verdict
    shape: Json = {"kind": _KINDS.get(type(verdict), "note"), "text": written(verdict, names)}
    if isinstance(verdict, Moved):
        shape |= {"kind": "move", "player": verdict.player, "move": verdict.move}
        shape["words"] = WORDINGS[game].move_in_words(verdict.move)
        shape["note"] = "Accepted" if verdict.forced else ""
    elif isinstance(verdict, Fouled):
        shape |= {"kind": "foul", "player": verdict.player, "move": verdict.move}
        shape["words"] = WORDINGS[game].move_in_words(verdict.move)
        shape["note"] = announce.reason(verdict, game)
        if entry.tried and entry.tried.strokes:
            shape["ghost"] = {
                "at": list(entry.tried.cells[0]),
                "strokes": entry.tried.strokes.letters,
            }
    elif isinstance(verdict, Finished):
        shape["text"] = result_words(verdict.winner, names)
    if isinstance(verdict, Moved | Corrected) and id(verdict) not in standing:
        shape["struck"] = True
    return shape


def standing_in(story: Timeline) -> set[int]:
    return {id(step.cause) for step in story.history.steps}


def timeline_json(story: Timeline) -> Json:
    standing = standing_in(story)
    entries = [
        entry_json(entry, story.game, story.names, standing) | {"view": view_json(entry.view)}
        for entry in story.entries
    ]
    return {"names": names_json(story.entries[0].view, story.names), "entries": entries}
