import json
import os
import signal
import socket
import subprocess
import sys
import wave
import zipfile
from pathlib import Path

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from gemji.cli import main
from gemji.config import paths
from gemji.errors import BadInput
from gemji.history import log_format
from gemji.live.options import plan
from tests.scripted import GAME, GRID, ScriptedEyes, blank_film, watch
from tests.stream_server import StreamServer

ROOT = Path(__file__).parents[3]
AS_A_COMMAND = "import sys, gemji.cli; sys.exit(gemji.cli.main())"
MOVES = [deed for _, deed in GAME if deed not in ("b1 N", "b1 lifted")]


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return blank_film(tmp_path_factory.mktemp("film") / "game.avi")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


def story(path):
    events = map(json.loads, path.read_text().splitlines())
    return [e.get("move") or e["winner"] for e in events if e["type"] in ("move", "result")]


def test_a_film_is_logged_spoken_and_shown(film, path, tmp_path, capsys):
    watch(film, path, speaker=f"wav:{tmp_path}/said.wav", display=f"png:{tmp_path}/screens")
    assert story(path) == [*MOVES, 1]
    opening = json.loads(path.read_text().splitlines()[0])
    assert opening.items() >= {"type": "game", "format": 1, "game": "roots"}.items()
    with wave.open(str(tmp_path / "said.wav")) as said:
        assert said.getnframes() > 10 * said.getframerate()
    assert len(list((tmp_path / "screens").iterdir())) >= len(GAME)
    assert "0:15  Result: Player 1 wins" in capsys.readouterr().out


def test_a_torn_log_resumes_from_its_last_time_with_its_grid(film, path):
    watch(film, path)
    whole = path.read_text()
    cut = whole.rindex("\n", 0, whole.index("c2 NS")) + 1
    path.write_text(whole[: cut + 17])
    with pytest.raises(BadInput, match="--resume"):
        watch(film, path)
    assert watch(film, path, resume=True).numbers == GRID.numbers
    assert path.read_text().startswith(whole[:cut])
    assert story(path) == [*MOVES, 1]


def test_a_game_resumes_whole_from_a_log_cut_in_or_after_any_line(film, path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    watch(film, path)
    whole = path.read_bytes()
    for end in (at for at, byte in enumerate(whole) if byte == ord("\n")):
        for length in (end - 9, end):
            path.write_bytes(whole[:length])
            watch(film, path, resume=True)
            assert story(path) == [*MOVES, 1], whole[:length]


def test_without_a_named_log_the_latest_saved_game_is_resumed(film, tmp_path):
    watch(blank_film(tmp_path / "start.avi", 6), resume=True)
    watch(film, resume=True)
    assert list(map(story, log_format.saved_games(paths.games_folder()))) == [[*MOVES, 1]]


def test_a_saved_game_from_a_newer_release_is_named_and_left_alone(film, capsys):
    newer = paths.games_folder() / "00001-roots.jsonl"
    newer.parent.mkdir(parents=True)
    newer.write_text(text := '{"type": "game", "format": 2}\n{"ty')
    with pytest.raises(BadInput, match="format 2"):
        watch(film, newer, resume=True)
    watch(film, resume=True)
    assert "00001-roots.jsonl is in format 2" in capsys.readouterr().err
    assert newer.read_text() == text
    assert story(log_format.saved_games(newer.parent)[-1]) == [*MOVES, 1]


@pytest.mark.parametrize("stop", ["kill", "terminate", "type"])
def test_a_real_process_that_is_stopped_has_saved_all_that_it_announced(film, path, stop):
    command = [sys.executable, "-m", "tests.scripted", film, path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as referee:
        assert any("Player 1: a1 NE" in line for line in referee.stdout)
        if stop != "type":
            getattr(referee, stop)()
        referee.communicate("quit\n" if stop == "type" else "", timeout=30)
    assert referee.returncode == (-signal.SIGKILL if stop == "kill" else 0)
    assert story(path)[:1] == MOVES[:1]
    assert len(story(path)) < len(MOVES)
    watch(film, path, resume=True)
    assert story(path) == [*MOVES, 1]


def test_a_report_holds_the_game_and_replays_it_with_the_same_words(film, tmp_path, capsys):
    watch(film)
    watched = capsys.readouterr().out
    paths.settings_file().write_text("source = rtsp://me:hunter2@phone.example/")
    report = tmp_path / "report.zip"
    assert main(["report", "--output", str(report)]) == 0
    with zipfile.ZipFile(report) as archive:
        assert [Path(name).suffix for name in archive.namelist()] == [".json", ".jsonl"] + [
            ".jpg"
        ] * 14
        assert b"hunter2" not in archive.read("report.json")
        assert "numpy" in json.loads(archive.read("report.json"))["versions"]
    capsys.readouterr()
    assert main(["watch", str(report), "--batch"]) == 0
    assert capsys.readouterr().out == watched[watched.index("  0:01  Roots") :]


def test_as_a_service_it_feeds_the_watchdog_and_obeys_a_button(tmp_path, path, monkeypatch):
    pins = MockFactory()
    monkeypatch.setattr(Device, "pin_factory", pins)

    class Pressing(ScriptedEyes):
        def see(self, frame):
            board = super().see(frame)
            if board and board.pieces:
                pins.pin(5).drive_low()
                pins.pin(5).drive_high()
            return board

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        monkeypatch.chdir(tmp_path)
        systemd.bind("notify")
        systemd.settimeout(10)
        monkeypatch.setenv("NOTIFY_SOCKET", "notify")
        monkeypatch.setenv("WATCHDOG_USEC", "1000000")
        watch(
            blank_film(tmp_path / "short.avi", 1.5), path, batch=False, watcher=Pressing, draw_pin=5
        )
        assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
    assert story(path) == ["a1 NE", "draw"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_the_transcript_ends_no_game(film, path):
    command = [sys.executable, "-m", "tests.scripted", film, path, "--batch"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("no space left")) == (0, 1)
    assert story(path) == [*MOVES, 1]


def test_a_silent_stream_is_announced_and_can_be_stopped(film, path):
    with StreamServer(film) as server:
        command = [sys.executable, "-c", AS_A_COMMAND, "watch", server.url, "--speaker", "none"]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        with subprocess.Popen([*command, "--port", "0"], cwd=ROOT, text=True, **pipes) as referee:
            assert any("is ready" in line for line in referee.stdout)
            server.freeze(600)
            assert any("lost the camera" in line for line in referee.stdout)
            referee.terminate()
            assert referee.wait(60) == 0


def test_names_are_given_in_the_order_of_turns():
    assert plan(names=" Ann Lee,, Zo\xeb ").choices.names == ("Ann Lee", "", "Zo\xeb")
