"""The game in hand, on a phone."""

import re
import threading

from playwright.sync_api import expect

from gemji.commands.demo import SAMPLES
from gemji.config import paths
from gemji.live.watchers import plain_watcher
from referee.notation import cell_name
from tests.gemji.page.room import logged, room
from tests.gemji.page.screens.phone import ON_ITS_SIDE, UPRIGHT
from tests.served import MAZE, PATIENCE_SECONDS, free_port, save_record, served
from tests.solo import Person

AWKWARD_NAME = "</script><img src=x>"


def moves():
    return [event["move"] for event in logged("move")]


def middle(target):
    box = target.bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def wind_to_the_foul(reel):
    fouled = threading.Event()

    def going():
        if any(b'"illegal"' in log.read_bytes() for log in paths.games_folder().glob("*.jsonl")):
            fouled.set()
        return not fouled.is_set()

    reel.going = going
    assert fouled.wait(4 * PATIENCE_SECONDS)


def test_a_foul_stands_through_all_that_is_said_and_a_misreading_is_corrected(phone, tmp_path):
    page = phone.page
    with room(tmp_path) as table:
        phone.open(table.url)
        expect(phone.standing).to_contain_text("Roots: Lay the first tile.")
        phone.check("no-game")
        phone.press("New game", "Roots")
        page.get_by_label("Player 1").fill("Ana")
        page.get_by_label("Player 2").fill("Ben")
        phone.check("new-game")
        phone.press("Start")
        expect(phone.headline).to_have_text("Lay the first tile")
        table.lay(1, "c3 NS")
        expect(phone.headline).to_have_text("Ben to play")

        page.locator("#moves").scroll_into_view_if_needed()
        table.lay(2, "c4 S", read_as="E")
        reason = page.get_by_text(re.compile("Ben, .* meets a stroke"))
        phone.sees_whole(reason, phone.standing.get_by_role("button").last)
        phone.cell("c5").scroll_into_view_if_needed()
        phone.check("foul")
        phone.press("Hint")
        expect(page.locator("#said")).to_have_text("I have no hint just now.")
        phone.press("More", "Say the rules")
        expect(page.locator("#said")).to_contain_text("Take turns")
        phone.press("More", "Pause")
        expect(phone.sheet).to_be_hidden()
        phone.sees_whole(reason, phone.button("Play on"))
        phone.check("foul-paused")
        phone.press("Play on")
        expect(phone.standing).not_to_contain_text("Paused")
        phone.follow("Learn")
        phone.sees_whole(reason)
        phone.follow("Play")

        phone.tap(phone.cell("c4"))
        expect(page.locator(".choices button")).to_have_count(17)
        phone.check("correction")
        phone.press(re.compile("^S:"))
        expect(phone.headline).to_have_text("Ana to play")
        expect(phone.button(re.compile("^Ben"))).to_contain_text(re.compile(r"tiles\s6"))
        table.lay(1, "c2 NE")
        assert moves() == ["c3 NS", "c4 S", "c2 NE"]
        assert len(logged("illegal")) == 1


def test_each_answer_to_a_foul_is_one_tap(phone, tmp_path):
    with room(tmp_path, game="roots") as table:
        table.lay(1, "c3 NS")
        table.lay(2, "c2 N", read_as="NS")
        phone.open(table.url)
        phone.press("You misread it")
        expect(phone.headline).to_have_text("Player 1 to play")
        table.lay(1, "b3 EW")
        phone.press("It is legal")
        expect(phone.headline).to_have_text("Player 2 to play")
        table.lay(2, "c4 E")
        phone.press("I took it back")
        expect(phone.headline).to_have_text("Player 2 to play")
        assert [move[:2] for move in moves()] == ["c3", "c2", "b3"]
        assert [event.get("forced", False) for event in logged("move")] == [False, False, True]


def test_a_question_and_a_counted_win_are_answered(phone, tmp_path):
    with room(tmp_path, game="roots") as table:
        table.table.seats = (175, 190)
        for player, move in ((1, "c3 NS"), (2, "c4 S"), (1, "b3 W")):
            table.lay(player, move)
        phone.open(table.url)
        phone.press("More", "Say the rules")
        expect(phone.page.locator("#said")).to_contain_text("Take turns")
        expect(phone.headline).to_have_text("Did Player 1 draw a tile?")
        phone.check("question")
        phone.press("Yes")
        expect(phone.headline).to_have_text("Player 1 to play")

        phone.page.request.post(f"{table.url}/correct", data={"name": "hand 1", "value": "1"})
        table.lay(1, "c2 NE")
        expect(phone.headline).to_have_text("Player 1 wins!")
        phone.press("I still have tiles")
        expect(phone.headline).to_have_text("Player 2 to play")


