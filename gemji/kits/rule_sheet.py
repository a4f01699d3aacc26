"""Any game's rules in print: each section's words on the left, and its examples on the right."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth

from gemji.kits.diagrams import draw_verdict, draw_view
from gemji.kits.sheets import ACCENT, BODY_TOP_MM, BOLD, GREY, INK, PLAIN, WIDTH_MM, Sheets
from gemji.wording.rulebook import Illustration, Rulebook, Section

TEXT_MM, LINE_MM = 3.45, 4.6
SMALL_MM, SMALL_LINE_MM = 2.8, 3.5
HEADING_MM, HEADING_LINE_MM = 4.3, 6.0
PARAGRAPH_GAP_MM, GAP_MM = 1.3, 4.0
TEXT_WIDTH_MM, EXAMPLES_LEFT_MM = 96, 101
LARGEST_CELL_MM, TALLEST_EXAMPLE_MM = 7.5, 44
NARROW_CELLS = 4
VERDICT_MM = 3.6
CREDIT_TOP_MM, LOWEST_MM = 17, 21


def draw(rulebook: Callable[[], Rulebook], sheets: Sheets) -> None:
    book = rulebook()
    for sections in _pages(book.sections):
        with sheets.page(book.title, book.summary):
            top = float(BODY_TOP_MM)
            for section in sections:
                sheets.line((0, top + GAP_MM / 2), (WIDTH_MM, top + GAP_MM / 2), 0.1)
                write_section(sheets, section, top, _text_width(section))
                _draw_examples(sheets, section.examples, top)
                top -= _height(section)
            write_credit(sheets, book.credit)


def write_section(sheets: Sheets, section: Section, top: float, width: float) -> float:
    """Only its words. Gives their foot."""
    y, indent = top - HEADING_MM, _indent(section)
    sheets.write(0, y, section.heading, HEADING_MM, BOLD, ACCENT)
    y -= HEADING_LINE_MM
    for lead, lines in zip_longest(section.leads, _wrapped(section, width), fillvalue=""):
        sheets.write(0, y, lead, TEXT_MM, BOLD, INK)
        for line in lines:
            sheets.write(indent, y, line, TEXT_MM)
            y -= LINE_MM
        y -= PARAGRAPH_GAP_MM
    return top - _text_height(section, width)


def write_credit(sheets: Sheets, credit: str) -> None:
    for number, line in enumerate(simpleSplit(credit, PLAIN, SMALL_MM, WIDTH_MM)):
        sheets.write(0, CREDIT_TOP_MM - SMALL_LINE_MM * number, line, SMALL_MM, colour=GREY)


def _pages(sections: Sequence[Section]) -> Iterator[list[Section]]:
    page: list[Section] = []
    for section in sections:
        if page and sum(map(_height, [*page, section])) - GAP_MM > BODY_TOP_MM - LOWEST_MM:
            yield page
            page = []
        page.append(section)
    yield page


def _height(section: Section) -> float:
    examples = sum(_row_height(row, _width(section.examples)) for row in _rows(section.examples))
    return max(_text_height(section, _text_width(section)), examples) + GAP_MM


def _text_width(section: Section) -> float:
    return TEXT_WIDTH_MM if section.examples else WIDTH_MM


def _indent(section: Section) -> float:
    widths = (stringWidth(lead, BOLD, TEXT_MM) + TEXT_MM for lead in section.leads)
    return float(max(widths, default=0))


def _wrapped(section: Section, width: float) -> list[list[str]]:
    room = width - _indent(section)
    return [simpleSplit(text, PLAIN, TEXT_MM, room) for text in section.paragraphs]


def _text_height(section: Section, width: float) -> float:
    lengths = (len(lines) * LINE_MM + PARAGRAPH_GAP_MM for lines in _wrapped(section, width))
    return HEADING_LINE_MM + sum(lengths)


def _across(examples: Sequence[Illustration]) -> int:
    narrow = all(example.view.extent.columns <= NARROW_CELLS for example in examples)
    return 3 if len(examples) == 3 and narrow else 2 if len(examples) > 1 else 1


def _width(examples: Sequence[Illustration]) -> float:
    return (WIDTH_MM - EXAMPLES_LEFT_MM + GAP_MM) / _across(examples) - GAP_MM


def _rows(examples: Sequence[Illustration]) -> list[Sequence[Illustration]]:
    across = _across(examples)
    return [examples[first : first + across] for first in range(0, len(examples), across)]


def _cell_mm(example: Illustration, width: float) -> float:
    extent = example.view.extent
    return min(LARGEST_CELL_MM, width / extent.columns, TALLEST_EXAMPLE_MM / extent.rows)


def _board_height(row: Sequence[Illustration], width: float) -> float:
    return max(_cell_mm(example, width) * example.view.extent.rows for example in row)


def _caption(example: Illustration, width: float) -> list[str]:
    return list(simpleSplit(example.caption, PLAIN, SMALL_MM, width - VERDICT_MM))


def _row_height(row: Sequence[Illustration], width: float) -> float:
    lines = max(len(_caption(example, width)) for example in row)
    return _board_height(row, width) + lines * SMALL_LINE_MM + GAP_MM / 2


def _draw_examples(sheets: Sheets, examples: Sequence[Illustration], top: float) -> None:
    width = _width(examples)
    for row in _rows(examples):
        bottom = top - _board_height(row, width)
        for place, example in enumerate(row):
            left, y = EXAMPLES_LEFT_MM + place * (width + GAP_MM), bottom - SMALL_LINE_MM
            draw_view(sheets, example.view, left, bottom, _cell_mm(example, width))
            if example.legal is not None:
                draw_verdict(sheets, left, y - 0.2, VERDICT_MM * 0.7, example.legal)
                left += VERDICT_MM
            for number, line in enumerate(_caption(example, width)):
                sheets.write(left, y - number * SMALL_LINE_MM, line, SMALL_MM)
        top -= _row_height(row, width)
