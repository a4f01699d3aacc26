from collections import Counter

import cv2
import numpy as np
import pypdfium2
import pytest

from calibration.chessboard import find_corners
from gemji.kits import KITS, kits_for, make_pdf
from gemji.kits.faces import stand_in_set
from gemji.wording.games import WORDINGS
from referee.pieces import Colour
from tests.printed_kits import PIXELS_A_MM, cut_tiles, face_of, grid_box, printed

PAPER_MM = {"a4": (297, 210), "letter": (279.4, 215.9)}
pytestmark = pytest.mark.parametrize("paper", PAPER_MM)


def in_mm(pixels):
    return np.divide(pixels, PIXELS_A_MM)


@pytest.mark.parametrize("name", KITS)
def test_every_page_has_margins_and_a_true_ruler(name, paper):
    for page in printed(name, paper):
        assert in_mm(page.shape[:2]) == pytest.approx(PAPER_MM[paper], abs=0.3)
        ink = (page.min(axis=2) < 200).astype(np.uint8)
        left, top, width, height = cv2.boundingRect(ink)
        spare = np.subtract(ink.shape, (top + height, left + width))
        assert min(in_mm([left, top, *spare])) >= 10
        boxes = cv2.connectedComponentsWithStats(ink)[2][1:]
        at_foot = boxes[boxes[:, 1] > top + height - 6 * PIXELS_A_MM]
        assert in_mm(at_foot[:, 2].max()) == pytest.approx(100, abs=0.3)


def test_cutting_at_true_size_gives_the_whole_set(paper):
    tiles = cut_tiles(paper)
    assert [tuple(map(face_of, faces)) for faces in tiles] == stand_in_set()
    blank = tiles[-1][0][..., 1]
    assert len(tiles) == 70
    assert blank[1:3, 10:-10].max() < 140 and blank[10:-10, -3:-1].max() < 140  # No paper shows.


def test_the_printed_set_is_enough_for_maze_and_fair_for_roots(paper):
    tiles = [tuple(map(face_of, faces)) for faces in cut_tiles(paper)]
    assert {(black.colour, white.colour) for black, white in tiles} == {tuple(Colour)}
    counts = [(len(black.strokes), len(white.strokes)) for black, white in tiles]
    whites = Counter(white for _, white in counts)
    assert counts.count((0, 0)) == 6
    assert whites[1] >= 3 and whites[4] >= 3 and whites[2] >= 8
    assert sum(black > 0 for black, _ in counts) - (3 + 3 + 8) >= 49
    assert sum(black % 2 for black, _ in counts) == 32
    assert all(abs(black - white) == 2 for black, white in counts if black)


@pytest.mark.parametrize(
    ("tile_mm", "pitch", "across", "down"),
    [(None, 32, 1, 1), (18.5, 20.5, 1, 1), (33, 35, 1, 1), (40, 42, 2, 1), (80, 82, 3, 3)],
)
def test_cut_out_and_joined_the_grid_has_five_cells_each_way(paper, tile_mm, pitch, across, down):
    parts = []
    for page in printed("roots", paper, tile_mm):
        left, top, width, height = grid_box(page)
        parts.append(page[top : top + height, left : left + width, 1] < 120)
    assert len(parts) == across * down
    top_row = np.concatenate([part[60] for part in parts[:across]])
    left_column = np.concatenate([part[:, 60] for part in parts[::across]])
    for dark in (top_row, left_column):
        lines = np.flatnonzero(np.diff(dark.astype(int)) == 1)
        assert in_mm(np.diff(lines)) == pytest.approx([pitch] * 5, abs=0.3)


@pytest.mark.parametrize("game", WORDINGS)
def test_a_rule_sheet_holds_every_word_of_the_rules(paper, game):
    assert ("Rule sheet", f"{game}-rules") in kits_for(game)
    pages = pypdfium2.PdfDocument(make_pdf(f"{game}-rules", paper))
    text = " ".join(word for page in pages for word in page.get_textpage().get_text_range().split())
    assert len(pages) == 1
    for section in WORDINGS[game].rulebook().sections:
        captions = [example.caption for example in section.examples]
        assert all(words in text for words in (section.heading, *section.paragraphs, *captions))


def test_the_chessboard_is_the_one_that_calibration_looks_for(paper):
    corners = find_corners(printed("chessboard", paper)[0], 9, 6).reshape(6, 9, 2)
    for axis in (0, 1):
        steps = np.linalg.norm(np.diff(corners, axis=axis), axis=2)
        assert in_mm(steps) == pytest.approx(21, abs=0.3)
