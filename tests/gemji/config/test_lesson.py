import shutil
from pathlib import Path

import numpy as np
import pytest

from gemji.config.lesson import forget_lesson, load_lesson, save_lesson
from gemji.errors import BadInput
from vision.lesson.model import describe_sides

SAMPLE = Path(__file__).parents[2] / "samples/lesson-1.json"


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path))
    return Path(shutil.copy(SAMPLE, tmp_path / "lesson.json"))


def test_a_lesson_of_format_1_still_judges_the_same_sides(saved):
    face = np.full((1, 24, 24, 3), 40, np.uint8)
    face[0, 10:14, 13:] = 220
    for _ in range(2):
        lesson = load_lesson()
        assert (lesson.judge.logits(describe_sides(face))[0] > 0).tolist() == [
            False,
            True,
            False,
            False,
        ]
        save_lesson(lesson)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": 1, "colours": [1, 2]}', "damaged"), ('{"format": 2}', "in format 2")],
)
def test_a_lesson_that_cannot_be_used_is_named_and_left_alone(saved, text, cause):
    saved.write_text(text)
    with pytest.raises(BadInput, match=cause):
        load_lesson()
    assert saved.read_text() == text


def test_a_forgotten_lesson_is_gone(saved):
    assert (forget_lesson(), forget_lesson(), load_lesson()) == (True, False, None)
