"""The status screen in colour, for any size from 240 by 240 up.

Lengths are in units of 1/240 of the shorter side.
"""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from gemji.displays import colour_board
from gemji.displays.colour_board import GOLD, IVORY, MIST, NIGHT, RED, SLATE, colour_of
from gemji.displays.content import (
    Places,
    State,
    is_count,
    leading_player,
    result_of,
    role_of,
    state_of,
    time_of,
)
from gemji.displays.drawing import SMOOTH_FONT, Box, Type, write
from gemji.wording.announcements import Screen, Tone
from referee.pieces import Colour, Sides, Tile
from referee.view import Fact, View

UNITS = 240
# Pillow's shapes have hard edges, so small screens are drawn larger and then reduced.
DRAWN_SIDE_PIXELS = 960
MARGIN, GAP, ROUNDING = 4, 4, 8
BANNER_HEIGHT, FOOTER_HEIGHT, NARROWEST_CARD, FACT_HEIGHT = 42, 28, 68, 17
WIDE_ASPECT, TALL_ASPECT = 1.55, 0.85
EMBLEM = ("ES", "EW", "NEW", "NW")


class Layout(NamedTuple):
    banner: Box
    board: Box
    cards: list[Box]
    footer: Box


def draw(screen: Screen, size: tuple[int, int]) -> Image.Image:
    scale = max(DRAWN_SIDE_PIXELS // min(size), 1)
    picture = Image.new("RGB", (size[0] * scale, size[1] * scale), NIGHT)
    painter = _Painter(picture)
    if screen.view:
        painter.game(screen, screen.view)
    else:
        painter.notice(screen)
    return picture.reduce(scale)


def _lay_out(whole: Box, unit: float, players: int) -> Layout:
    gap, aspect = GAP * unit, whole.width / whole.height
    banner_height, footer_height = BANNER_HEIGHT * unit, FOOTER_HEIGHT * unit
    if aspect > WIDE_ASPECT:
        board, side = whole.cut_left(whole.height, 2 * gap)
        banner, side = side.cut_top(banner_height, gap)
        cards, footer = side.cut_top(side.height - 1.5 * footer_height - gap, gap)
        if not players:
            return Layout(banner, board, [], side)
        return Layout(banner, board, _grid(cards, players, gap), footer)
    banner, rest = whole.cut_top(banner_height, gap)
    middle, footer = rest.cut_top(rest.height - footer_height * (1 if players else 1.6))
    if not players:
        return Layout(banner, middle, [], footer)
    if aspect < TALL_ASPECT:
        card_rows = 3.4 if players <= 2 else 2.6
        board, cards = middle.cut_top(middle.height - card_rows * FACT_HEIGHT * unit, gap)
        return Layout(banner, board, cards.columns(players, gap), footer)
    side_of_board = min(middle.height, middle.width - NARROWEST_CARD * unit - gap)
    board, cards = middle.cut_left(side_of_board, gap)
    if players > 2 and cards.width >= 2 * NARROWEST_CARD * unit:
        return Layout(banner, board, _grid(cards, players, gap), footer)
    return Layout(banner, board, cards.rows(players, gap), footer)


def _grid(box: Box, count: int, gap: float) -> list[Box]:
    rows = box.rows((count + 1) // 2, gap)
    return [card for row in rows for card in row.columns(2, gap)][:count]


class _Painter:
    def __init__(self, picture: Image.Image) -> None:
        self._pen = ImageDraw.Draw(picture)
        self._unit = min(picture.size) / UNITS
        self._whole = Box(0, 0, *picture.size).inset(MARGIN * self._unit)

    def notice(self, screen: Screen) -> None:
        """Words alone, under a row of tiles."""
        side = 40 * self._unit
        top, words = self._whole.cut_top(self._whole.height * 0.42)
        row = Box(top.centre[0] - 2 * side, top.bottom - 1.3 * side, 4 * side, side)
        for place, strokes in zip(row.columns(len(EMBLEM)), EMBLEM, strict=True):
            tile = Tile(Colour.WHITE, Sides.from_letters(strokes))
            colour_board.draw_tile(self._pen, place.inset(side * colour_board.GAP), tile)
        ink = GOLD if screen.tone is Tone.FOUL else IVORY
        words = words.part(0.03, 0, 0.97, 0.85)
        self._write(words, screen.caption or "GEMJI referee", 34, ink)

    def game(self, screen: Screen, view: View) -> None:
        state = state_of(screen, view)
        layout = _lay_out(self._whole, self._unit, len(view.facts))
        places = Places(screen, view, layout.board)
        self._banner(layout.banner, view, state)
        for player, (card, facts) in enumerate(zip(layout.cards, view.facts, strict=True), 1):
            self._card(card, player, facts, player == leading_player(view), time_of(view, player))
        colour_board.draw_board(self._pen, view, places, state is State.FOUL)
        # The result is in the banner already.
        if screen.caption and screen.tone is not Tone.WIN:
            self._write(layout.footer, screen.caption, 24, IVORY)
        elif view.facts:
            self._write(layout.footer, view.title, 17, MIST)

    def _banner(self, box: Box, view: View, state: State) -> None:
        face, ink, words = _banner_of(view, state)
        self._pen.rounded_rectangle(box.corners, ROUNDING * self._unit, face)
        inside = box.inset(8 * self._unit, 5 * self._unit)
        sign, rest = inside.cut_left(inside.height, 7 * self._unit)
        player = leading_player(view)
        if state is State.FOUL:
            colour_board.draw_cross(self._pen, sign.inset(sign.width * 0.16), ink)
        elif state is State.PAUSED:
            for bar in sign.inset(sign.width * 0.16).columns(2, sign.width * 0.2):
                self._pen.rectangle(bar.corners, ink)
        elif player and view.facts:
            colour_board.draw_badge(self._pen, sign, player, ink, face)
        else:
            rest = inside
        self._write(rest, words, 28, ink, align=0.5 if rest is inside else 0)

    def _card(
        self, box: Box, player: int, facts: Sequence[Fact], is_leading: bool, time: str
    ) -> None:
        """The leading player's card is light and the rest are dark, whatever their colours."""
        face = colour_of(player) if is_leading else SLATE
        strong, faint = (NIGHT, NIGHT) if is_leading else (IVORY, MIST)
        self._pen.rounded_rectangle(box.corners, ROUNDING * self._unit * 0.8, face)
        inside = box.inset(max(4 * self._unit, box.width * 0.07), 1.5 * self._unit)
        inside = inside.inset(0, max(inside.height - 5 * FACT_HEIGHT * self._unit, 0) / 2)
        room = max(int(inside.height / (FACT_HEIGHT * self._unit * 0.95)), 1)
        heading = facts[0].value if facts and not is_count(facts[0]) else ""
        listed = facts[1:] if heading else facts
        top, *rows = inside.rows(min(room, len(listed) + 1))
        side = min(top.height * 0.9, top.width * 0.3)
        badge, beside = top.cut_left(side, 2 * self._unit)
        colours = (NIGHT, face) if is_leading else (colour_of(player), NIGHT)
        colour_board.draw_badge(
            self._pen, badge.inset(0, (top.height - side) / 2), player, *colours
        )
        self._write(beside, time or heading, 19, strong, align=1)
        for row, fact in zip(rows, listed, strict=False):
            name, value = row.cut_left(row.width * (0.6 if is_count(fact) else 0.46))
            self._write(name, fact.name, 15 if is_count(fact) else 13, faint, align=0)
            self._write(value, fact.value, 20 if is_count(fact) else 13, strong, align=1)

    def _write(self, box: Box, text: str, size: int, ink: str, align: float = 0.5) -> None:
        kind = Type(SMOOTH_FONT, size * self._unit, 9 * self._unit)
        write(self._pen, box, text, kind, ink, align)


def _banner_of(view: View, state: State) -> tuple[str, str, str]:
    """Its colour, its ink and its words."""
    match state:
        case State.FOUL:
            return RED, "white", "Foul"
        case State.OVER:
            return GOLD, NIGHT, result_of(view)
        case State.PAUSED:
            return MIST, NIGHT, "Paused"
        case State.NO_PLAYERS:
            return SLATE, IVORY, view.title
        case State.PLAYING:
            role = role_of(view)
            words = f"{time_of(view, view.to_move) or 'to play'} {role}".rstrip()
            return colour_of(view.to_move), NIGHT, words
