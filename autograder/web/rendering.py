"""Renders the app's templates, which extend those of the static pages."""

from functools import cache

from flask import g, request, url_for
from jinja2 import ChoiceLoader, Environment, PackageLoader

from autograder.reports.pages import create_environment, read_script
from autograder.web.undo import find_last_change


def render_page(template: str, **context: object) -> str:
    session = g.get("marking_session")  # None if the class cannot be loaded
    last_change = session and session.marker and find_last_change(session.scored.logged.log, session.marker)
    page = _get_environment().get_template(template)
    return page.render(context, session=session, last_change=last_change, request=request)


def compile_templates() -> None:
    """Compile every template now, so that no request waits for it."""
    for name in _get_environment().list_templates(["html", "css"]):
        _get_environment().get_template(name)


@cache
def _get_environment() -> Environment:
    packages = ("autograder.web", "autograder.reports")
    environment = create_environment(ChoiceLoader([PackageLoader(package) for package in packages]))
    environment.globals.update(url_for=url_for, app_script=read_script("autograder.web", "app.js")[0])
    return environment
