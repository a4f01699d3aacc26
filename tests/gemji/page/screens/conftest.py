import shutil
from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.gemji.page.screens.phone")


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import expect, sync_playwright

    from tests.gemji.page.screens.phone import AXE, PATIENCE_MS

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and AXE.is_file()):
        pytest.skip("it needs Chromium on the PATH, and `npm ci`")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as driver:
        opened = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield opened
        opened.close()


@pytest.fixture
def new_phone(browser):
    """Any error in a page's scripts, or breach of its policy, fails the test."""
    from tests.gemji.page.screens.phone import PATIENCE_MS, UPRIGHT, Phone

    faults = []

    def open_one():
        options = {"has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
        options |= {"viewport": UPRIGHT, "locale": "en-GB", "timezone_id": "Europe/Paris"}
        page = opened.enter_context(browser.new_context(**options)).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        return Phone(page)

    with ExitStack() as opened:
        yield open_one
    assert not faults


@pytest.fixture
def phone(new_phone):
    return new_phone()
