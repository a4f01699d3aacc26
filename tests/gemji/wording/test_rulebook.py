import pytest

from gemji.wording.games import WORDINGS

VERDICTS = {
    "roots": [None, None, None, True, False, True, False, False, True, True],
    "maze": [None, True, False, True, True, False, False, True],
    "gemmea": [None, True, True, False, True],
}


def examples(game):
    return [each for section in WORDINGS[game].rulebook().sections for each in section.examples]


@pytest.mark.parametrize("game", VERDICTS)
def test_the_rules_judge_each_example_as_its_caption_does(game):
    assert [example.legal for example in examples(game)] == VERDICTS[game]


@pytest.mark.parametrize("game", WORDINGS)
def test_each_picture_holds_the_move_that_it_is_about(game):
    for example in examples(game):
        view = example.view
        shown = {*view.last, *view.path, *view.marked[:1]}
        assert shown <= view.squares.keys() and bool(shown) == (example.legal is not None)
