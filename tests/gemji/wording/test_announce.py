import textwrap
from dataclasses import replace
from typing import get_args

import pytest

from gemji.config.settings import Speech
from gemji.wording import common
from gemji.wording.announce import WORDINGS, all_phrases, announce, explain
from gemji.wording.announce import reason as reason_for
from gemji.wording.announcements import Tone
from gemji.wording.blanks import place_words
from gemji.wording.written import with_names
from referee.commands import NewGame
from referee.games import GAMES, opening
from referee.pieces import Cell, Extent, Sides
from referee.rules import Deed, Foul, News, Setup
from referee.verdicts import (
    NOTICES,
    Asked,
    Chose,
    Commanded,
    Corrected,
    Finished,
    Fouled,
    Learnt,
    Moved,
    Named,
    Notice,
    Question,
    Restored,
    Seated,
    Started,
    TookBack,
    Verdict,
)
from referee.view import Result

VIEW = opening(Setup("roots")).view()
C3 = Cell(2, 2)
TILE = Moved(1, "c3 NS", Deed("tile", (C3,), Sides.N | Sides.S), (News("switch-odd", 2),))


def said(*verdicts, speech=Speech.BRIEF, game="roots", view=VIEW):
    return announce(verdicts, game, view, speech)


def every_verdict(game):
    for player in range(1, game.players[-1] + 1):
        yield from (Started(Setup(game.name)), Finished(player), Finished(None))
        yield from (Finished(player, counted=True), Restored(), Corrected({"turn": "1"}))
        yield from (Seated(player), Seated(None), Commanded(NewGame(players=game.players[-1])))
        yield from (Asked(News(kind, player)) for kind in Question)
        yield from (TookBack(1, "", deed=Deed(kind), by=player) for kind in game.deeds)
        yield from (TookBack(1, "", 0, by=player), TookBack(1, "correction"))
        yield Notice(News("other-game"), game.name)
        for n, cell in enumerate((Cell(0, 0), Cell(-1, 3), Cell(8, 8), Cell(2, 4)), 1):
            cells, side = (cell, C3), Sides.N.turned(n)
            yield from (
                Moved(player, "", Deed(kind, cells, Sides(4 * n - 1))) for kind in game.deeds
            )
            yield from (Notice(News(kind, player, n, cells)) for kind in (*game.news, *NOTICES))
            for rule, reason in game.reasons:
                foul = Foul(rule, cells, reason, side, n)
                yield from (Fouled(1, "", foul, player, seat) for seat in (None, *Sides))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_everything_that_a_game_can_bring_has_words_that_can_be_spoken_and_shown(game):
    words, phrases = WORDINGS[game.name], set(all_phrases())
    assert (set(words.fouls), set(words.news)) == (set(game.reasons), set(game.news))
    assert set(words.deeds) == set(game.deeds)
    assert set(common.NOTICES) == set(NOTICES)
    unspoken = {Named, Learnt, Chose}  # the referee's own moves are told in the opponent's tests
    assert set(map(type, every_verdict(game))) == set(get_args(Verdict)) - unspoken
    for verdict in every_verdict(game):
        told = said(verdict, speech=Speech.FULL, game=game.name)
        assert set(told.phrases) <= phrases
        assert told.phrases or told.caption
        lines = textwrap.wrap(told.caption, 10, break_long_words=False)
        assert len(lines) <= 3 and all(len(line) <= 10 for line in lines), told.caption
    assert set(explain(game.name).phrases) <= phrases


@pytest.mark.parametrize(
    ("seat", "where"),
    [
        (Sides.S, "on your left"),
        (Sides.N, "on your right"),
        (Sides.W, "nearest you"),
        (Sides.E, "farthest from you"),
    ],
)
def test_a_westward_stroke_is_told_from_the_seat_of_whoever_laid_it(seat, where):
    told = said(Fouled(1, "c3 W", Foul("mismatch", (C3,), "stroke", Sides.W), 2, seat))
    assert told.sentence == f"Player 2, the stroke {where} meets a blank side. Please take it back."
    assert (told.tone, told.cells, told.vital) == (Tone.FOUL, (C3,), True)


def test_nobody_is_named_when_the_arm_did_not_tell():
    told = said(Fouled(1, "c3 W", Foul("mismatch", (C3,), "stroke", Sides.W)))
    assert told.sentence == "A stroke on that tile meets a blank side. Please take it back."


@pytest.mark.parametrize(
    ("seat", "where"),
    [
        (Sides.S, "near you, on your left"),
        (Sides.W, "near you, on your right"),
        (Sides.N, "on the far side, to your right"),
        (Sides.E, "on the far side, to your left"),
        (None, "near a corner"),
    ],
)
def test_a1_is_found_from_every_seat(seat, where):
    assert place_words(Cell(0, 0), Extent(Cell(0, 0), 5, 5), seat) == where