def test_a_result_a_lost_camera_and_a_rematch(phone, new_phone, tmp_path):
    page = phone.page
    with room(tmp_path, game="roots") as table:
        for player, move in ((1, "c3 NS"), (2, "c4 S"), (1, "c2 NE")):
            table.lay(player, move)
        phone.open(table.url)
        phone.press(re.compile("^Player 2"), "Fewer tiles")
        expect(phone.sheet.locator("output")).to_have_text("5")
        phone.press("Spent")
        expect(phone.button("Spent")).to_have_attribute("aria-pressed", "true")
        phone.press("Player 1")
        expect(phone.button("Player 1")).to_have_attribute("aria-pressed", "true")
        phone.check("player")
        page.get_by_label("Name").fill(AWKWARD_NAME)
        phone.press("Rename", re.compile("^Player 1 plays"), re.compile("^Swap seats"))
        expect(phone.headline).to_have_text(f"{AWKWARD_NAME} to play")
        corrected = [event["facts"] for event in logged("corrected")]
        assert corrected == [{"hand 2": "5"}, {"joker 2": "spent"}, {"turn": "1"}]

        phone.button("Undo").evaluate("(undo) => [undo.click(), undo.click()]")
        expect(phone.headline).to_have_text("Player 2 to play")
        other = new_phone()
        other.open(table.url)
        phone.press("More")
        phone.check("more")
        page.get_by_label("Type a command").fill("set a1 purple")
        phone.press("Send")
        refusal = phone.sheet.locator(".trouble")
        expect(refusal).to_contain_text("'purple' is not a tile")
        assert not re.search("[`{/]", refusal.inner_text())
        phone.press("End the game", "End the game")
        expect(other.headline).to_contain_text(re.compile("wins!|A tie!"))
        expect(other.page.locator("body")).not_to_contain_text(re.compile("purple|can't do"))
        assert len(logged("undone")) == 1

        expect(phone.standing).to_contain_text("Clear the table")
        phone.check("result")
        table.has_camera = False
        table.wait(15)
        phone.sees_whole(page.get_by_text("I have lost the camera"), phone.button("Rematch"))
        expect(phone.standing).to_contain_text("No picture")
        phone.check("no-camera")
        table.has_camera = True
        table.wait(1)
        phone.press("Rematch")
        expect(phone.headline).to_have_text("Clear the table")
        table.show({})
        expect(phone.headline).to_have_text("Lay the first tile")


def test_a_solo_move_is_carried_out_from_the_screen(phone, tmp_path):
    person, page = Person(2, 1), phone.page
    with room(tmp_path, person.piles, turns=1, think_seconds=0.05) as table:
        phone.open(table.url)
        phone.press("New game", "Maze", "Easy", "Start")
        expect(phone.standing).to_contain_text("Solo, easy")
        table.show(person.piles)
        expect(phone.headline).to_have_text("Player 1 to play")

        def make(move):
            person.make(move)
            table.show(person.piles, 1, move.deed.cells)

        make(person.next_move([]))
        expect(phone.headline).to_have_text("Make my move")
        phone.check("solo")
        asked = person.understood(page.locator("#detail").inner_text())
        marked = middle(page.locator("circle.route"))
        assert abs(marked - middle(phone.cell(cell_name(asked.deed.cells[-1])))) < 2
        make(asked)
        expect(phone.headline).to_have_text("Player 1 to play")
        assert [event["player"] for event in logged("move")] == [1, 2]
        assert not logged("illegal")


