import os
import time
from functools import partial
from multiprocessing.context import SpawnProcess
from unittest.mock import Mock

from gemji.opponent import worker
from gemji.opponent.worker import Limit, SearchJob, SearchTask, start_search, turning_points
from referee.opponent import Level
from tests.referee.opponent.test_maze import maze, steps_of

TASK = SearchTask(maze("g2 c7", "f1"), Level.HARD, Limit(nodes=500))


def test_the_thinking_is_done_by_another_process():
    assert SearchJob(os.getpid, os.getpid, 1).result() != os.getpid()
    assert start_search(TASK).result().move == "g2-g1"


def test_a_long_thought_holds_nothing_up_and_can_be_dropped():
    thought = SearchJob(partial(time.sleep, 60), list, 60)
    process = thought._process
    assert not thought.ready
    thought.drop()
    assert process.exitcode is not None


def test_with_no_process_to_be_had_there_is_still_a_move(monkeypatch, capsys):
    monkeypatch.setattr(SpawnProcess, "start", Mock(side_effect=OSError("no memory")))
    thought = start_search(TASK)
    assert thought.ready
    assert not TASK.position.foul(TASK.position.parse(thought.result().move))
    assert "The thinking process failed" in capsys.readouterr().err


def test_a_process_that_dies_is_not_waited_for():
    assert SearchJob(partial(os._exit, 1), lambda: "instead", 600).result() == "instead"


def test_a_process_that_hangs_is_given_up(monkeypatch):
    monkeypatch.setattr(worker, "GRACE_SECONDS", -1)
    thought = SearchJob(partial(time.sleep, 60), lambda: "instead", 0)
    assert thought.ready and thought.result() == "instead"


def test_only_a_finished_game_is_reviewed():
    steps = steps_of(maze("d7", "c1"), "d7-c7, c1-d1, c7-c6, d1-e1, c6-b6, e1-f1, b6-b7, f1-out")
    assert turning_points(steps[:-1]) == turning_points([]) == []
    assert [point.better for point in turning_points(steps)] == ["c7-b7"]
