import json
import zipfile
from pathlib import Path

import av
import numpy as np
import pytest

from gemji.cli import main
from gemji.history import kept_film
from gemji.history.film_keeper import FilmKeeper
from gemji.history.packed_film import PackedFilm
from gemji.live import rejudging
from referee.following import Choices
from tests.scripted import GAME, ScriptedEyes, blank_film, watch
from vision.frames import Frame

SAMPLE = Path(__file__).parents[2] / "samples" / "report-1-with-film-1.zip"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


def frame(tenths, moving=True):
    picture = np.full((91, 161, 3), 90, np.uint8)
    left = tenths * 7 % 140 if moving else 0
    picture[30:60, left : left + 20] = 230
    return Frame(picture, tenths / 10)


def film_of(keeper, log, tenths, begins=10, moving=lambda _: True):
    for tenth in tenths:
        keeper.look(frame(tenth, moving(tenth)))
        if tenth == tenths.start + begins:
            log.touch()
            keeper.begin_game(log, tenth / 10, Choices())
    keeper.close()
    return kept_film.parts_of(kept_film.film_folder(log))


def rulings(log):
    events = map(json.loads, Path(log).read_text().splitlines())
    return [(e["type"], e.get("move")) for e in events if e["type"] not in ("grid", "sight")]


def test_frames_come_back_at_their_times_and_a_still_table_is_held(tmp_path):
    keeper = FilmKeeper(None, tmp_path, 10**7)
    parts = film_of(keeper, tmp_path / "1-a.jsonl", range(400), moving=lambda t: not 50 < t < 250)
    assert not kept_film.parts_of(tmp_path / "next.film")
    with zipfile.ZipFile("film.zip", "w") as archive:
        for part in parts:
            archive.write(part, f"film/{part.name}")
    with PackedFilm(Path("film.zip")) as film:
        frames = list(film)
    assert [round(each.seconds * 10) for each in frames] == list(range(400))
    assert len({id(each.picture) for each in frames}) < 240
    for tenth in (0, 11, 49, 251, 399):
        assert (
            np.abs(frames[tenth].picture - frame(tenth).picture[:90, :160].astype(int)).mean() < 3
        )


def test_old_games_make_room_and_a_game_too_long_for_the_cap_stops_with_one_line(tmp_path, capsys):
    def used():
        return sum(path.stat().st_size for path in tmp_path.glob("*.film/*.mkv"))

    first, second = tmp_path / "1-a.jsonl", tmp_path / "2-b.jsonl"
    film_of(FilmKeeper(None, tmp_path, 10**7), first, range(600))
    cap = used()
    assert film_of(FilmKeeper(None, tmp_path, cap), second, range(3000))
    assert not kept_film.parts_of(kept_film.film_folder(first))
    assert 0.8 * cap < used() < 1.05 * cap
    assert capsys.readouterr().err.count("filled film_megabytes") == 1


def test_only_the_last_minutes_before_a_game_are_kept(tmp_path):
    parts = film_of(FilmKeeper(None, tmp_path, 10**7), tmp_path / "1-a.jsonl", range(2500), 2490)
    assert [float(part.stem[-12:]) for part in parts] == pytest.approx(
        [120, 150, 180, 210, 240, 249.1], abs=1
    )


def test_a_disk_that_refuses_the_film_is_told_of_once(tmp_path, capsys):
    (tmp_path / "next.film").touch()
    keeper = FilmKeeper(None, tmp_path, 10**7)
    for tenth in range(5):
        keeper.look(frame(tenth))
    assert capsys.readouterr().err.count("Cannot keep the film") == 1


def test_no_film_is_kept_unless_asked_for(tmp_path, capsys):
    watch(blank_film(tmp_path / "game.avi", 2), tmp_path / "game.jsonl")
    assert not list(tmp_path.glob("**/*.film"))
    assert main(["report", "game.jsonl", "--output", "report.zip"]) == 0
    assert main(["watch", "report.zip", "--rejudge", "--batch"]) == 2
    assert "holds no film" in capsys.readouterr().err


def test_the_first_format_is_rejudged_with_its_presses_and_saves_no_game(monkeypatch, capsys):
    monkeypatch.setattr(rejudging, "calibrated_watcher", lambda *_, **__: ScriptedEyes(GAME[:1]))
    assert main(["watch", str(SAMPLE), "--rejudge", "--batch"]) == 0
    assert "Player 2 drew" in capsys.readouterr().out
    assert not list(Path().iterdir())


def test_a_real_film_is_kept_packed_and_rejudged_to_the_same_verdicts():
    film = Path(rejudging.__file__).parents[1] / "samples" / "roots.mp4"
    with av.open(film) as whole, av.open("start.mp4", "w") as start:
        video = start.add_stream_from_template(whole.streams.video[0])
        for packet in whole.demux(video=0):
            if packet.dts is not None and packet.dts * packet.time_base < 14:
                packet.stream = video
                start.mux(packet)
    assert main(["watch", "start.mp4", "--batch", "--keep-film", "--log", "first"]) == 0
    assert main(["report", "first", "--output", "report.zip"]) == 0
    assert main(["watch", "report.zip", "--rejudge", "--batch", "--log", "second"]) == 0
    assert rulings("second") == rulings("first")
    assert [kind for kind, _ in rulings("first")].count("move") >= 2