def test_a_pawn_is_put_right_by_keyboard_and_tap_through_a_restart(phone, tmp_path):
    save_record(MAZE, names=["Ana", "Zoë"])
    page, port = phone.page, free_port()
    with room(tmp_path, {}, port=port, resume=True) as table:
        phone.open(table.url)
        phone.cell("f1").focus()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        expect(page.locator(".picked")).to_contain_text("From g1 to")
        ends = re.findall(r"[a-g][1-7]", page.locator(".picked").inner_text())[1:]
        expect(page.locator(".way")).to_have_count(len(ends))
        phone.check("pawn")
    expect(phone.standing).to_contain_text("No answer from the referee")
    phone.check("offline")

    with room(tmp_path, {}, port=port, resume=True):
        expect(phone.standing).not_to_contain_text("No answer from the referee")
        phone.tap(phone.cell("a7"))
        phone.press("Correct a7")
        expect(page.locator(".choices button")).to_have_text([re.compile(n) for n in "1234"])
        phone.press("Close")
        phone.tap(phone.cell("g1"))
        phone.press("It stands elsewhere")
        phone.tap(phone.cell("b5"))
        expect(phone.toast).to_have_text("That tile is taken.")
        phone.tap(phone.cell("d4"))
        expect(phone.cell("d4")).to_have_accessible_name(re.compile("pawn of Ana"))
        expect(phone.cell("g1")).to_have_accessible_name(re.compile("2 pawns of Ana"))


def test_gemmea_zooms_is_told_in_words_and_has_its_carts_moved(phone, tmp_path):
    save_record("game: gemmea\nk1-k4 via 1b k2 k3")
    with room(tmp_path, resume=True) as table:
        phone.open(table.url)
        expect(phone.page.locator("#moves")).to_contain_text("Cart k1 to k4")
        phone.check("gemmea")
        width = phone.cell("k4").bounding_box()["width"]
        phone.press("Zoom")
        expect(phone.page.locator(".zoomed")).to_be_visible()
        assert phone.cell("k4").bounding_box()["width"] > max(2 * width, 40)
        phone.sees_whole(phone.cell("k4"))
        phone.check("gemmea-zoomed")
        phone.tap(phone.cell("k4"))
        phone.press("It stands elsewhere")
        phone.tap(phone.cell("k5"))
        expect(phone.cell("k5")).to_have_accessible_name(re.compile("cart of Player 1"))
        phone.tap(phone.cell("j5"))
        phone.press(re.compile("^boost 2"))
        expect(phone.cell("j5")).to_have_accessible_name(re.compile("Boost"))
        assert logged("corrected")[-1]["facts"] == {"j5": "boost 2"}


def test_a_filmed_foul_is_pictured_spoken_and_turned_to_the_seat(phone):
    page = phone.page
    with served(SAMPLES / "roots.mp4", plain_watcher, game="roots") as reel:
        wind_to_the_foul(reel)
        phone.open(reel.url)
        at_fault = phone.cell(logged("illegal")[0]["move"][:2])
        expect(at_fault).to_have_accessible_name(re.compile("foul"))
        photo, board = page.get_by_role("img", name="The foul"), page.locator("#board svg")
        expect(photo.locator(".faulty")).to_have_count(1)
        places = []
        for turns in (1, 2):
            phone.press("Turn the board")
            expect(page.locator(f".turned-{turns}")).to_be_visible()
            drawn = (middle(at_fault) - middle(board)) / at_fault.bounding_box()["width"]
            side = photo.bounding_box()["width"]
            pictured = (middle(photo.locator(".faulty")) - middle(photo)) / side
            # The picture is cropped to the five cells, and a margin.
            assert abs(drawn - 6 * pictured) < 0.5
            places.append(drawn)
        assert abs(places[0] * 1j - places[1]) < 0.1 < abs(places[0])
        phone.check("filmed-foul")
        for size in (ON_ITS_SIDE, UPRIGHT):
            phone.hold(size)
            phone.sees_whole(board, page.locator("#detail"))
        page.reload()
        expect(page.locator(".turned-2")).to_be_visible()
        phone.press(re.compile("^Enlarge"))
        expect(phone.sheet.locator(".line")).to_have_count(25)
        phone.check("foul-picture")
        phone.press("Close", "Speak here")
        with page.expect_response("**/voice/*") as voice:
            phone.press("More", "Say it again")
        assert voice.value.ok


def test_a_game_that_is_swept_off_is_drawn_until_it_has_been_put_back(phone, tmp_path):
    tiles = ("c3 NS", "c4 S", "c2 NE", "d2 W")
    with room(tmp_path) as table:
        phone.open(table.url)
        for number, move in enumerate(tiles):
            table.lay(number % 2 + 1, move)
        table.show({}, 2, list(table.table.piles))
        table.wait(2)
        expect(phone.headline).to_have_text("Put the game back")
        expect(phone.cell("d2")).to_have_attribute("aria-label", re.compile("west", re.IGNORECASE))
        phone.check("swept-off")
        for move in tiles[::-1]:
            table.lay(2, move)
        expect(phone.headline).to_have_text("Player 1 to play")
        assert moves() == list(tiles)
