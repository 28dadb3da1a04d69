"""The review's web application. A page's words reach the browser only as JSON, and are shown only as text."""

from importlib.resources import files

from flask import Flask, Response, abort, request
from pydantic import ValidationError

from pagepith.errors import PagepithError
from pagepith.review.draft import Action, StaleError, View
from pagepith.review.folder import Folder, NoSuchPageError
from pagepith.review.worker import Worker

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_STATUSES: dict[type[Exception], int] = {NoSuchPageError: 404, StaleError: 409}


def create_app(folder: Folder, worker: Worker) -> Flask:
    app = Flask(__name__)
    # Other host names are refused, to prevent DNS rebinding.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]

    @app.before_request
    def check_request() -> None:
        if request.method not in ("GET", "HEAD") and request.origin != request.host_url.rstrip("/"):
            abort(403)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(PagepithError)
    @app.errorhandler(OSError)
    @app.errorhandler(ValidationError)
    def report(error: Exception) -> tuple[View, int]:
        return {"error": str(error)}, _STATUSES.get(type(error), 422)

    @app.get("/")
    def index() -> Response:
        return app.send_static_file("index.html")

    @app.get("/report.css")
    def shared_look() -> Response:
        return Response(files("pagepith.explain").joinpath("report.css").read_bytes(), mimetype="text/css")

    @app.get("/pages")
    def listing() -> View:
        return worker.call(folder.listing)

    @app.get("/pages/<key>")
    def page(key: str) -> View:
        return worker.call(lambda: folder.page(key))

    @app.post("/pages/<key>")
    def act(key: str) -> View:
        action = Action.model_validate_json(request.get_data())
        return worker.call(lambda: folder.act(key, action))

    return app
