"""The app in a real browser, by keyboard and at a phone's width."""

import json
import threading
from contextlib import contextmanager

from playwright.sync_api import expect
from werkzeug.serving import make_server

from autograder.tests.browser import DESKTOP, PHONE, has_horizontal_overflow, open_browser_page
from autograder.tests.support import read_report
from autograder.tests.web.support import Marker, Server, make_code, publish_totals


@contextmanager
def open_app(server, viewport):
    """Yield a page with the first unmarked essay."""
    with (
        open_browser_page(viewport) as page,
        make_server("127.0.0.1", 0, server.app, threaded=True) as listener,
    ):
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        try:
            page.goto(f"http://127.0.0.1:{listener.port}/?token={server.access.token}")
            page.fill("[name=marker]", "Jo")
            page.keyboard.press("Enter")
            page.get_by_role("link", name="essay").click()
            page.wait_for_load_state()
            expect(page.locator("#score")).to_be_visible()
            yield page
        finally:
            listener.shutdown()


def wait_until_idle(page):
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def press_keys(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def add_criterion(page, text, points):
    page.keyboard.type(f"a{text}")
    page.keyboard.press("Tab")
    page.keyboard.type(f"{points}\n")


def test_class_is_marked_by_keyboard_also_when_typing_ahead(server, output_directory):
    with open_app(server, DESKTOP) as page:
        add_criterion(page, "Vague", "-0.5")
        page.keyboard.type("n1n0np1.25\n")  # without waiting for any response
        wait_until_idle(page)
        expect(page.locator("#toolbar")).to_contain_text("4 of 4 marked")
        page.keyboard.type("cNot saved with Enter")
        press_keys(page, "Escape", "ArrowLeft", "]")
        expect(page.locator(".listing").first).to_be_visible()
        page.click('.listing > [data-n="6"]')
        page.keyboard.type("Use the mean\n")
        expect(page.locator(".inline-comment")).to_have_text("Jo Use the mean")
        press_keys(page, "ArrowLeft", "0", "ArrowLeft", "u")
        wait_until_idle(page)
        expect(page.locator(".student h1")).to_have_text("bob")  # undo shows what it undid
        expect(page.locator("#toggle-done")).to_have_attribute("aria-pressed", "false")
        page.go_back()
        expect(page.locator(".student h1")).to_have_text("Ann Lee")
    assert publish_totals(output_directory) == {"Ann Lee": "2.5", "bob": "2.5", "cy": "3", "di": "3.25"}
    assert "Not saved with Enter" in read_report(output_directory, "di")


def test_refused_save_is_shown_and_keeps_the_typed_text(server):
    with open_app(server, DESKTOP) as page:
        add_criterion(page, "Vague", "-5")
        expect(page.locator("#status")).to_have_text("Not saved. 5 is more than the 2 points of essay.")
        expect(page.locator("#criterion-text")).to_have_value("Vague")
        Marker(server, "Max").open_marks("Ann Lee", "essay").submit_form("#set-points", points="1")
        page.keyboard.press("0")
        expect(page.locator("#status")).to_contain_text("changed elsewhere")
        expect(page.locator("#score")).to_have_text("1 / 2")


def test_marking_works_at_the_width_of_a_phone(server):
    with open_app(server, PHONE) as page:
        page.tap("#toggle-done")
        expect(page.locator("#score")).to_have_text("2 / 2")
        page.tap("text=Next unmarked")
        expect(page.locator(".student h1")).to_have_text("bob")
        home, student_id = page.url.partition("marks/")[0], page.url.split("/")[-2]
        paths = [
            "",
            "copies",
            f"copies/{student_id}/model",
            "class",
            "history",
            "publish",
            "questions/5.1",
            "groups",
        ]
        for path in paths:
            page.goto(home + path)
            assert not has_horizontal_overflow(page), path
        page.tap(".groups a")
        page.fill("#criterion-text", "See the brief")
        page.tap("#mark-group button")
        expect(page.locator(".criterion").first).to_contain_text("3 of 3 have it")
        assert not has_horizontal_overflow(page)


def test_scripts_in_writeups_do_not_run(add_uploads):
    script = "<p>Visible</p><script>document.body.textContent = 'ran'; parent.document.title = 'ran'</script>"
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": script}}
    cell = {"cell_type": "code", "metadata": {}, "source": "1", "execution_count": 1, "outputs": [output]}
    notebook = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})
    files = {"a.ipynb": notebook, "b.html": script, "som_tutorial.py": make_code()}
    with open_app(Server(add_uploads({"ann": files})), DESKTOP) as page:
        expect(page.frame_locator("iframe").locator("body")).to_have_text("Visible", use_inner_text=True)
        page.keyboard.press("t")
        inner_frame = page.frame_locator(".block-frame iframe").frame_locator("iframe")
        expect(inner_frame.locator("body")).to_have_text("Visible", use_inner_text=True)
        assert page.title() == "essay · ann"
