import os
import sys
from itertools import accumulate

import numpy as np
import pytest

from gemji.cameras import open_source
from gemji.errors import BadInput
from tests.numbered_films import number_of, tag_quarter_turn_clockwise, write_film

EVEN = [n / 10 for n in range(60)]
SLOW_THEN_FAST = list(accumulate([0] + [0.4] * 30 + [0.02] * 150))
FAST_THEN_SLOW = list(accumulate([0] + [0.02] * 150 + [0.4] * 30))


def played(path, start=0.0):
    with open_source(str(path), start=start) as film:
        return {number_of(frame.picture): frame.seconds for frame in film}


@pytest.mark.parametrize(
    "name", ["game.mp4", "game.mov", "game.mkv", "game.avi", "game.ts"], ids=str
)
def test_every_frame_comes_with_its_time(tmp_path, name):
    film = write_film(tmp_path / name, EVEN, "mjpeg" if name.endswith("avi") else "libx264")
    assert played(film) == pytest.approx(dict(enumerate(EVEN)), abs=0.002)
    with open_source(str(film)) as source:
        assert not source.live
        assert source.duration == pytest.approx(6, abs=0.11)


@pytest.mark.parametrize("times", [EVEN, SLOW_THEN_FAST, FAST_THEN_SLOW])
@pytest.mark.parametrize("start", [0, 0.51, 2.51, 5.01, 13.01, 99])
def test_a_varying_rate_keeps_true_times_from_any_start(tmp_path, times, start):
    wanted = {number: seconds for number, seconds in enumerate(times) if seconds >= start}
    film = write_film(tmp_path / "phone.mp4", times)
    assert played(film, start) == pytest.approx(wanted, abs=0.002)


@pytest.mark.parametrize(("rate", "step"), [(5, 1), (10, 1), (15, 2), (30, 3), (60, 6)])
def test_a_thinned_film_gives_at_most_eleven_frames_a_second(tmp_path, rate, step):
    film = write_film(tmp_path / "game.mp4", [n / rate for n in range(36)])
    with open_source(str(film), thinned=True) as source:
        given = {number_of(frame.picture): frame.seconds for frame in source}
    assert given == pytest.approx({n: n / rate for n in range(0, 36, step)}, abs=0.002)


def test_a_still_table_gets_fewer_frames_until_it_stirs(tmp_path):
    film, given = write_film(tmp_path / "game.mp4", [n / 15 for n in range(20)]), []
    with open_source(str(film), thinned=True) as source:
        for frame in source:
            given.append(number_of(frame.picture))
            source.resting = 2 <= given[-1] < 14
    assert given == [0, 2, 6, 10, 14, 16, 18]


def test_a_phone_s_hevc_plays(tmp_path):
    film = write_film(tmp_path / "phone.mov", EVEN[:12], "libx265")
    assert played(film) == pytest.approx(dict(enumerate(EVEN[:12])), abs=0.002)


def test_a_film_without_times_still_gets_rising_ones(tmp_path):
    times = list(played(write_film(tmp_path / "pi.h264", EVEN)).values())
    assert len(times) == len(EVEN)
    assert min(np.diff(times)) > 0


def test_the_rotation_tag_is_obeyed(tmp_path):
    film = write_film(tmp_path / "upright.mp4", EVEN[:3])
    tag_quarter_turn_clockwise(film)
    with open_source(str(film)) as source:
        picture = next(iter(source)).picture
    assert picture.shape == (128, 64, 3)
    assert picture[64, 5].tolist() == pytest.approx(
        (0, 0, 255), abs=12
    )  # The bottom is now the left.


@pytest.mark.parametrize(
    "name",
    ["12:30.mp4", "100%d partie é 棋.mp4", "webcam", "-.mp4"]
    + [os.fsdecode(b"caf\xe9.mp4")] * (sys.platform == "linux"),
    ids=ascii,
)
def test_any_file_name_plays(tmp_path, monkeypatch, name):
    write_film(tmp_path / "game.mp4", EVEN[:3]).rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert list(played(name)) == [0, 1, 2]


def test_damage_in_the_middle_does_not_end_the_film(tmp_path, capfd):
    film = write_film(tmp_path / "game.mp4", EVEN)
    content = bytearray(film.read_bytes())
    middle = content.index(b"moov") * 2 // 3
    content[middle : middle + 300] = b"\xff" * 300
    film.write_bytes(content)
    assert 59 in played(film)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.mp4", b""),
        ("noise.mov", bytes(range(256)) * 20),
        ("record.txt", b"game: roots\n" + b"c3 NS\n" * 500),
        ("cut.mp4", None),
    ],
    ids=["empty", "noise", "text", "cut"],
)
def test_what_is_no_film_is_refused_quietly(tmp_path, capfd, name, content):
    path = tmp_path / name
    path.write_bytes(write_film(path, EVEN).read_bytes()[:900] if content is None else content)
    with pytest.raises(BadInput, match=f"{name} is not a film"):
        open_source(str(path))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["gone.mp4", "x" * 5000], ids=["gone", "long"])
def test_a_missing_film_is_named_even_when_waiting(tmp_path, name):
    with pytest.raises(BadInput, match=f"no file or folder .*{name[:8]}"):
        open_source(str(tmp_path / name), wait=True)
