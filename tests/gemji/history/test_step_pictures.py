import cv2
import numpy as np

from gemji.history import step_pictures

PICTURE = np.full((1080, 1920, 3), 90, np.uint8)


def test_pictures_are_small_and_the_oldest_go_first_but_never_the_owners_own(tmp_path):
    old, new = tmp_path / "00009-roots.jsonl", tmp_path / "00010-roots.jsonl"
    old.touch()
    new.touch()
    step_pictures.PictureKeeper().keep(PICTURE, old, 500, 10**6)
    first = step_pictures.picture_path(old, 500)
    assert cv2.imread(str(first)).shape == (540, 960, 3)
    cap = first.stat().st_size * 2
    own = first.with_name("holiday.jpg")
    own.write_bytes(b"x" * cap)
    keeper = step_pictures.PictureKeeper()
    for seconds in (9.5, 10.25, 100):
        keeper.keep(PICTURE, new, seconds, cap)
    kept = {own, step_pictures.picture_path(new, 10.25), step_pictures.picture_path(new, 100)}
    assert set(tmp_path.glob("*/*")) == kept


def test_a_cap_of_nothing_keeps_nothing(tmp_path):
    (tmp_path / "log").touch()
    step_pictures.PictureKeeper().keep(PICTURE, tmp_path / "log", 1, 0)
    assert [path.name for path in tmp_path.iterdir()] == ["log"]
