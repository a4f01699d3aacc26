"""Verdicts to and from the plain dictionaries of a log. The caller adds times and the format."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple
from typing import Any, TypeVar

from referee import commands
from referee.commands import Command
from referee.pieces import Cell, Sides
from referee.placement import Placement
from referee.rules import Deed, Foul, News, RefereeError, Setup
from referee.verdicts import (
    Asked,
    Chose,
    Commanded,
    Corrected,
    Finished,
    Fouled,
    Learnt,
    Level,
    Moved,
    Named,
    Notice,
    Restored,
    Seated,
    Started,
    TookBack,
    Verdict,
)

Event = dict[str, Any]
T = TypeVar("T")

COMMANDS: Mapping[str, type[Command]] = {
    "undo": commands.Undo,
    "declare": commands.Declare,
    "accept": commands.Accept,
    "correct": commands.Correct,
    "repeat": commands.Repeat,
    "pause": commands.Pause,
    "end": commands.EndGame,
    "new": commands.NewGame,
    "answer": commands.Answer,
    "name": commands.Name,
}


class EventError(RefereeError):
    """A log's event that makes no sense."""

    def __init__(self, problem: str, index: int | None = None) -> None:
        super().__init__(problem)
        self.index = index
        """Its place among the events that were passed in, from 0."""


def to_event(verdict: Verdict) -> Event:
    match verdict:
        case Started(setup, placement, news, names, seats):
            extras = _some(placement=placement and list(astuple(placement)), news=_all_news(news))
            extras |= _some(names=list(names), seats=list(seats))
            return {"type": "game", **_setup(setup), **extras}
        case Named(names):
            return {"type": "names", "names": list(names)}
        case Moved(player, move, deed, news, inferred, forced, bearing):
            extras = _some(news=_all_news(news), inferred=inferred, forced=forced, bearing=bearing)
            return {"type": "move", "player": player, "move": move, **_deed(deed), **extras}
        case Fouled(player, move, foul, by, seat, declared):
            extras = _some(reason=foul.reason, cells=_cells(foul.cells), sides=foul.sides.letters)
            extras |= _some(number=foul.number, by=by, seat=seat and seat.letters)
            extras |= _some(declared=declared)
            return {"type": "illegal", "player": player, "move": move, "rule": foul.rule, **extras}
        case Restored():
            return {"type": "restored"}
        case Asked(question):
            return {"type": "asked", **_news(question)}
        case Finished(winner, counted):
            return {"type": "result", "winner": winner, **_some(counted=counted)}
        case TookBack(player, move, steps, lifted, revised, deed, by):
            event = {"type": "undone", "player": player, "move": move, "steps": steps}
            return (
                event | _some(lifted=lifted, revised=revised, by=by) | (_deed(deed) if deed else {})
            )
        case Corrected(facts, cells):
            return {"type": "corrected", "facts": dict(facts), **_some(cells=_cells(cells))}
        case Learnt():
            return {"type": "learnt", **_learnt(verdict)}
        case Seated(seat_taken, level):
            return {"type": "solo", "player": seat_taken, "level": level.value}
        case Chose(player, move, deed, path, side):
            event = {"type": "chose", "player": player, "move": move, "deed": deed.kind}
            return event | {"cells": _cells(deed.cells), "path": _cells(path), "seat": side.letters}
        case Notice(news, game):
            return {"type": "notice", **_news(news), **_some(game=game)}
        case Commanded(command):
            name = next(name for name, kind in COMMANDS.items() if isinstance(command, kind))
            given = {k: v for k, v in asdict(command).items() if v is not None}
            plain = {k: _plain(v) for k, v in given.items()}
            return {"type": "command", "command": name, **plain}


def from_event(event: Mapping[str, Any]) -> Verdict | None:
    """None for a type that is not the referee's. Raises EventError."""
    try:
        return _read(event)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise EventError("this event lacks a field, or has one of the wrong kind") from error


def _some(**fields: object) -> Event:
    """Leaves out what is absent, so that lines stay short. Zero is not absent."""
    return {k: v for k, v in fields.items() if v or type(v) in (int, float)}


def _plain(value: object) -> object:
    match value:
        case frozenset():
            return sorted(value)
        case tuple():
            return list(value)
        case commands.Reply():
            return value.value
    return value


def _deed(deed: Deed) -> Event:
    return {"deed": deed.kind, **_some(cells=_cells(deed.cells), strokes=deed.strokes.letters)}


def _cells(cells: Iterable[Cell]) -> list[list[int]]:
    # Not names: a tile laid off the grid may have none.
    return [list(cell) for cell in cells]


def _setup(setup: Setup) -> Event:
    event = {"game": setup.game, "players": setup.players, "rules": sorted(setup.rules)}
    return event | {"options": dict(setup.options)}


def _news(news: News) -> Event:
    extras = _some(player=news.player, number=news.number, cells=_cells(news.cells))
    return {"kind": str(news.kind), **extras}


def _all_news(news: Iterable[News]) -> list[Event]:
    return [_news(each) for each in news]


def _learnt(learnt: Learnt) -> Event:
    event = _some(
        setup=learnt.setup and _setup(learnt.setup),
        placement=learnt.placement and list(astuple(learnt.placement)),
        misread=[[list(cell), reading] for cell, reading in learnt.misread.items()],
    )
    sets = {"loose": learnt.loose, "unsure": learnt.unsure}
    return event | {
        name: _cells(sorted(cells)) for name, cells in sets.items() if cells is not None
    }


