"""A marker who uses the app's own links and forms, without a browser."""

from bs4 import BeautifulSoup

from autograder.tests.gradebook_support import get_totals, run_report
from autograder.web.access import Access
from autograder.web.server import create_app
from autograder.web.workspace import Workspace

ORIGIN = "http://localhost"


def make_code(comment=""):
    """Return a module of part 5. Under the fixture `graded`, `wrong 5.1` in `comment` fails that exercise."""
    return (
        "def scale(counts):\n    return counts\n\n\n"
        f"def normalize(counts):\n    centred = counts - 1  # {comment}\n    return scale(centred)\n"
    )


def publish_totals(output_directory):
    assert run_report(output_directory) == 0
    return get_totals(output_directory)


class Server:
    def __init__(self, output_directory):
        self.access, self.workspace = Access(), Workspace(output_directory)
        self.app = create_app(self.workspace, self.access)
        self.app.testing = True


class Marker:
    def __init__(self, server, name):
        self.server, self.client = server, server.app.test_client()
        self.client.get(f"/?token={server.access.token}")
        self.open_page("/settings").submit_form("main form", marker=name)

    def open_page(self, path):
        return self._load_page(self.client.get(self.server.access.prefix + path, follow_redirects=True))

    def open_marks(self, student, item, query=""):
        return self.open_page(f"/marks/{self.get_id(student)}/{item}{query}")

    def get_id(self, student):
        return self.server.workspace.refresh_class().ids[student]

    def follow_link(self, selector):
        return self._load_page(self.client.get(self.page.select_one(selector)["href"], follow_redirects=True))

    def submit_form(self, selector, **values):
        """Submit the form at `selector` with its first button, or the form of the button at `selector`."""
        element = self.page.select_one(selector)
        form = element if element.name == "form" else element.find_parent("form")
        button = form.select_one("button") if element is form else element
        fields = {}
        for control in [*form.select("input[name]:not([type=checkbox]), [checked]"), button]:
            if control and control.get("name"):
                fields.setdefault(control["name"], []).append(control.get("value", ""))
        options = {"data": fields | values, "headers": {"Origin": ORIGIN}, "follow_redirects": True}
        return self._load_page(self.client.post(form["action"], **options))

    def press_key(self, key):
        selector = f'[data-key="{key}"]'
        return (self.follow_link if self.page.select_one(selector).name == "a" else self.submit_form)(
            selector
        )

    def add_criterion(self, text, points):
        return self.submit_form("#add-criterion", text=text, points=points)

    def get_text(self, selector="main"):
        return " ".join(self.page.select_one(selector).get_text().split())

    def list_texts(self, selector):
        return [" ".join(element.get_text().split()) for element in self.page.select(selector)]

    @property
    def score(self):
        return self.get_text("#score")

    @property
    def error(self):
        assert self.response.status_code >= 400
        return self.get_text("#error")

    def _load_page(self, response):
        self.response, self.page = response, BeautifulSoup(response.text, "html.parser")
        return self
