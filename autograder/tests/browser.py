"""A page in the Chromium on PATH. Tests that use it are skipped without one."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1300, "height": 800}
TIMEOUT_MILLISECONDS = 60_000  # only a failing test waits this long


@contextmanager
def open_browser_page(viewport):
    """Yield a page, and fail if one of its scripts raises."""
    if not (executable := shutil.which("chromium")):
        pytest.skip("needs chromium")
    expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=executable, args=["--disable-background-networking"]
        )
        page, errors = browser.new_page(viewport=viewport, has_touch=viewport == PHONE), []
        page.set_default_timeout(TIMEOUT_MILLISECONDS)
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        browser.close()
    assert errors == []


def has_horizontal_overflow(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
