"""What the referee says as an opponent, and its hints, in any game."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gemji.wording.announcements import Announcement, Tone
from gemji.wording.blanks import cell_blanks, strokes_words
from gemji.wording.common import AT_CELL, PUT_BACK
from gemji.wording.interface import Wording
from gemji.wording.lines import line
from gemji.wording.viewpoint import Viewpoint
from referee.opponent.interface import Advice
from referee.pieces import Cell, Sides
from referee.verdicts import Chose, Level, Seated
from referee.view import View

SEATED = line("I am Player {player}", "I will play as Player {player}.")
LEVELS = {level: line("", f"The level is {level}.") for level in Level}
UNSEATED = line("Referee only", "I will only referee.")
NO_OPPONENT = line("Referee only", "I can't play this game, but I can referee it.")
THINKING = line("Thinking")
NO_HINT = line("No hint", "I have no hint just now.")
WRONG_PLACE = line("Not my move", "That is not my move.", cure=PUT_BACK)
FITS = line("Tiles fit here", *AT_CELL, "{strokes}.")
FITS_NOWHERE = line("", "No place fits.")


def seated(verdict: Seated) -> Announcement:
    blanks = {"player": str(verdict.player)}
    told = (SEATED, LEVELS[verdict.level]) if verdict.player else (UNSEATED,)
    phrases = tuple(phrase for each in told for phrase in each.said(blanks))
    return Announcement(phrases, Tone.NOTICE, told[0].shown(blanks), patient=True)


def my_move(words: Wording, chose: Chose, view: View) -> Announcement:
    if view.path != chose.path:
        return Announcement()  # It has been made already.
    return directions(words, Advice(chose.move, chose.deed, chose.path), view, chose.seat, own=True)


def directions(
    words: Wording, advice: Advice, view: View, seat: Sides, own: bool = False
) -> Announcement:
    told = words.directions(advice, view, seat, own) if words.directions else Announcement()
    return replace(told, tone=Tone.NOTICE, patient=True)


def what_fits(
    words: Wording, fits: Mapping[str, Sequence[Advice]], facing: Viewpoint, asked: int
) -> Announcement:
    """One way to lay each kind of tile; the next way, each time that it is `asked` again."""
    phrases: list[str] = []
    cells: list[Cell] = []
    for kind, ways in fits.items():
        phrases += words.kinds[kind].said({})
        if not ways:
            phrases += FITS_NOWHERE.said({})
            continue
        deed = ways[asked % len(ways)].deed
        strokes = strokes_words(deed.strokes, facing)
        phrases += FITS.said({"strokes": strokes, **cell_blanks(deed.cells, facing)})
        cells += deed.cells
    return Announcement(tuple(phrases), Tone.NOTICE, FITS.caption, tuple(cells))
