import sys
from dataclasses import replace

from gemji.cameras import open_source
from gemji.displays.terminal import Terminal, with_progress
from gemji.wording.announcements import Announcement, Tone
from gemji.wording.updates import Update
from referee.games import opening
from referee.pieces import Cell
from referee.rules import Setup
from referee.verdicts import Corrected
from tests.scripted import blank_film

FOUL = Announcement(("Take it back.",), Tone.FOUL, "Too wide", (Cell(0, 0),))
MOMENT = Update(65, FOUL, opening(Setup("roots")).view(), (Corrected({"[/red]": "\x1b[2J"}),))


def as_terminal(monkeypatch, stream):
    monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")


def test_a_pipe_gets_plain_lines(capsys):
    terminal = Terminal()
    with terminal.live():
        terminal.hear(MOMENT)
    assert capsys.readouterr().out == '  1:05  Corrected: [/red] ?[2J\n  1:05  "Take it back."\n'


def test_names_stand_for_the_players_and_stay_text(capsys, monkeypatch):
    as_terminal(monkeypatch, sys.stdout)
    view = replace(MOMENT.view, names=("[/b]\\1{0}\x1b", ""))
    asked = Announcement(("Did Player 1 draw a tile?", "Player 2 to play."))
    terminal = Terminal()
    with terminal.live():
        terminal.hear(Update(0, asked, view))
    shown = capsys.readouterr().out
    assert r'"Did [/b]\1{0}? draw a tile? Player 2 to play."' in shown
    assert r"Player 1 ([/b]\1{0}?): plays even" in shown and " Player 2: plays odd" in shown


def test_a_terminal_gets_the_board_too_and_typed_text_stays_text(capsys, monkeypatch):
    as_terminal(monkeypatch, sys.stdout)
    terminal = Terminal()
    with terminal.live():
        terminal.hear(MOMENT)
        terminal.echo("[/bold]\x9b2J")
    shown = capsys.readouterr().out
    for text in ("[·]", "▶ Player 1: plays even, tiles 7", "Too wide", "[/red]", ":[/bold]2J_"):
        assert text in shown


def test_a_batch_shows_its_progress_and_passes_on_every_frame(capsys, monkeypatch, tmp_path):
    as_terminal(monkeypatch, sys.stderr)
    film = blank_film(tmp_path / "film.avi", 4)
    with open_source(str(film)) as source, with_progress(source) as frames:
        assert len(list(frames)) == 40
    assert "50%" in capsys.readouterr().err
