"""Only the token's holder gets in, and students' files stay inert."""

import json
import re
import socket
import subprocess
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil
import pytest

from autograder.cli import main
from autograder.tests.gradebook_support import read_tree
from autograder.tests.support import GRADE, ROOT
from autograder.tests.web.support import ORIGIN, Marker, Server, make_code, publish_totals


def test_every_route_needs_the_token(server):
    client, adapter = server.app.test_client(), server.app.url_map.bind("localhost")
    for rule in server.app.url_map.iter_rules():
        method = "POST" if "POST" in rule.methods else "GET"
        url = adapter.build(rule.endpoint, dict.fromkeys(rule.arguments, 0), method=method)
        for path in (url, f"{url}?token=wrong", "/", "/?token=", "/?token=é"):
            response = client.open(path, method=method, headers={"Origin": ORIGIN})
            assert response.status_code == 403 and server.access.prefix not in response.text


def test_token_moves_to_a_cookie_that_scripts_and_other_paths_do_not_get(server):
    response = server.app.test_client().get(f"/?token={server.access.token}")
    assert response.location == f"{server.access.prefix}/"
    assert f"HttpOnly; Path={server.access.prefix}; SameSite=Lax" in response.headers["Set-Cookie"]
    assert response.headers["Referrer-Policy"] == "same-origin"


def test_foreign_host_is_refused_even_with_the_token(server):
    response = server.app.test_client().get(
        f"/?token={server.access.token}", headers={"Host": "example.test"}
    )
    assert response.status_code == 400 and "Set-Cookie" not in response.headers


@pytest.mark.parametrize("origin", [None, "null", "http://localhost:8888", "http://example.test"])
def test_form_from_another_origin_changes_nothing(jo, output_directory, origin):
    before = read_tree(output_directory)
    response = jo.client.post(
        f"{jo.server.access.prefix}/publish", headers={"Origin": origin} if origin else {}
    )
    assert response.status_code == 403 and read_tree(output_directory) == before


@pytest.mark.parametrize("path", ["/downloads/class.json", "/downloads/..%2Frubric.toml", "/writeups/x/0"])
def test_other_files_cannot_be_requested(jo, path):
    assert jo.open_page(path).response.status_code == 404


def test_redirect_stays_in_the_app(jo):
    url, data = f"{jo.server.access.prefix}/settings", {"next": "//example.test/"}
    assert (
        jo.client.post(url, data=data, headers={"Origin": ORIGIN}).location == f"{jo.server.access.prefix}/"
    )


def test_writeups_are_shown_without_active_content(add_uploads):
    markdown = (
        "<script>x</script> [a](javascript:x) ![b](http://example.test/b.png) [c](http://example.test/)"
    )
    outputs = [
        {"output_type": "display_data", "metadata": {}, "data": {mime_type: "<script>x</script>"}}
        for mime_type in ("text/html", "image/svg+xml", "image/png", "application/javascript")
    ]
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": markdown},
        {
            "cell_type": "code",
            "metadata": {},
            "source": "'<script>'",
            "execution_count": 1,
            "outputs": outputs,
        },
    ]
    notebook = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    files = {"a.md": markdown, "b.ipynb": notebook, "c.html": markdown, "d.pdf": markdown, "e.docx": markdown}
    jo = Marker(Server(add_uploads({"ann": files | {"som_tutorial.py": make_code("<script>")}})), "Jo")
    for _ in range(len(files) + 1):
        page = (jo.press_key("t") if jo.page.select(".tabs") else jo.open_marks("ann", "essay")).page
        assert not page.select("main script, main [href^=javascript], main [src^=http]")
        assert all(
            frame.has_attr("sandbox") or "#navpanes" in frame["src"] for frame in page.select("iframe")
        )
        assert all(link["rel"] == ["noopener", "noreferrer"] for link in page.select("main [href^=http]"))
        assert (
            "'unsafe" not in re.search("script-src [^;]*", jo.response.headers["Content-Security-Policy"])[0]
        )
    headers = {}
    for index in range(len(files)):
        with jo.client.get(f"{jo.server.access.prefix}/writeups/{jo.get_id('ann')}/{index}") as response:
            headers[response.headers["Content-Disposition"]] = (
                response.mimetype,
                response.headers["Content-Security-Policy"][:7],
            )
    assert headers == {
        "attachment; filename=a.md": ("application/octet-stream", "sandbox"),
        "attachment; filename=b.ipynb": ("application/octet-stream", "sandbox"),
        "inline; filename=c.html": ("text/html", "sandbox"),
        "inline; filename=d.pdf": ("application/pdf", "default"),
        "attachment; filename=e.docx": ("application/octet-stream", "sandbox"),
    }


def test_saved_text_stays_text_in_pages_and_sheets(jo, output_directory):
    text = '=HYPERLINK("x")<img src=x>\x1b[2J'
    jo.open_marks("bob", "essay").add_criterion(text, "-1").submit_form("#add-comment", text=text)
    publish_totals(output_directory)
    pages = [
        jo.response.text,
        *(jo.open_page(path).response.text for path in ("/history", "/publish?since=1")),
    ]
    for page in [*pages, (output_directory / "reports/bob.html").read_text(encoding="utf-8")]:
        assert "&lt;img src=x&gt;" in page and "<img src=x>" not in page and "\x1b" not in page
    assert not any("HYPERLINK" in path.read_text(encoding="utf-8") for path in output_directory.glob("*.csv"))


def test_command_listens_only_on_the_loopback_interface(output_directory):
    with subprocess.Popen(
        [*GRADE, "serve", output_directory], cwd=ROOT, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert [c.laddr.ip for c in psutil.Process(process.pid).net_connections()] == ["127.0.0.1"]
            with build_opener(HTTPCookieProcessor(), ProxyHandler({})).open(address) as response:
                assert b"Who is marking?" in response.read()
        finally:
            process.terminate()


def test_occupied_port_and_wrong_directory_are_explained(output_directory, tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        assert main(["serve", str(output_directory), "--port", str(occupant.getsockname()[1])]) == 2
    assert "Give another --port" in capsys.readouterr().err
    assert main(["serve", str(tmp_path / "typo")]) == 2 and not (tmp_path / "typo").exists()
