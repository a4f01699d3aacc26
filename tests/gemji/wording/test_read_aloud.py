import pytest

from gemji.wording.catalogue import all_phrases
from gemji.wording.games import WORDINGS
from gemji.wording.read_aloud import Reading, status
from gemji.wording.rulebook import set_out
from gemji.wording.viewpoint import AS_LOGGED
from referee.games import opening
from referee.rules import Setup

WORDS = WORDINGS["gemmea"]
FACTS = {"carts": "j7 / k2 a9", "i7": "boost 1, block 2", "k7": "boost 2"}
VIEW = set_out(opening(Setup("gemmea")), FACTS).view()


def reading(listener=1):
    return Reading(WORDS, VIEW, AS_LOGGED, listener)


@pytest.mark.parametrize(("listener", "whose"), [(1, "your"), (2, "their")])
def test_a_gemmea_row_tells_blocks_boosts_carts_walls_and_rails_apart(listener, whose):
    assert reading(listener).row(6).sentence == (
        "Row seven. Column I, a Block. Rail to the west. It goes to column G, row nine. "
        f"Wall to the south. Column J, {whose} cart. Wall to the east. "
        "Column K, a Boost. Rail to the east. It goes to column M, row nine. Wall to the west."
    )


def test_the_whole_board_gives_the_turn_and_the_pieces_before_what_is_printed():
    told = reading().board()
    pieces, printed = told.sentence.split("Now what is printed on the board.")
    assert pieces.startswith(status(WORDS, VIEW).sentence)
    assert [pieces.count(word) for word in ("cart.", "Block", "Boost", "Wall")] == [3, 1, 1, 0]
    mine = opening(Setup("gemmea")).mine
    assert printed.lower().count("rail to") == len(mine.rails)
    assert printed.lower().count("wall to") == sum(wall.cell in VIEW.squares for wall in mine.walls)
    assert set(told.phrases) <= set(all_phrases())


def test_the_status_of_gemmea_gives_teams_carts_home_and_tokens():
    assert status(WORDS, VIEW).sentence == (
        "Player 1 to play. Player 1, plays Sapphire. Carts home: three. Tokens in hand: three. "
        "Player 2, plays Ruby. Carts home: two. Tokens in hand: two."
    )
