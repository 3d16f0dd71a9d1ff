"""Assembles the marking app, and serves it on the loopback interface."""

import os
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import waitress
from filelock import FileLock
from flask import Flask, g, redirect, request, url_for
from werkzeug.exceptions import HTTPException, SecurityError
from werkzeug.wrappers import Response

from autograder.errors import UsageError
from autograder.web.access import HOST, Access
from autograder.web.editor import RefusedEdit
from autograder.web.rendering import compile_templates, render_page
from autograder.web.session import Session
from autograder.web.views import copies, groups, history, marking, publishing, results, settings
from autograder.web.workspace import Workspace

MARKS_LOCK_FILE = ".marks.lock"
MAX_REQUEST_BYTES = 500_000


def create_server(directory: Path, port: int) -> tuple[Any, str]:
    """Return a server that listens on `port`, or on a free one if that is 0, and the address to open."""
    try:
        listener = socket.create_server((HOST, port))  # first, since reading a large class is slow
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise UsageError(f"cannot listen on port {port}: {reason}. Give another --port.") from None
    with ExitStack() as on_error:
        on_error.enter_context(listener)
        app = create_app(Workspace(directory), access := Access())
        on_error.pop_all()
    compile_templates()
    server = waitress.create_server(
        app, sockets=[listener], threads=8, max_request_body_size=MAX_REQUEST_BYTES
    )
    return server, f"http://{HOST}:{listener.getsockname()[1]}/?token={access.token}"


def create_app(workspace: Workspace, access: Access) -> Flask:
    app = Flask(__name__, static_folder=None)
    access.protect_app(app)
    for module in (marking, groups, copies, results, publishing, history, settings):
        app.register_blueprint(module.blueprint, url_prefix=access.prefix)

    @app.before_request
    def open_session() -> Response | None:
        g.locks = locks = ExitStack()
        locks.enter_context(workspace.lock)
        if request.method == "POST":  # another server may have the same directory
            locks.enter_context(FileLock(workspace.directory / MARKS_LOCK_FILE))
        g.marking_session = session = Session(access, workspace, workspace.refresh_class())
        if (
            request.blueprint in ("marking", "groups", "copies")
            and request.method == "GET"
            and not session.marker
        ):
            return redirect(url_for("settings.show_settings", next=session.page_url))
        return None

    @app.teardown_request
    def release_locks(_: BaseException | None) -> None:
        g.pop("locks", ExitStack()).close()

    @app.errorhandler(RefusedEdit)
    def explain_refusal(error: RefusedEdit) -> tuple[str, int]:
        return render_page("error.html", heading="Not saved", message=str(error)), 409

    @app.errorhandler(UsageError)
    @app.errorhandler(OSError)
    def explain_invalid_directory(error: Exception) -> tuple[str, int]:
        heading = "Not saved" if request.method == "POST" else "The class cannot be shown"
        return render_page("error.html", heading=heading, message=str(error)), 503

    @app.errorhandler(HTTPException)
    def explain_http_error(error: HTTPException) -> HTTPException | tuple[str, int]:
        if isinstance(error, SecurityError):
            return error
        return render_page("error.html", heading=error.name, message=error.description), error.code or 500

    return app
