"""The shipped networks on a few scenes of each hard kind: a guard for whoever trains them again."""

from statistics import mean

import pytest

from benchmarks import changes, strokes
from benchmarks.networks import measure
from models.training import subjects
from models.training.scenes import Hardship, make_scene
from models.training.sequences import make_littered, make_sequence


def faults_on(maker, *hardships):
    return measure([make_scene(41, n, maker, set(hardships), held_out=True) for n in range(8)])


def test_small_crooked_tiles_in_roomy_cells_are_read_and_measured():
    faults = faults_on(subjects.roomy_grid)
    assert faults["misread"] < 0.25 and faults["size off"] < 0.18


def test_what_a_head_hides_is_seldom_called_empty():
    assert faults_on(subjects.tidy_roots, Hardship.HEAD)["cover as empty"] < 0.15


@pytest.mark.parametrize(
    "maker", [subjects.checked_cloth, subjects.household_things, subjects.other_tiles]
)
def test_look_alikes_are_seldom_read_as_tiles(maker):
    assert faults_on(maker)["phantom"] < 0.02


def test_the_comparer_seldom_misses_a_move_or_invents_one():
    found = changes.measure([make_sequence(41, number, held_out=True) for number in range(12)])
    shares = {name: misjudged / cells for name, (cells, misjudged, _) in found.items()}
    assert shares["nothing changed"] < 0.02
    assert shares["a tile came or went"] < 0.1 and shares["a pawn came or went"] < 0.12


def test_the_sifter_tells_things_from_pieces():
    judged = changes.taken_for_cover([make_littered(41, n, held_out=True) for n in range(16)])
    assert mean(judged["cover"]) > 0.75 and mean(judged["a piece or the table"]) < 0.03


def test_the_magnifier_makes_out_strokes_that_the_reader_does_not():
    found = strokes.measure([strokes.hear_table(41, number, held_out=True) for number in range(64)])
    assert found["magnifier"]["misread"] < 0.85 * found["reader"]["misread"]
    assert found["magnifier"]["wrong for sure"] < 0.015
