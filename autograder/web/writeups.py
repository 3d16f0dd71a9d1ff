"""Converts a student's write-up to blocks that the marking page shows inline. Nothing in them can run."""

import base64
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote

import nbformat
from bs4 import UnicodeDammit
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from autograder.files.tables import normalize_text
from autograder.reports.listings import MAX_FILE_HIGHLIGHT_LENGTH, build_file_listing
from selfcheck.text import clip, printable

MAX_TEXT_LENGTH = 500_000  # characters that are shown of a text file
MAX_MARKDOWN_LENGTH = 60_000  # characters of a write-up that are parsed; the rest is shown as plain text
MAX_OUTPUT_LENGTH, MAX_BLOCKS = 5_000, 1_000
MARKDOWN_SUFFIXES, TEXT_SUFFIXES = (".md", ".markdown"), (".txt", ".rst", ".tex")
FRAME_TYPES = {".pdf": "application/pdf", ".html": "text/html", ".htm": "text/html"}
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")  # an SVG in <img> runs no script
OTTER_BEGIN, OTTER_END, PROMPT_LENGTH = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->", 200
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,30}m")
_INLINE_IMAGE = re.compile(r"\]\(data:(image/(?:png|jpeg|gif));base64,([\w+/=]+)\)")
_HTML_COMMENT = re.compile(r"<!--[^<>]{0,500}-->")


@dataclass(frozen=True)
class Block:
    # A `frame` or a `download` stands for the file itself. The content of `html` is the student's, unchanged.
    kind: Literal["markdown", "code", "text", "image", "html", "frame", "download", "notice"]
    content: str = ""
    is_answer: bool = False  # it comes from the notebook's cells for the question that is being marked


def read_blocks(path: Path, redact: Callable[[str], str], item: str, prompt: str) -> list[Block]:
    """Return the blocks of the write-up at `path`, for marking `item`. `redact` is applied to its text."""
    suffix = path.suffix.lower()
    if suffix in FRAME_TYPES:
        return [Block("frame")]
    if suffix not in (*MARKDOWN_SUFFIXES, *TEXT_SUFFIXES, ".ipynb"):
        return [Block("download")]
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    converter, text = _Converter(redact), re.sub(r"\r\n?", "\n", text)
    if suffix in MARKDOWN_SUFFIXES:
        return [converter.convert_markdown(text, {})]
    if suffix in TEXT_SUFFIXES:
        return [Block("text", redact(clip(text, MAX_TEXT_LENGTH)))]
    blocks: list[Block] = []
    try:
        cells = nbformat.convert(nbformat.reader.reads(text), 4).cells
        answer_indices = _find_answer_cells(cells, item, prompt)
        for index, cell in enumerate(cells):
            blocks += (replace(b, is_answer=index in answer_indices) for b in converter.convert_cell(cell))
            if len(blocks) > MAX_BLOCKS:
                return [
                    *blocks[:MAX_BLOCKS],
                    Block("notice", "The rest is too long to show."),
                    Block("download"),
                ]
    except Exception:  # nbformat lets any error through, and a cell may have any shape
        return [*blocks, Block("notice", "The notebook is damaged."), Block("download")]
    return blocks or [Block("notice", "The notebook is empty.")]


def _find_answer_cells(cells: list[Any], item: str, prompt: str) -> Sequence[int]:
    """Return the indices of the cells tagged `item`, or of that question as nbgrader or Otter mark it."""
    if tagged := [i for i, cell in enumerate(cells) if item in cell.get("metadata", {}).get("tags", [])]:
        return tagged
    for index, cell in enumerate(cells):
        if cell.get("metadata", {}).get("nbgrader", {}).get("grade_id") == item:
            has_prompt = index and cells[index - 1].cell_type == "markdown"
            return range(index - bool(has_prompt), index + 1)
    start, words = None, normalize_text(prompt)[:PROMPT_LENGTH]  # Otter's regions have no name
    for index, cell in enumerate(cells if words else []):
        if start is not None and OTTER_END in cell.source:
            if words in normalize_text(" ".join(other.source for other in cells[start:index])):
                return range(start, index + cell.source.strip().endswith(OTTER_END))
            start = None
        start = index if OTTER_BEGIN in cell.source else start
    return range(0)


class _Converter:
    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._markdown_length = self._code_length = 0  # converted so far

    def convert_markdown(self, text: str, attachments: dict[str, Any]) -> Block:
        def extract_image(match: re.Match[str]) -> str:
            """Turn a data URL into an attachment, so that it is not parsed and does not count as text."""
            attachments[name := f"inline-{len(attachments)}"] = {match[1]: match[2]}
            return f"](attachment:{name})"

        attachments = dict(attachments)
        text = _INLINE_IMAGE.sub(extract_image, text)
        self._markdown_length += len(text)
        if self._markdown_length > MAX_MARKDOWN_LENGTH:
            return Block("text", self._redact(clip(text, MAX_TEXT_LENGTH)))
        source = self._redact(printable(_HTML_COMMENT.sub("", text)))
        return Block("markdown", Markup(_get_parser().render(source, {"attachments": attachments})))

    def convert_cell(self, cell: Any) -> Iterator[Block]:
        if cell.cell_type == "markdown":
            yield self.convert_markdown(cell.source, cell.get("attachments", {}))
        elif cell.source.strip():
            self._code_length += len(cell.source)
            source = self._redact(clip(cell.source, MAX_TEXT_LENGTH))
            listing = build_file_listing("", source, self._code_length <= MAX_FILE_HIGHLIGHT_LENGTH)
            yield Block("code", listing.render_lines())
        yield from map(self._convert_output, cell.get("outputs", [])[:MAX_BLOCKS])

    def _convert_output(self, output: Any) -> Block:
        data = output.get("data", {})
        if url := _build_image_url(data):
            return Block("image", url)
        if "text/markdown" in data:
            return self.convert_markdown(data["text/markdown"], {})
        text = output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", []))
        if "text/html" in data and (not text or text.startswith("<")):  # the text is only an object's repr
            return Block("html", self._redact(str(data["text/html"])))
        return Block("text", self._redact(clip(_TERMINAL_COLOUR.sub("", text), MAX_OUTPUT_LENGTH)))


def _build_image_url(data: dict[str, str]) -> str:
    """Return a data URL for the image in the MIME bundle `data`, or "" if it has none."""
    if not (mime_type := next((name for name in IMAGE_TYPES if name in data), "")):
        return ""
    content = "".join(data[mime_type])
    encoded = base64.b64encode(content.encode()).decode() if "svg" in mime_type else "".join(content.split())
    return f"data:{mime_type};base64,{encoded}"


@cache
def _get_parser() -> MarkdownIt:
    """Return a parser that escapes raw HTML, and that loads no image from a URL."""

    def render_image(_: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
        source, description = str(tokens[index].attrs["src"]), escape(tokens[index].content)
        attachment = environment["attachments"].get(unquote(source.removeprefix("attachment:")), {})
        if url := source if source.startswith("data:") else _build_image_url(attachment):
            return f'<img src="{escape(url)}" alt="{description}">'
        return f'<span class="tag">image not included: {description or escape(clip(source, 60))}</span>'

    def render_link(_: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
        url = escape(tokens[index].attrs["href"])
        return f'<a href="{url}" title="{url}" target="_blank" rel="noopener noreferrer">'

    parser = MarkdownIt("js-default")
    parser.add_render_rule("image", render_image)
    parser.add_render_rule("link_open", render_link)
    return parser
