"""Learning a game, on a phone."""

import pypdfium2
from playwright.sync_api import expect

from gemji.wording.games import WORDINGS
from gemji.wording.rulebook import examples_of
from tests.gemji.page.room import room


def test_each_game_has_its_set_up_drawn_examples_and_things_to_print(phone, tmp_path):
    page = phone.page
    with room(tmp_path) as table:
        phone.open(table.url)
        phone.follow("Learn")
        expect(page.locator(".links a")).to_have_count(len(WORDINGS))
        phone.check("learn")
        for name, words in WORDINGS.items():
            book = words.rulebook()
            phone.follow("Learn", book.title)
            expect(page.locator(".card h3")).to_have_text([each.heading for each in book.sections])
            captions = [example.caption for example in examples_of(book.sections)]
            expect(page.locator(".example:has(svg [data-cell])")).to_contain_text(captions)
            page.locator(".example").first.scroll_into_view_if_needed()
            phone.check(f"learn-{name}")

        phone.follow("Learn", "Roots")
        with page.expect_download() as download:
            phone.follow("Rule sheet, A4")
        sheet = pypdfium2.PdfDocument(download.value.path().read_bytes())
        assert "Joker" in sheet[0].get_textpage().get_text_bounded()
        phone.press("Play Roots", "Start")
        expect(phone.headline).to_have_text("Lay the first tile")
        phone.press("How to play")
        expect(page.get_by_role("heading", name="Roots", exact=True)).to_be_visible()
