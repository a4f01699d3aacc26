"""The game in hand, as the page is told it."""

from gemji.live.snapshot import Snapshot
from gemji.page import buttons, standing
from gemji.page.shared_state import Now
from gemji.page.to_json import Json, entry_json, names_json, plain, view_json
from gemji.wording.written import with_names
from referee.verdicts import Asked, Chose, Finished, Fouled, Seated

TOLD_BY_A_NOTE = Fouled | Asked | Finished | Chose | Seated


def state_json(now: Now) -> Json:
    snapshot, told = now.snapshot, now.update.announcement
    view, notes = snapshot.view, standing.notes(now)
    players = range(1, len(view.facts) + 1) if view else ()
    return {
        "serial": now.serial,
        "stage": now.stage,
        "standing": {"main": plain(notes[0]), "notes": plain(notes[1:])},
        "passing": _passing_words(now, notes),
        "view": view and view_json(view),
        "swept_off": snapshot.swept_off and view_json(snapshot.swept_off),
        "names": names_json(view, snapshot.names) if view else [],
        "given_names": [(*snapshot.names, *[""] * player)[player - 1] for player in players],
        "seats": [plain(snapshot.seats.get(player)) for player in players],
        "entries": _entries(now),
        "told": {"caption": told.caption, "sentence": told.sentence, "tone": told.tone},
        "cells": plain(tuple(dict.fromkeys([*snapshot.must_match, *now.update.screen.cells]))),
        "foul": now.foul[0] if now.foul and snapshot.foul else None,
        "refusal": "",
        "speeches": [
            {"serial": serial, "vital": each.vital, "patient": each.patient}
            for serial, each in now.speeches.items()
        ],
        "buttons": plain(list(buttons.toolbar(snapshot))),
        "lesson": _lesson(snapshot),
        "damaged": [each.kind for each in snapshot.damaged],
        "next": _next_game(now),
    }


def _passing_words(now: Now, notes: list[standing.Note]) -> str:
    """What was last said, unless a note says it or it was said of something that is over."""
    update, snapshot = now.update, now.snapshot
    words = with_names(update.announcement.sentence, snapshot.names)
    is_noted = any(isinstance(verdict, TOLD_BY_A_NOTE) for verdict in update.verdicts)
    is_repeated = any(
        words.rstrip(".") in (note.headline, note.detail.rstrip(".")) for note in notes
    )
    return "" if is_noted or is_repeated else words


def _entries(now: Now) -> list[Json]:
    if (game := now.game) is None:
        return []
    name, names = game.position.setup.game, now.snapshot.names
    return [entry_json(entry, name, names, game.standing) for entry in game.entries]


def _lesson(snapshot: Snapshot) -> Json | None:
    if (lesson := snapshot.lesson) is None:
        return None
    if not lesson.under_way:
        return dict(plain(lesson))
    layout = lesson.layout and view_json(lesson.layout)
    return {**plain(lesson), "instruction": lesson.instruction, "layout": layout}


def _next_game(now: Now) -> Json:
    """What the form for a new game starts from."""
    snapshot = now.snapshot
    like = now.game.position.setup if now.game else snapshot.choices
    solo = snapshot.solo.level if snapshot.solo and snapshot.solo.player else ""
    wishes = {"players": like.players, "rules": sorted(like.rules), "solo": solo}
    return {"game": snapshot.game, "names": snapshot.names, **wishes}
