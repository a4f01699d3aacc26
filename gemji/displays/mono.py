"""The status screen for a 128 by 64 OLED: the board in one half, words in the other."""

from PIL import Image, ImageDraw

from gemji.displays.content import (
    Places,
    State,
    is_count,
    leading_player,
    role_of,
    shown_name,
    state_of,
    time_of,
)
from gemji.displays.drawing import CRISP_FONT, Box, Type, write
from gemji.displays.mono_board import DARK, LIT, PAWN_SIDE, draw_board, draw_pawn
from gemji.wording.announcements import Screen
from referee.view import Shape, View

# In pixels.
BANNER_HEIGHT = 15
COUNTS_HEIGHT = 12
LARGE = Type(CRISP_FONT, 18, 9)
MEDIUM = Type(CRISP_FONT, 13, 8)
SMALL = Type(CRISP_FONT, 10, 8)


def draw(screen: Screen, size: tuple[int, int]) -> Image.Image:
    picture = Image.new("1", size, DARK)
    pen, whole, view = ImageDraw.Draw(picture), Box(0, 0, *size), screen.view
    if not view:
        write(pen, whole.inset(3, 1), screen.caption or "GEMJI referee", LARGE, LIT)
        return picture
    board, side = whole.cut_left(size[1], 1) if size[0] > size[1] else whole.cut_top(size[0], 1)
    state = state_of(screen, view)
    draw_board(pen, view, Places(screen, view, board._replace(left=1, top=1)), state is State.FOUL)
    banner, words = side.cut_top(BANNER_HEIGHT, 1)
    _banner(pen, banner, view, state)
    if view.facts:
        words, counts = words.cut_top(words.height - COUNTS_HEIGHT)
        _counts(pen, counts, view)
    if state is State.OVER:
        winner = leading_player(view)
        write(pen, words, shown_name(view, winner) if winner else "A tie", MEDIUM, LIT)
    elif screen.caption or not view.facts:
        write(pen, words, screen.caption, MEDIUM, LIT)
    else:
        is_role_in_banner = bool(role_of(view)) and not view.clocks
        facts = view.facts[view.to_move - 1][is_role_in_banner:]
        for row, fact in zip(words.inset(0, 4).rows(2), facts, strict=False):
            write(pen, row, f"{fact.name} {fact.value}", SMALL, LIT)
    return picture


def _banner(pen: ImageDraw.ImageDraw, box: Box, view: View, state: State) -> None:
    """Lit all over for a foul or a result, so that it shows from the corner of an eye."""
    words = _banner_words(view, state)
    if state in (State.FOUL, State.OVER):
        pen.rounded_rectangle(box.corners, 2, LIT)
        write(pen, box.inset(1, 0), words, MEDIUM, DARK)
    else:
        pen.line((box.left, box.bottom - 1, box.right, box.bottom - 1), LIT)
        write(pen, box._replace(top=box.top - 1), words, MEDIUM, LIT)


def _banner_words(view: View, state: State) -> str:
    match state:
        case State.FOUL:
            return "FOUL"
        case State.OVER:
            return "WINNER" if leading_player(view) else "OVER"
        case State.PAUSED:
            return "Paused"
        case State.NO_PLAYERS:
            return view.title
        case State.PLAYING:
            role = time_of(view, view.to_move) or role_of(view)
            return f"P{view.to_move} {role}" if role else f"Player {view.to_move}"


def _counts(pen: ImageDraw.ImageDraw, box: Box, view: View) -> None:
    """Each player's first count, in order of play, beside their pawn where there is room."""
    places = box.columns(len(view.facts))
    has_pawns = any(square.top(Shape.PAWN, Shape.RING) for square in view.squares.values())
    for player, (place, facts) in enumerate(zip(places, view.facts, strict=True), 1):
        is_leading = player == leading_player(view)
        ink = DARK if is_leading else LIT
        if is_leading:
            pen.rounded_rectangle(place.corners, 2, LIT)
        if has_pawns and place.width >= 3 * PAWN_SIDE:
            pawn, place = place.inset(4, 0).cut_left(PAWN_SIDE + 2)
            draw_pawn(pen, pawn, player, ink)
        write(pen, place, next((fact.value for fact in facts if is_count(fact)), ""), SMALL, ink)
