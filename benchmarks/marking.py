"""Measures the pages and saves of `grade serve` over HTTP, for a made-up class of 1,000.

Every student has their own code. To save an hour of grading, their results are drawn from a graded sample.
"""

import random
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil
import tomli_w
from bs4 import BeautifulSoup

from autograder import assignment, pipeline
from autograder.authoring.audit.example_class import generate_class
from autograder.course import load_course
from autograder.course.rubric import dump_rubric
from autograder.files.writing import write_directory
from autograder.store.schemas import Record
from autograder.store.storage import load_class, load_record, save_record
from autograder.web.editor import ItemEditor
from benchmarks.measure import GRADE, measure_command, print_row
from selfcheck.rubric import ManualItem

SAMPLE_SIZE, REPETITIONS, TARGET_SECONDS = 12, 5, 0.3
ITEM, WRITEUP = "writeup", "# A made-up answer\n\n" + "The *error* falls, and then levels off. " * 100


def measure_app(directory: Path, seed: int, scale: int) -> None:
    size, output_directory = 1000 * scale, directory / "results"
    build_class(directory, output_directory, size, seed)
    print_row(f"grade report, {size:,} students", measure_command(*GRADE, "report", output_directory))
    measure_server(output_directory)


def build_class(directory: Path, output_directory: Path, size: int, seed: int) -> None:
    course, rng = load_course(), random.Random(seed)
    write_directory(directory / "sample", generate_class(course, SAMPLE_SIZE, seed))
    measure_command(*GRADE, "run", "sample", "--out", "graded", cwd=directory)
    loaded = (
        load_record(directory / "graded", entry) for entry in load_class(directory / "graded").submissions
    )
    samples = list(filter(None, loaded))

    files = generate_class(course, size, seed)
    files |= {f"{path.partition('/')[0]}/writeup.md": WRITEUP.encode() for path in files}
    write_directory(directory / "class", files)
    rubric = replace(course.rubric, manual={ITEM: ManualItem(Decimal(2))})
    (rubric_file := directory / "rubric.toml").write_text(
        tomli_w.dumps(dump_rubric(rubric)), encoding="utf-8"
    )
    request = assignment.Request(output_directory, rubric_file=rubric_file)
    with assignment.open_assignment(request, may_create=True) as opened:
        pipeline.ingest_download(opened, directory / "class", only=[], replace=False)
        pipeline.select_versions(opened)
    grades, logged = opened.gradebook.grades, opened.gradebook.logged
    for submission in opened.class_list.submissions:
        record = Record(student=submission.student)
        for number in rubric.assigned:
            sample = rng.choice(samples)
            record.exercises[number] = sample.exercises[number]
            record.fingerprints[number] = sample.fingerprints[number].model_copy(
                update={"work": submission.digest}
            )
        save_record(output_directory, submission, record)

    editor = ItemEditor(logged, "First marker", ITEM, is_manual=True)
    editor.add_criterion("A criterion that everyone has", "-0.25", grades)
    for grade in grades:  # one change at a time, as a marker makes them
        for text in rng.sample([f"Criterion {number}" for number in range(8)], 2):
            logged.log.read_new_changes()
            editor.add_criterion(text, "-0.1", [grade])
    for number in list(rubric.assigned)[:3]:
        ItemEditor(logged, "First marker", number, is_manual=False).add_criterion("Style", "-0.1", grades)


class Browser:
    """Requests pages with a cookie jar, and submits their forms."""

    def __init__(self, address: str) -> None:
        self._opener = build_opener(HTTPCookieProcessor(), ProxyHandler({}))
        self.url, self.html = address, b""
        self.open_page(address)
        self.home = urljoin(self.url, ".")

    def open_page(self, url: str, fields: dict[str, str | list[str]] | None = None) -> None:
        body = urlencode(fields, doseq=True).encode() if fields else None
        request = Request(urljoin(self.url, url), body, {"Origin": urljoin(self.url, "/").removesuffix("/")})
        with self._opener.open(request) as response:
            self.url, self.html = response.url, response.read()

    def prepare_link(self, selector: str) -> Callable[[], None]:
        url = str(BeautifulSoup(self.html, "html.parser").select(selector)[0]["href"])
        return lambda: self.open_page(url)

    def prepare_form(self, selector: str, **values: str) -> Callable[[], None]:
        """Return a function that submits the form at `selector` with `values`, and loads the next page."""
        form, fields = BeautifulSoup(self.html, "html.parser").select(selector)[0], dict[str, list[str]]()
        for control in [*form.select("input[name]"), *form.select("button[name]")[:1]]:
            fields.setdefault(str(control["name"]), []).append(str(control.get("value", "")))
        return lambda: self.open_page(str(form["action"]), {**fields, **values})


