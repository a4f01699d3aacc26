from models.channels import Kind
from referee.pieces import Cell, Colour
from tests.vision.tiles.test_beliefs import seen
from vision.tiles.beliefs import Beliefs
from vision.tiles.updating import Updater


def test_a_grey_tile_that_passed_for_white_is_black_among_the_rest_of_its_floor():
    grey, wall, pawn = cells = [Cell(column, 0) for column in range(3)]
    memory, alone = Beliefs(), [seen(Kind.WHITE), seen(Kind.WHITE), seen(Kind.ONE_PAWN)]
    memory.absorb(dict(zip(cells, alone, strict=True)), cells, cells)
    together = {grey: seen(Kind.BLACK, lead=6), wall: seen(Kind.WHITE), pawn: seen(Kind.BLACK)}
    Updater(memory, None).recolour(together)
    assert (memory.piece(grey).colour, memory.piece(wall).colour) == (Colour.BLACK, Colour.WHITE)
    assert memory.beliefs[pawn].standing
