"""Admits only the browser that was given the token, and keeps students' content inert."""

import secrets
from dataclasses import dataclass, field

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from autograder.reports.pages import read_script

HOST = "127.0.0.1"
TOKEN_COOKIE = "token"
_SCRIPTS = [read_script("autograder.reports", "table.js"), read_script("autograder.web", "app.js")]
PAGE_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-src 'self'; "
    f"script-src {' '.join(source for _, source in _SCRIPTS)}; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# A student's file gets an opaque origin, runs no script and fetches nothing.
FILE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
PDF_POLICY = "default-src 'none'; frame-ancestors 'self'"  # browsers' PDF viewers refuse to be sandboxed
HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, a form would send `Origin: null`
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    # Browsers send a cookie to every port of its host. A secret path keeps it from other local servers.
    prefix: str = field(default_factory=lambda: f"/{secrets.token_hex(6)}")

    def protect_app(self, app: Flask) -> None:
        app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]  # any other Host may come from DNS rebinding
        app.before_request(self._check_request)
        app.after_request(_add_headers)

    def set_cookie(self, response: BaseResponse, name: str, value: str) -> None:
        response.set_cookie(name, value, path=self.prefix, httponly=True, samesite="Lax")

    def _check_request(self) -> BaseResponse | None:
        expected_origin, is_read = f"http://{request.host}", request.method in ("GET", "HEAD")
        if request.headers.get("Origin", expected_origin if is_read else "") != expected_origin:
            abort(Response("The request does not come from the marking app.", 403, mimetype="text/plain"))
        if is_read and request.path == "/" and self._is_token(request.args.get("token", "")):
            response = redirect(f"{self.prefix}/")  # the token leaves the address bar, and is in no Referer
            self.set_cookie(response, TOKEN_COOKIE, self.token)
            return response
        if not any(map(self._is_token, request.cookies.getlist(TOKEN_COOKIE))):
            text = "Open the address that `grade serve` printed. It is new at each start."
            abort(Response(text, 403, mimetype="text/plain"))
        return None

    def _is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), self.token.encode())


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", PAGE_POLICY)
    response.headers.update(HEADERS)
    return response
