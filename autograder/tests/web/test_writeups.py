"""Write-ups as students save them."""

import json

import pytest

from autograder.web.writeups import MAX_MARKDOWN_LENGTH, read_blocks


def read_notebook(tmp_path, cells, item="q2", prompt="Why is it *so*?"):
    cells = [{"cell_type": "markdown", "metadata": {}} | cell for cell in cells]
    (tmp_path / "a.ipynb").write_text(
        json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    )
    return read_blocks(tmp_path / "a.ipynb", str, item, prompt)


def join_answer(blocks):
    return "".join(block.content for block in blocks if block.is_answer).replace("\n", "")


def test_nbgrader_cell_is_the_answer_of_its_grade_id(tmp_path):
    cells = [{"source": "Intro"}, {"source": "Why?"}, {"source": ["Be", "cause"]}, {"source": "Next"}]
    cells[2]["metadata"] = {"nbgrader": {"grade_id": "q2"}}
    assert join_answer(read_notebook(tmp_path, cells)) == "<p>Why?</p><p>Because</p>"


def test_otter_region_is_the_answer_of_its_prompt(tmp_path):
    begin, end = "<!-- BEGIN QUESTION -->\n\n", "<!-- END QUESTION -->\n\n"
    sources = [f"{begin}What?", "This", f"{end}{begin}Why is it so?", "Because", f"{end}Part 2"]
    blocks = read_notebook(tmp_path, [{"source": source} for source in sources])
    assert join_answer(blocks) == "<p>Why is it so?</p><p>Because</p>"


def test_attachment_is_shown(tmp_path):
    cell = {
        "source": "![plot](<attachment:my plot.png>)",
        "attachments": {"my plot.png": {"image/png": "QUJD"}},
    }
    assert 'src="data:image/png;base64,QUJD"' in read_notebook(tmp_path, [cell])[0].content


@pytest.mark.parametrize("text", ["", "{", "[]", '{"nbformat": 4, "cells": [1]}', "[" * 100_000])
def test_damaged_notebook_can_be_downloaded(tmp_path, text):
    (tmp_path / "a.ipynb").write_text(text)
    assert [block.kind for block in read_blocks(tmp_path / "a.ipynb", str, "", "")] == ["notice", "download"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_markdown_is_read_in_common_encodings(tmp_path, encoding):
    (tmp_path / "a.md").write_bytes("# Café\r\n\r\nZoë".encode(encoding))
    assert read_blocks(tmp_path / "a.md", str, "", "")[0].content == "<h1>Café</h1>\n<p>Zoë</p>\n"


def test_very_long_markdown_is_shown_as_text(tmp_path):
    (tmp_path / "a.md").write_text("[" * (MAX_MARKDOWN_LENGTH + 1))
    assert read_blocks(tmp_path / "a.md", str, "", "")[0].kind == "text"