def _read(event: Mapping[str, Any]) -> Verdict | None:
    match event["type"]:
        case "game":
            return _read_start(event)
        case "names":
            return Named(_read_names(event))
        case "move":
            return _read_move(event)
        case "illegal":
            return _read_foul(event)
        case "restored":
            return Restored()
        case "asked":
            return Asked(_read_news(event))
        case "result":
            return Finished(_maybe(int, event["winner"]), bool(event.get("counted")))
        case "undone":
            return _read_take_back(event)
        case "corrected":
            return Corrected(_read_texts(event["facts"]), _read_cells(event.get("cells", ())))
        case "learnt":
            return _read_learnt(event)
        case "solo":
            return Seated(_maybe(int, event["player"]), Level(event["level"]))
        case "chose":
            moved, path = _read_move(event), _read_cells(event["path"])
            return Chose(moved.player, moved.move, moved.deed, path, Sides[event["seat"]])
        case "notice":
            return Notice(_read_news(event), _maybe(str, event.get("game")))
        case "command":
            return Commanded(_read_command(event))
    return None


def _must(kind: type[T], value: object) -> T:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise TypeError(kind)
    return value


def _maybe(kind: type[T], value: object) -> T | None:
    return None if value is None else _must(kind, value)


def _read_cells(pairs: Iterable[Any]) -> tuple[Cell, ...]:
    return tuple(Cell(_must(int, column), _must(int, row)) for column, row in pairs)


def _read_texts(texts: Mapping[str, Any]) -> dict[str, str]:
    return {_must(str, name): _must(str, text) for name, text in texts.items()}


def _read_rules(names: object) -> frozenset[str]:
    return frozenset(_must(str, name) for name in _must(list, names))


def _read_setup(event: Mapping[str, Any]) -> Setup:
    game, players = _must(str, event["game"]), _must(int, event.get("players", 2))
    options = _read_texts(event.get("options", {}))
    return Setup(game, players, _read_rules(event.get("rules", [])), options)


def _read_placement(event: Mapping[str, Any]) -> Placement | None:
    if "placement" not in event:
        return None
    turns, columns, rows = (_must(int, number) for number in event["placement"])
    return Placement(turns, columns, rows)


def _read_news(event: Mapping[str, Any]) -> News:
    player, number = _maybe(int, event.get("player")), _maybe(int, event.get("number"))
    return News(_must(str, event["kind"]), player, number, _read_cells(event.get("cells", ())))


def _read_all_news(event: Mapping[str, Any]) -> tuple[News, ...]:
    return tuple(_read_news(each) for each in event.get("news", ()))


def _read_names(event: Mapping[str, Any]) -> tuple[str, ...]:
    """What is not a list of names is none: the game matters more."""
    names = event.get("names")
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return tuple(names)
    return ()


def _read_bearing(degrees: float | None) -> float | None:
    if degrees is not None and not math.isfinite(float(degrees)):
        raise ValueError(degrees)
    return None if degrees is None else float(degrees)


def _read_start(event: Mapping[str, Any]) -> Started:
    seats = tuple(map(_read_bearing, event.get("seats", ())))
    news, names = _read_all_news(event), _read_names(event)
    return Started(_read_setup(event), _read_placement(event), news, names, seats)


def _read_deed(event: Mapping[str, Any]) -> Deed:
    strokes = Sides.from_letters(event.get("strokes", ""))
    return Deed(_must(str, event.get("deed", "")), _read_cells(event.get("cells", ())), strokes)


def _read_take_back(event: Mapping[str, Any]) -> TookBack:
    return TookBack(
        _must(int, event["player"]),
        _must(str, event["move"]),
        _must(int, event["steps"]),
        bool(event.get("lifted")),
        bool(event.get("revised")),
        _read_deed(event) if "deed" in event else None,
        _maybe(int, event.get("by")),
    )


def _read_move(event: Mapping[str, Any]) -> Moved:
    return Moved(
        _must(int, event["player"]),
        _must(str, event["move"]),
        _read_deed(event),
        _read_all_news(event),
        bool(event.get("inferred")),
        bool(event.get("forced")),
        _read_bearing(event.get("bearing")),
    )


def _read_foul(event: Mapping[str, Any]) -> Fouled:
    foul = Foul(
        _must(str, event["rule"]),
        _read_cells(event.get("cells", ())),
        _must(str, event.get("reason", "")),
        Sides.from_letters(event.get("sides", "")),
        _maybe(int, event.get("number")),
    )
    seat = Sides[event["seat"]] if "seat" in event else None
    player, by = _must(int, event["player"]), _maybe(int, event.get("by"))
    return Fouled(player, _must(str, event["move"]), foul, by, seat, bool(event.get("declared")))


def _read_learnt(event: Mapping[str, Any]) -> Learnt:
    return Learnt(
        _read_setup(event["setup"]) if "setup" in event else None,
        _read_placement(event),
        frozenset(_read_cells(event["loose"])) if "loose" in event else None,
        {_read_cells([cell])[0]: _must(str, text) for cell, text in event.get("misread", ())},
        frozenset(_read_cells(event["unsure"])) if "unsure" in event else None,
    )


def _read_command(event: Mapping[str, Any]) -> Command:
    match event["command"]:
        case "declare":
            return commands.Declare(_must(str, event["move"]))
        case "correct":
            return commands.Correct(_must(str, event["name"]), _must(str, event["value"]))
        case "answer":
            return commands.Answer(commands.Reply(event["reply"]))
        case "name":
            return commands.Name(_read_names(event))
        case "new":
            rules = _read_rules(event["rules"]) if "rules" in event else None
            game, players = _maybe(str, event.get("game")), _maybe(int, event.get("players"))
            return commands.NewGame(game, players, rules)
    kind: Any = COMMANDS[event["command"]]
    command: Command = kind()
    return command
