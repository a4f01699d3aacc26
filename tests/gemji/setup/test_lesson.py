import functools
import threading

import cv2
import numpy as np
import pytest

from gemji.cli import main
from gemji.config.lesson import load_lesson
from gemji.controls.keyboard import Keyboard
from gemji.controls.requests import Action
from gemji.setup import lesson
from gemji.setup.lesson import GuidedLesson, LessonMode, LessonScore
from models.synthetic.rooms import random_room
from referee.pieces import Cell
from vision.frames import Frame
from vision.lesson.layouts import LAYOUTS
from vision.lesson.model import Lesson
from vision.lesson.training import Outcome

HALF_TURNED = LAYOUTS[0] | {Cell(1, 0): LAYOUTS[1][Cell(1, 0)]}


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))


@functools.cache
def room():
    """An easy one, on plain wood: these tests are of the guiding, not of the finder."""
    rng = np.random.default_rng(5)
    return random_room(rng, (480, 360), (5, 2), "print", held_out=False, most_tilt=10)


@functools.cache
def picture(number):
    layout = {"bare": {}, "half": HALF_TURNED}.get(number)
    layout = LAYOUTS[number] if layout is None else layout
    return room().photograph(np.random.default_rng(1), {c: [tile] for c, tile in layout.items()})


def saved(folder, *numbers):
    folder.mkdir(exist_ok=True)
    paths = [str(folder / f"{index}.png") for index in range(len(numbers))]
    for path, number in zip(paths, numbers, strict=True):
        cv2.imwrite(path, picture(number))
    return paths


class Pupil:
    def __init__(self):
        self.captions, self.seconds = [], 0.0
        self.lesson = GuidedLesson(
            lambda told, view: self.captions.append(told.caption), None, None
        )

    def sees(self, shown, seconds=3.0):
        for _ in range(round(seconds / 0.5) + 1):
            self.lesson.see(Frame(shown, self.seconds))
            self.seconds += 0.5
        return self.lesson.taken


def test_each_layout_is_taken_once_it_is_whole_turned_and_still():
    pupil = Pupil()
    assert pupil.sees(picture("bare")) == 0
    assert pupil.sees(picture(0), seconds=1.5) == 0
    assert pupil.sees(picture(0)) == 1
    pupil.sees(picture("bare"), seconds=0.5)
    assert pupil.sees(picture(0), seconds=6) == 1
    assert pupil.sees(picture("half")) == 1
    assert pupil.captions[-1] == "Turn the rest"
    assert pupil.sees(picture(1)) == 2
    assert pupil.sees(picture(2)) == 3
    assert pupil.lesson.complete


def test_an_arm_that_rests_on_the_tiles_is_waited_out():
    pupil = Pupil()
    pupil.sees(picture(0))
    tip = room().stage.view.project([(4.35, 0, 0)])[0]
    shoulder = room().stage.view.project([(12, 0, 0)])[0]
    ends = (tuple(map(int, end)) for end in (tip, shoulder))
    assert pupil.sees(cv2.line(picture(1).copy(), *ends, (110, 140, 210), 26), seconds=6) == 1
    assert pupil.sees(picture(1)) == 2


def test_enter_takes_the_layout_at_once_or_says_that_it_is_missing():
    pupil, sent = Pupil(), []
    Keyboard(sent.append, lambda typed: None, True, Action.TAKE).type("\n")
    assert sent == [Action.TAKE]
    pupil.sees(picture("bare"), seconds=0)
    assert not pupil.lesson.take()
    pupil.sees(picture(0), seconds=0)
    assert pupil.lesson.take()
    assert pupil.captions == ["Can't find them", "Turn each one right"]


def test_in_the_loop_frames_keep_coming_while_it_learns(monkeypatch):
    may_finish, said = threading.Event(), []
    outcome = Outcome(Lesson(np.eye(3, dtype=np.float32), None), 0.5, 1)
    monkeypatch.setattr(lesson, "teach", lambda *given: may_finish.wait(60) and outcome)
    lesson_mode = LessonMode(lambda told, view: said.append(told.sentence))
    for number in range(3):
        lesson_mode.see(Frame(picture(number), number))
        assert lesson_mode.obey(Action.TAKE)
    lesson_mode.see(Frame(picture(2), 3))
    lesson_mode.obey(Action.STOP_TEACHING)
    assert lesson_mode.under_way
    (learning,) = (thread for thread in threading.enumerate() if thread.name == "learning")
    may_finish.set()
    learning.join()
    lesson_mode.see(Frame(picture(2), 4))
    assert (lesson_mode.under_way, lesson_mode.progress.outcome) == (
        False,
        str(LessonScore(0.5, 1)),
    )
    assert said[-1] == "I can read your tiles better now."
    assert load_lesson() is not None


def test_three_pictures_are_learnt_from_and_marked(tmp_path, capsys):
    assert main(["teach", *saved(tmp_path, 0, 1, 2)]) == 0
    said = capsys.readouterr().out
    assert "100.0% after" in said
    assert ("is kept" in said) == (load_lesson() is not None)


@pytest.mark.parametrize(
    ("before", "after", "kept"),
    [(0.5, 1, True), (1, 1, False), (0.9, 0.8, False), (0.3, 0.5, False)],
)
def test_only_a_better_lesson_is_kept_until_reset(
    before, after, kept, tmp_path, monkeypatch, capsys
):
    outcome = Outcome(Lesson(np.eye(3, dtype=np.float32), None), before, after)
    monkeypatch.setattr(lesson, "teach", lambda examples, current: outcome)
    saved(tmp_path / "layouts", 0, 1, 2)
    assert main(["teach", str(tmp_path / "layouts")]) == 0
    assert capsys.readouterr().out == f"{LessonScore(before, after)}\n"
    assert (load_lesson() is not None) == kept
    assert main(["teach", "--reset"]) == 0
    assert ("Forgot" in capsys.readouterr().out) == kept
    assert load_lesson() is None


@pytest.mark.parametrize(
    ("numbers", "cause"), [((0, 1), "three pictures, not 2"), ((0, "bare", 2), "1.png")]
)
def test_wrong_pictures_get_one_line(numbers, cause, tmp_path, capsys):
    assert main(["teach", *saved(tmp_path, *numbers)]) == 2
    assert cause in capsys.readouterr().err


def test_a_film_that_ends_early_says_how_far_it_got(tmp_path, capsys):
    film = cv2.VideoWriter(str(tmp_path / "f.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 2, (480, 360))
    for number in [0] * 8 + [1] * 8:
        film.write(picture(number))
    film.release()
    arguments = ["--speaker", "none", "--display", f"png:{tmp_path}/screens"]
    assert main(["teach", str(tmp_path / "f.avi"), *arguments]) == 2
    said = capsys.readouterr()
    assert "after 2 of the three" in said.err
    assert "quarter turn clockwise" in said.out
    assert list((tmp_path / "screens").iterdir())
