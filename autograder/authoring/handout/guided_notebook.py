"""Converts a lesson's Markdown to a notebook, with its stubs, checks and experiments as code cells."""

import base64
import json
import re
from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import Any

from selfcheck.explore import EXPERIMENT

QUESTION_TAG = "questions"  # the marking app shows these cells for the manual item of this name
_CELL = re.compile(r"^````(python|question) cell\n(.*?)\n````$", re.MULTILINE | re.DOTALL)
_IMAGE = re.compile(r"(!\[[^\]]*\])\(([\w/-][\w./-]*\.png)\)")
_SETUP = """\
# Run this cell first. In Colab, upload the handout's zip and remove the # from the next two lines.
# !unzip -nq handout.zip
# %pip install -q -r requirements.txt
import selfcheck
"""


def format_cell(language: str, source: str) -> str:
    """Return a fenced block that `build_notebook` turns into a cell of its own."""
    return f"\n````{language} cell\n{source}\n````\n"


def build_notebook(markdown: str, modules: list[str], image_directory: Path) -> bytes:
    """Return the notebook's JSON. A cell that loads `modules` follows the text before the first section."""

    def embed_image(match: re.Match[str]) -> str:
        """Return the image with a data URL, since Colab shows neither relative paths nor attachments."""
        if not (file := image_directory / match[2]).is_file():
            return match[0]
        return f"{match[1]}(data:image/png;base64,{base64.b64encode(file.read_bytes()).decode()})"

    markdown = EXPERIMENT.sub(
        lambda match: format_cell("python", f"%%explore\n{match[2].rstrip()}"), markdown
    )
    cells = list(_split_cells(markdown))
    cells.insert(1, ("python", _SETUP + "\n".join(f"%run -i -n {module}.py" for module in modules)))
    encoded: list[dict[str, Any]] = []
    for index, (language, source) in enumerate(cells):
        if language == "python":
            fields: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
        else:
            fields, source = {"cell_type": "markdown"}, _IMAGE.sub(embed_image, source)
        fields["metadata"] = {"tags": [QUESTION_TAG]} if language == "question" else {}
        encoded.append(fields | {"id": f"cell-{index}", "source": source.splitlines(True)})
    metadata = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
    notebook = {"cells": encoded, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return f"{json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)}\n".encode()


def _split_cells(markdown: str) -> Iterator[tuple[str, str]]:
    """Yield the language and source of each cell. A second-level heading starts a new text cell."""
    for text, *cell in batched(_CELL.split(markdown), 3, strict=False):  # no cell follows the last text
        sections = map(str.strip, re.split(r"(?m)^(?=## )", text))
        yield from (("markdown", section) for section in sections if section)
        if cell:
            yield cell[0], cell[1]
