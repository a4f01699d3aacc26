import textwrap

import pytest

from gemji.config.settings import Speech
from gemji.wording import common
from gemji.wording.announce import WORDINGS, all_phrases, announce, explain
from gemji.wording.announce import reason as reason_for
from gemji.wording.announcements import Tone
from gemji.wording.blanks import place_words
from referee.games import GAMES, opening
from referee.pieces import Cell, Extent, Sides
from referee.rules import Deed, Foul, News, Setup
from referee.verdicts import NOTICES, Finished, Fouled, Moved, Notice, Started

VIEW = opening(Setup("roots")).view()
C3 = Cell(2, 2)
TILE = Moved(1, "c3 NS", Deed("tile", (C3,), Sides.N | Sides.S), (News("switch-odd", 2),))


def said(*verdicts, speech=Speech.BRIEF, game="roots"):
    return announce(verdicts, game, VIEW, speech)


def every_verdict(game):
    for player in range(1, game.players[-1] + 1):
        yield from (Started(Setup(game.name)), Finished(player), Finished(None))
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
