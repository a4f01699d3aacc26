import errno
import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gemji.config.encoding import decode
from gemji.errors import BadInput
from gemji.history import log_format
from gemji.history.log_writer import LogWriter

GAME = {"type": "game", "format": 1, "game": "roots"}
MOVE = {"type": "move", "t": 1.5, "player": 1, "move": "c3 NS"}
NOTE = {"type": "note", "t": 2}


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def resumed(path):
    log_writer = LogWriter(path.parent, path)
    if log_writer.last_game():
        log_writer.carry_on(path)
    else:
        log_writer.start(resuming=True)
        log_writer.write([GAME])
    log_writer.write([NOTE])
    log_writer.close()
    return lines(path)


def test_each_game_gets_a_file_in_counted_order_whatever_the_date(tmp_path):
    (tmp_path / "00009-2099-01-01-maze.jsonl").write_text(log_format.as_text([GAME]))
    log_writer = LogWriter(tmp_path)
    log_writer.write([NOTE])
    log_writer.write([GAME, MOVE])
    log_writer.write([NOTE, GAME])
    log_writer.close()
    saved = log_format.saved_games(tmp_path)
    assert [path.name[:5] for path in saved] == ["00009", "00010", "00011"]
    assert [lines(path) for path in saved] == [[GAME], [GAME, MOVE, NOTE], [GAME]]


def test_a_log_cut_at_any_byte_keeps_its_whole_lines_and_takes_more(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    events, path = [GAME, MOVE, MOVE], tmp_path / "log"
    whole = log_format.as_text(events).encode()
    for length in range(len(whole) + 1):
        for unwritten in (b"", b"\0" * 40):
            path.write_bytes(whole[:length] + unwritten)
            kept = events[: whole[: length + 1].count(b"\n")]
            assert resumed(path) == [*(kept or [GAME]), NOTE], length


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_by_a_windows_editor_can_be_carried_on(tmp_path, encoding):
    path = tmp_path / "log"
    path.write_bytes(log_format.as_text([GAME, MOVE]).replace("\n", "\r\n").encode(encoding))
    assert resumed(path) == [GAME, MOVE, NOTE]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (log_format.as_text([GAME | {"format": 2}]) + '{"ty', "in format 2"),
        (log_format.as_text([GAME]) + "oops\n" + log_format.as_text([MOVE]), "line 2"),
        (log_format.as_text([MOVE]), "line 1"),
        (log_format.as_text([GAME, MOVE | {"t": "soon"}]), "line 2"),
        ("my shopping list", "line 1"),
        ('{"fx": 500}', "line 1"),
        ("\0\0\0 ftypisom\0\0}", "line 1"),
    ],
)
def test_what_is_not_a_log_of_ours_is_refused_untouched(tmp_path, content, message):
    path = tmp_path / "log"
    path.write_text(content)
    with pytest.raises(BadInput, match=message):
        resumed(path)
    assert path.read_text() == content


def test_a_named_log_must_be_empty_and_have_one_writer(tmp_path):
    first = LogWriter(tmp_path, tmp_path / "log")
    first.start()
    with pytest.raises(BadInput, match="another referee"):
        LogWriter(tmp_path, tmp_path / "log").start()
    first.write([GAME])
    with pytest.raises(BadInput, match="--resume"):
        LogWriter(tmp_path, tmp_path / "log").start()
    with pytest.raises(BadInput, match="another referee"):
        resumed(tmp_path / "log")
    first.close()


def test_lines_that_a_full_disk_refused_are_saved_later_in_order(tmp_path, monkeypatch, capsys):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    log_writer = LogWriter(tmp_path)
    log_writer.write([GAME])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        log_writer.write([MOVE])
        log_writer.write([GAME, MOVE])
    assert log_writer.failing
    assert capsys.readouterr().err.count("no space left") == 1
    log_writer.write([NOTE])
    log_writer.close()
    assert not log_writer.failing
    assert list(map(lines, log_format.saved_games(tmp_path))) == [[GAME, MOVE], [GAME, MOVE, NOTE]]


def test_a_games_folder_that_cannot_be_made_does_not_stop_play(tmp_path):
    (tmp_path / "file").touch()
    log_writer = LogWriter(tmp_path / "file" / "games")
    assert log_writer.last_game() is None
    log_writer.write([GAME])
    assert log_writer.failing


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.binary(max_size=20), st.integers(0, 100), st.integers(0, 10))
def test_damage_anywhere_gives_games_or_one_clear_refusal(junk, place, lost):
    whole = log_format.as_text([GAME, MOVE]).encode()
    try:
        games = log_format.parse(
            decode(whole[:place] + junk + whole[place + lost :], Path("x")), Path("x")
        )
    except BadInput as error:
        assert str(error).startswith("x")
    else:
        assert all(game.events[0]["type"] == "game" for game in games)


def test_resuming_reads_and_mends_only_the_last_game(tmp_path, monkeypatch):
    path, game = tmp_path / "log", log_format.as_text([GAME, MOVE])
    path.write_text(game * 500 + '{"type": "game", "form')
    monkeypatch.setattr(log_format, "LIMIT_BYTES", 2 * len(game))
    log_writer = LogWriter(tmp_path, path)
    assert [number for number, _ in log_writer.last_game().lines] == [999, 1000]
    log_writer.carry_on(path)
    log_writer.close()
    assert (path.read_text(), log_writer.failing) == (game * 500, False)
