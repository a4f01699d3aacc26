"""A phone in Chromium. GEMJI_SCREENSHOTS=FOLDER keeps four pictures of each screen."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[4] / "node_modules" / "axe-core" / "axe.min.js"
UPRIGHT, ON_ITS_SIDE = {"width": 390, "height": 720}, {"width": 780, "height": 350}
PATIENCE_MS = 60_000

_SERIOUS_FAULTS = """async (options) => {
  const { violations } = await axe.run({ ...options, resultTypes: ["violations"] });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""
_OVERFLOWS = """() => [...document.querySelectorAll("html, .scroller, .below, .column, .standing")]
  .some((each) => each.scrollWidth > each.clientWidth + 1)"""
_TAP_ELSEWHERE = """document.body.dispatchEvent(
  new MouseEvent("click", { detail: 1, clientX: -999, bubbles: true }))"""


class Phone:
    def __init__(self, page):
        self.page = page
        self.standing = page.get_by_role("region", name="How things stand")
        self.headline = page.locator("#headline")
        self.toast = page.locator(".toast")
        self.sheet = page.get_by_role("dialog")

    def open(self, url, screen=""):
        self.page.goto(f"{url}/#{screen}")
        expect(self.standing).not_to_contain_text("Connecting")

    def tap(self, target):
        """Never the second of a double tap, however fast the test."""
        self.page.evaluate(_TAP_ELSEWHERE)
        target.tap()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def press(self, *names):
        for name in names:
            self.tap(self.button(name))

    def follow(self, *names):
        for name in names:
            self.tap(self.page.get_by_role("link", name=re.compile(f"^{name}")).last)

    def cell(self, name):
        return self.page.locator(f'[data-cell="{name}"]')

    def sees_whole(self, *targets):
        for target in targets:
            expect(target).to_be_in_viewport(ratio=0.99)

    def hold(self, size):
        self.page.set_viewport_size(size)

    def check(self, name):
        """Nothing runs off the side, and axe-core finds no serious fault, by day or by night."""
        page = self.page
        assert not page.evaluate(_OVERFLOWS)
        if page.evaluate("window.axe === undefined"):
            page.evaluate(AXE.read_text())
        assert page.evaluate(_SERIOUS_FAULTS) == []
        page.emulate_media(color_scheme="dark")
        assert page.evaluate(_SERIOUS_FAULTS, {"runOnly": ["color-contrast"]}) == []
        page.emulate_media(color_scheme="light")
        if folder := os.environ.get("GEMJI_SCREENSHOTS"):
            self._photograph(Path(folder), name)

    def _photograph(self, folder, name):
        for way, size in (("side", ON_ITS_SIDE), ("upright", UPRIGHT)):
            self.hold(size)
            for scheme in ("dark", "light"):
                self.page.emulate_media(color_scheme=scheme)
                self.page.screenshot(path=folder / f"{name}-{way}-{scheme}.png")