def test_how_much_is_said_of_a_legal_move():
    assert said(TILE, speech=Speech.TONES).sentence == ""
    assert said(TILE).sentence == "Switch! Player 2 plays odd."
    assert said(TILE, speech=Speech.FULL).sentence.startswith(
        "Player 1 lays a tile. Column C, row three. Strokes north and south. Switch!"
    )
    assert {said(TILE, speech=speech).tone for speech in Speech} == {Tone.LEGAL}


def test_a_guessed_draw_and_a_win_are_said_in_one_breath_even_with_tones_only():
    draw = Moved(2, "draw", Deed("draw"), inferred=True)
    told = said(draw, TILE, Finished(1), speech=Speech.TONES)
    assert told.sentence == "Player 2 drew a tile. Player 1 wins! Well played."
    assert (told.tone, told.caption, told.vital) == (Tone.WIN, "Player 1 wins!", True)


def test_a_move_that_was_only_declared_or_written_has_nothing_to_take_back():
    fouled = Fouled(1, "g1-g2", Foul("no-path", (C3,), "count", number=3), declared=True)
    reason = "That way starts on a three, so it needs three steps."
    assert said(fouled, game="maze").sentence == reason_for(fouled, "maze") == reason


DRAW = Moved(2, "draw", Deed("draw"), inferred=True)
REVISION = (
    TookBack(1, "c3 N", 2, revised=True),
    DRAW,
    TILE,
    Notice(News("revised", 2, cells=(C3,))),
)


@pytest.mark.parametrize("speech", Speech)
def test_a_question_is_asked_however_little_is_said_and_in_place_of_the_guess(speech):
    told = said(DRAW, replace(TILE, news=()), Asked(News("drew", 2)), speech=speech)
    assert told.sentence.endswith("Did Player 2 draw a tile? If not, press undo.")
    assert "drew" not in told.sentence
    assert (told.caption, told.vital) == ("Did Player 2 draw?", True)


def test_a_foul_that_may_be_a_changed_mind_offers_to_count_it():
    foul = Fouled(2, "g2-g3", Foul("turn", (C3,)))
    told = said(foul, Asked(News("changed-mind", 1)), game="maze")
    assert told.sentence == (
        "It is not that pawn's turn. Please put the pawn back. "
        "Or did Player 1 change their mind? If so, press accept."
    )
    assert told.tone is Tone.FOUL


@pytest.mark.parametrize("speech", Speech)
def test_a_revision_is_one_sentence(speech):
    told = said(*REVISION, speech=speech)
    assert told.sentence == "Sorry, I had that wrong, and it is Player 2 to play."
    assert (told.caption, told.cells, told.vital) == ("My mistake", (C3,), True)
    withdrawn = said(Restored(), Notice(News("revised")), speech=speech)
    assert withdrawn.sentence == "Sorry, that was no foul after all."


def test_the_moves_that_were_played_past_a_foul_are_not_told_one_by_one():
    told = said(replace(TILE, forced=True), DRAW, TILE, Notice(News("joined", 2)))
    assert told.sentence == "I will follow the game from here. Player 2 to play."


def test_a_revision_that_ends_the_game_names_the_winner_and_nobody_to_play():
    told = said(*REVISION, Finished(1), view=replace(VIEW, result=Result(1)))
    assert told.sentence == "Sorry, I had that wrong. Player 1 wins! Well played."


@pytest.mark.parametrize(
    ("took_back", "what"),
    [
        (TookBack(1, "c3 NS", deed=TILE.deed, by=1), "Player 1's tile is taken back."),
        (TookBack(1, "draw", deed=DRAW.deed, by=1), "Player 1's draw is taken back."),
        (TookBack(1, "c3 N", 0, by=2), "The foul is taken back. Every legal move stands."),
        (TookBack(1, "correction"), "The correction is taken back."),
        (TookBack(1, "c3 NS"), "That move is taken back."),
    ],
)
def test_undo_names_what_it_took_back(took_back, what):
    assert said(took_back, speech=Speech.TONES).sentence == f"{what} Player 1 to play."


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_kind_of_move_has_a_name_when_it_is_taken_back(game):
    assert set(WORDINGS[game.name].undone) == set(game.deeds)


def test_a_win_on_a_count_tells_how_to_dispute_it():
    told = said(Finished(1, counted=True), speech=Speech.TONES)
    assert told.sentence.endswith("That is by my count. If you still have tiles, press undo.")
    assert (told.caption, told.tone) == ("Player 1 wins!", Tone.WIN)


def test_the_wrong_game_on_the_table_is_named():
    told = said(Notice(News("other-game"), "maze"), view=None)
    assert told.sentence.startswith("The table shows Maze. That is not the game that was chosen.")
    assert (told.caption, told.vital) == ("This is Maze", True)


def test_names_reach_the_screens_as_text_and_never_the_voice():
    names = ("{player}|\\1 Player 2", "")
    told = said(Finished(1), view=replace(VIEW, names=names))
    assert told == said(Finished(1))
    assert with_names(told.sentence, names) == "{player}|\\1 Player 2 wins! Well played."