def measure_server(output_directory: Path) -> None:
    start = time.perf_counter()
    with subprocess.Popen([*GRADE, "serve", output_directory], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address, process = server.stdout.readline().split()[-1], psutil.Process(server.pid)
            print(f"  start: {time.perf_counter() - start:.1f} s")
            _measure_requests(Browser(address), process)
            print(f"  memory: {process.memory_info().rss / 2**20:.0f} MB")
        finally:
            server.terminate()


def _measure_requests(browser: Browser, server: psutil.Process) -> None:
    """Print the times of each request. A save includes the page that follows it."""
    rng, slowest_times = random.Random(0), []

    def measure_request(label: str, prepare: Callable[[], Callable[[], None]]) -> None:
        wall_times, cpu_times = [], []
        for _ in range(REPETITIONS):
            send = prepare()
            start, cpu_start = time.perf_counter(), sum(server.cpu_times()[:2])
            send()
            wall_times.append(time.perf_counter() - start)
            cpu_times.append(sum(server.cpu_times()[:2]) - cpu_start)
        slowest_times.append(max(wall_times))
        median, cpu = statistics.median(wall_times), max(cpu_times)
        print(f"  {label:<44}median {median:.3f} s, slowest {max(wall_times):.3f} s, server CPU {cpu:.2f} s")

    def prepare_page(path: str) -> Callable[[], None]:
        return lambda: browser.open_page(browser.home + path)

    def prepare_link(path: str, selector: str) -> Callable[[], None]:
        browser.open_page(browser.home + path)
        return browser.prepare_link(selector)

    def prepare_edit() -> Callable[[], None]:
        browser.open_page(f"{browser.home}questions/{ITEM}")
        return browser.prepare_form(".criterion .editor form", points=f"-0.{rng.randrange(10, 99)}")

    def prepare_group_mark() -> Callable[[], None]:
        prepare_link("groups", ".groups a")()
        return browser.prepare_form("#mark-group", text=f"Comment {rng.random()}", points="+0.1")

    def prepare_after_edit(path: str) -> Callable[[], None]:
        prepare_edit()()
        return prepare_page(path)

    browser.open_page("settings", {"marker": "Second marker"})
    for path in ("", "groups", "copies", "history", "class", "publish"):
        measure_request(f"page /{path}", partial(prepare_page, path))
    measure_request("page of the largest group", lambda: prepare_link("groups", ".groups a"))
    measure_request("page of a comparison", lambda: _prepare_comparison(browser, rng))
    for item in (ITEM, "4.5"):
        browser.open_page(f"{browser.home}questions/{item}")
        measure_request(f"next student in {item}", lambda: browser.prepare_link("[data-key=ArrowRight]"))
    measure_request("a student's report", lambda: prepare_link("questions/4.5", ".student a[href*=reports]"))
    browser.open_page(f"{browser.home}questions/{ITEM}")
    measure_request("save: toggle a criterion", lambda: browser.prepare_form("form[id^=apply]"))
    measure_request(
        "save: a comment", lambda: browser.prepare_form("#add-comment", text=f"No. {rng.random()}")
    )
    measure_request("save: undo", lambda: browser.prepare_form("#bar form"))
    measure_request("save: mark the largest group", prepare_group_mark)
    measure_request("save: edit a criterion that everyone has", prepare_edit)
    for path in ("class", "publish"):
        measure_request(f"page /{path}, after that edit", partial(prepare_after_edit, path))
    verdict = "met" if max(slowest_times) < TARGET_SECONDS else "MISSED"
    print(f"  slowest request: {max(slowest_times):.3f} s; the target of {TARGET_SECONDS} s is {verdict}")


def _prepare_comparison(browser: Browser, rng: random.Random) -> Callable[[], None]:
    browser.open_page(f"{browser.home}copies")
    options = BeautifulSoup(browser.html, "html.parser").select("[name=first] option")
    first, second = (option["value"] for option in rng.sample(options, 2))
    return lambda: browser.open_page(f"{browser.home}copies/{first}/{second}")
