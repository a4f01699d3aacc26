from referee.games.roots.rules import Roots
from referee.opponent.roots import fits
from referee.rules import Setup


def after(*moves):
    position = Roots.opening(Setup("roots"))
    for move in moves:
        position = position.play(position.move(move))
    return {kind: [way.move for way in ways] for kind, ways in fits(position).items()}


def test_each_kind_of_the_movers_parity_is_listed_with_every_way_to_lay_it():
    assert after("a1 NE") == {
        "one": ["b1 W", "a2 S"],
        "three": ["b1 NEW", "b1 NSW", "b1 ESW", "a2 NES", "a2 NSW", "a2 ESW"],
    }


def test_a_kind_that_fits_nowhere_is_listed_and_the_joker_only_where_it_fits():
    found = after("a1 SW", "draw")
    assert (found["four"], found["joker"]) == ([], ["b1 joker", "a2 joker"])
    assert found["straight"] == ["b1 NS", "a2 EW"]
